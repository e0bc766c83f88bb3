import { TriangleAlert } from 'lucide-react';
import { useMemo } from 'react';
import { formatBytes } from '../../core/format';
import { offlineCaveat } from '../../core/nvidia/assembler';
import { occupancyOfKernel } from '../../core/nvidia/kernel-launch';
import { formatOccupancy } from '../../core/nvidia/occupancy';
import { ptxasMessages } from '../../core/nvidia/ptxas-log';
import { formatSpills, spillBytes } from '../../core/nvidia/sweep';
import { own } from '../../core/text';
import type { KernelInfo, KernelResources } from '../../core/types/signature';
import { CompilerPicker } from '../assembly/compiler-picker';
import { chooseKernel, type Compilation, useForm, useKernel } from '../assembly/store';
import { UnresolvedNotice } from '../assembly/unresolved';
import { NoKernel, WithCompilation } from '../assembly/with-compilation';
import { type Column, Figure, PanelBar, Section, Table, useStable } from '../ui';
import { AdviceSection } from './advice-section';
import { CompilerSettings } from './compiler-settings';
import { OccupancySection } from './occupancy-section';
import './resources.css';
import { SweepSection } from './sweep-section';

function Figures({ resources }: { resources: KernelResources }) {
  const { registers, spillStoreBytes, spillLoadBytes, stackBytes, localBytes, constantBytes, barriers } = resources;
  const spills = spillBytes(resources);
  return (
    <div className="resource-figures">
      <Figure source="compiler" label="Registers" value={registers} title="32-bit registers for each work-item" />
      <Figure
        source="compiler"
        label="Spills"
        value={formatSpills(spills)}
        tone={spills > 0 ? 'danger' : undefined}
        title={`${formatBytes(spillStoreBytes)} of spill stores and ${formatBytes(spillLoadBytes)} of spill loads in the code`}
      />
      <Figure
        source="compiler"
        label="Stack"
        value={formatBytes(stackBytes)}
        title="Private arrays and spills, for each work-item"
      />
      <Figure
        source="compiler"
        label="Local"
        value={formatBytes(localBytes)}
        title="Local memory that the kernel declares, for each work-group"
      />
      <Figure
        source="compiler"
        label="Constant"
        value={formatBytes(constantBytes)}
        title="Constant memory, with the arguments where ptxas counts them"
      />
      <Figure
        source="compiler"
        label="Barriers"
        value={barriers}
        title="Hardware barriers in use, however many times each is reached"
      />
    </div>
  );
}

function KernelTable({ compilation, shown }: { compilation: Compilation; shown: KernelInfo }) {
  const form = useForm(compilation);
  const columns: Column<KernelInfo>[] = [
    { title: 'Kernel', cell: ({ name }) => <span title={name}>{name}</span>, mono: true },
    {
      title: 'Regs',
      align: 'right',
      cell: ({ resources }) =>
        resources && spillBytes(resources) > 0 ? (
          <span className="toned tone-danger" title="It spills">
            <TriangleAlert role="img" aria-label="Spills" /> {resources.registers}
          </span>
        ) : (
          (resources?.registers ?? '–')
        ),
    },
    {
      title: 'Occ.',
      align: 'right',
      cell(kernel) {
        const found = occupancyOfKernel(compilation.arch, kernel, form);
        return found ? formatOccupancy(found.result) : '–';
      },
    },
  ];
  return (
    <div className="kernel-table">
      <Table
        label="Kernels"
        truncatesFirst
        columns={columns}
        rows={compilation.build.kernels}
        isSelected={(kernel) => kernel === shown}
        onSelect={({ name }) => chooseKernel(name)}
      />
    </div>
  );
}

/** The only part that follows the launch. */
function OccupancyAndSweep({ compilation, kernel }: { compilation: Compilation; kernel: KernelInfo }) {
  const { arch, compiler } = compilation;
  const form = useForm(compilation);
  const occupancy = useStable(useMemo(() => occupancyOfKernel(arch, kernel, form), [arch, kernel, form]));
  if (!kernel.resources) return null;
  if (!occupancy)
    return (
      <Section title="Occupancy">
        <p className="muted">Unknown: CLPad does not have the limits of {arch}.</p>
      </Section>
    );
  return (
    <>
      <OccupancySection occupancy={occupancy} compiler={compiler} />
      <SweepSection compilation={compilation} kernel={kernel} />
    </>
  );
}

function Resources({ compilation }: { compilation: Compilation }) {
  const { build, compiler } = compilation;
  const kernel = useKernel(compilation);
  if (!kernel) return <NoKernel />;
  return (
    <div className="resources scroll" role="group" aria-label="Resources of the kernel" tabIndex={0}>
      {build.kernels.length > 1 && <KernelTable compilation={compilation} shown={kernel} />}
      <Section title={kernel.name} actions={<span className="source-note">from ptxas</span>}>
        {kernel.resources ? (
          <Figures resources={kernel.resources} />
        ) : own(compilation.unresolved, kernel.name) ? (
          <UnresolvedNotice compilation={compilation} kernel={kernel.name} />
        ) : (
          <p className="muted">The compiler's log has no report on this kernel.</p>
        )}
        <CompilerSettings />
      </Section>
      <AdviceSection compilation={compilation} kernel={kernel.name} />
      <OccupancyAndSweep compilation={compilation} kernel={kernel} />
      <Section title="Verbose log">
        {compiler === 'offline' && <p className="muted">{offlineCaveat}</p>}
        <div className="verbose-log mono" role="log" aria-label="Verbose log" aria-live="off">
          {ptxasMessages(build.log).map((message, index) => (
            <p key={index}>{message}</p>
          ))}
        </div>
      </Section>
    </div>
  );
}

export const ResourcesPanel = () => (
  <WithCompilation>
    {(compilation) => (
      <>
        <PanelBar>
          <CompilerPicker />
        </PanelBar>
        <Resources compilation={compilation} />
      </>
    )}
  </WithCompilation>
);

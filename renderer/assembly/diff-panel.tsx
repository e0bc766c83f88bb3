import { GitCompareArrows, Pin, PinOff } from 'lucide-react';
import { useState } from 'react';
import { occupancyOfKernel } from '../../core/nvidia/kernel-launch';
import type { DisplayRequest } from '../../core/nvidia/listing-reader';
import { occupancyPercent, wholePercent } from '../../core/nvidia/occupancy';
import { formatSpills, spillBytes } from '../../core/nvidia/sweep';
import { fileName } from '../../core/pad/names';
import type { LaunchForm } from '../../core/plan/form';
import { runCommand } from '../api';
import { Button, classes, Empty, IconButton, PanelBar, Segmented, Stale } from '../ui';
import type { Editor } from './decorations';
import { DiffViewer } from './diff-viewer';
import { useNeed } from './follow';
import { KernelPicker, useKernelFilter } from './kernel-picker';
import { useListingLink } from './link';
import { MissingTools } from './missing-tools';
import { useHeld } from './reader';
import { type Shown, useShown } from './shown';
import { SourceGutter } from './source-gutter';
import {
  type Compilation,
  languageNames,
  ptxOf,
  sassOf,
  useAssembly,
  useAssemblySettings,
  useForm,
  useKernel,
} from './store';
import { UnresolvedNotice } from './unresolved';
import { WithCompilation } from './with-compilation';
import { Working } from './working';

const figures = [
  { label: 'Registers', key: 'registers', format: String, better: -1 },
  { label: 'Spills', key: 'spills', format: formatSpills, better: -1 },
  { label: 'Occupancy', key: 'occupancy', format: wholePercent, better: 1 },
] as const;

function figuresOf({ build, arch }: Compilation, name: string, form?: LaunchForm) {
  const kernel = build.kernels.find((other) => other.name === name);
  const occupancy = kernel && occupancyOfKernel(arch, kernel, form);
  return {
    registers: kernel?.resources?.registers,
    spills: kernel?.resources && spillBytes(kernel.resources),
    occupancy: occupancy && occupancyPercent(occupancy.result),
  };
}

function Changes({ pinned, current }: { pinned: Compilation; current: Compilation }) {
  const name = useKernel(current)?.name ?? '';
  const before = figuresOf(pinned, name, pinned.form);
  const after = figuresOf(current, name, useForm(current));
  return (
    <div className="diff-changes" role="group" aria-label={`Changes in ${name}`}>
      {figures.map(({ label, key, format, better }) => {
        const [from, to] = [before[key], after[key]];
        const gain = from === undefined || to === undefined ? 0 : (to - from) * better;
        const text = (value?: number) => (value === undefined ? '–' : format(value));
        return (
          <div key={key} role="group" aria-label={label}>
            <span className="muted">{label}</span>
            <b className={classes(gain !== 0 && `toned tone-${gain > 0 ? 'success' : 'danger'}`)}>
              {from === to ? text(to) : `${text(from)} → ${text(to)}`}
            </b>
          </div>
        );
      })}
    </div>
  );
}

function Differences({ shown, file }: { shown: Shown; file: string }) {
  const [editor, setEditor] = useState<Editor>();
  useListingLink(editor, shown);
  const ifSame =
    shown.question.language === 'ptx'
      ? 'Edit the kernel. A register cap or an optimisation level changes only the SASS.'
      : 'Edit the kernel or its settings.';
  return <DiffViewer label="Differences" shown={shown} file={file} onEditor={setEditor} ifSame={ifSame} />;
}

function ListingDiff({
  request,
  current,
  isBehind,
}: {
  request: DisplayRequest;
  current: Compilation;
  isBehind: boolean;
}) {
  const { shown, isLate } = useShown(request);
  if (!shown) return <Working title="Comparing…" />;
  return (
    <Stale stale={isBehind || (isLate && shown.question.code !== current.ptx)}>
      <Differences shown={shown} file={current.job.file} />
      <SourceGutter
        language={shown.question.language}
        links={shown.answer.links}
        isLinked={current.linked !== undefined && !isBehind && !isLate}
      />
    </Stale>
  );
}

const PinButton = () => (
  <Button icon={Pin} onClick={() => runCommand('nvidia.pin')}>
    Pin this build
  </Button>
);

function Comparison({ pinned, current }: { pinned: Compilation; current: Compilation }) {
  const language = useAssemblySettings(({ diffLanguage }) => diffLanguage);
  const kernel = useKernelFilter(current);
  useNeed('sass', language === 'sass');
  useNeed('pinnedSass', language === 'sass');
  // The last difference stays while the next build is disassembled.
  const held = useHeld(current, language === 'ptx' || current.sass !== undefined);
  const [earlierCode, code] = [pinned, held].map(language === 'ptx' ? ptxOf : sassOf);
  const failure = [pinned.sass, held.sass].find((sass) => sass && sass.status !== 'ok');
  const describe = ({ arch, compiler, job }: Compilation) =>
    `${pinned.job.file === current.job.file ? '' : `${fileName(job.file)} on `}${arch} (${compiler})`;
  const pinnedKernels = pinned.build.kernels.map(({ name }) => name);
  return (
    <>
      <PanelBar>
        <Segmented
          label="Compare"
          value={language}
          options={(['ptx', 'sass'] as const).map((value) => ({ value, label: languageNames[value] }))}
          onChange={(diffLanguage) => useAssemblySettings.setState({ diffLanguage })}
        />
        <KernelPicker compilation={current} />
        <span className="icon-row">
          <IconButton icon={Pin} label="Pin this build instead" onClick={() => runCommand('nvidia.pin')} />
          <IconButton icon={PinOff} label="Unpin" onClick={() => runCommand('nvidia.unpin')} />
        </span>
      </PanelBar>
      {describe(pinned) !== describe(current) && (
        <p className="caveat">
          From {describe(pinned)} to {describe(current)}
        </p>
      )}
      {kernel !== undefined && !pinnedKernels.includes(kernel) ? (
        <Empty icon={GitCompareArrows} title={`The pinned build has no kernel "${kernel}"`} action={<PinButton />}>
          Kernels are compared by name. It has: {pinnedKernels.join(', ') || 'none'}.
        </Empty>
      ) : (
        <>
          <UnresolvedNotice compilation={current} kernel={kernel} />
          <Changes pinned={pinned} current={current} />
          {earlierCode !== undefined && code !== undefined ? (
            <ListingDiff request={{ language, code, earlierCode, kernel }} current={held} isBehind={held !== current} />
          ) : failure && failure.status !== 'ok' ? (
            <MissingTools title="There is no SASS" failures={[failure]} />
          ) : (
            <Working title="Disassembling…" />
          )}
        </>
      )}
    </>
  );
}

export function DiffPanel() {
  const pinned = useAssembly((state) => state.pinned);
  return (
    <WithCompilation>
      {(current) =>
        pinned ? (
          <Comparison pinned={pinned} current={current} />
        ) : (
          <Empty icon={GitCompareArrows} title="No build is pinned" action={<PinButton />}>
            Pin one, then edit, to see what changes in the code, the registers and the occupancy.
          </Empty>
        )
      }
    </WithCompilation>
  );
}

import { GitCompareArrows, Pin, PinOff } from 'lucide-react';
import { useCallback, useMemo, useState } from 'react';
import { formatBytes, formatCount } from '../../core/format';
import { diffListings } from '../../core/nvidia/diff';
import { occupancyOfKernel } from '../../core/nvidia/kernel-launch';
import type { Listing, ListingLine } from '../../core/nvidia/listing';
import { costsBySource, type ListingView } from '../../core/nvidia/listing-view';
import { occupancyPercent } from '../../core/nvidia/occupancy';
import { spillBytes } from '../../core/nvidia/sweep';
import { fileName } from '../../core/pad/names';
import type { LaunchForm } from '../../core/plan/form';
import { runCommand } from '../api';
import { Button, classes, Empty, IconButton, PanelBar, Segmented } from '../ui';
import { useNeed } from './follow';
import { KernelPicker, useKernelFilter } from './kernel-picker';
import { useListingLink } from './link';
import { SourceGutter } from './source-gutter';
import { type Compilation, languageNames, useAssembly, useAssemblySettings, useForm, useKernel } from './store';
import { type Editor, Viewer, wholeLine } from './viewer';
import { MissingTools, WithCompilation, Working } from './with-compilation';

const figures = [
  { label: 'Registers', key: 'registers', format: String, better: -1 },
  { label: 'Spills', key: 'spills', format: formatBytes, better: -1 },
  { label: 'Occupancy', key: 'occupancy', format: (percent: number) => `${Math.round(percent)}%`, better: 1 },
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

const signs = { added: '+', removed: '−', same: '', skipped: '⋯' };

function ListingDiff({ before, after, kernel }: { before: Listing; after: Listing; kernel?: string }) {
  const [editor, setEditor] = useState<Editor>();
  const diff = useMemo(() => diffListings(before, after, kernel), [before, after, kernel]);
  const view = useMemo((): ListingView => {
    const rows = diff.rows.map(({ line, text }): ListingLine => line ?? { text, kind: 'noise' });
    return { language: after.language, rows, text: diff.rows.map(({ text }) => text).join('\n'), functions: [] };
  }, [diff, after]);
  useListingLink(
    editor,
    view,
    useMemo(() => costsBySource(view.rows), [view]),
  );
  const decorate = useCallback(
    (row: number) => [wholeLine(row + 1, { className: `diff-${diff.rows[row]?.change}` })],
    [diff],
  );
  const margin = useCallback((row: number) => signs[diff.rows[row]?.change ?? 'same'], [diff]);

  if (diff.added + diff.removed === 0)
    return (
      <Empty icon={GitCompareArrows} title={`The ${languageNames[after.language]} is the same`}>
        {after.language === 'ptx'
          ? 'Edit the kernel. A register cap or an optimisation level changes only the SASS.'
          : 'Edit the kernel or its settings.'}
      </Empty>
    );
  return (
    <>
      <Viewer
        label="Differences"
        view={view}
        subject={`${kernel} ${after.language}`}
        decorate={decorate}
        margin={margin}
        onEditor={setEditor}
      />
      <p className="listing-footer">
        {formatCount(diff.added)} added, {formatCount(diff.removed)} removed. Renumbering is hidden.
      </p>
    </>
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
  const [before, after] = [pinned, current].map(({ listing, sass }) =>
    language === 'ptx' ? ({ status: 'ok', listing } as const) : sass,
  );
  const failure = [before, after].find((side) => side && side.status !== 'ok');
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
      <SourceGutter listing={after?.status === 'ok' ? after.listing : current.listing} />
      {kernel !== undefined && !pinnedKernels.includes(kernel) ? (
        <Empty icon={GitCompareArrows} title={`The pinned build has no kernel "${kernel}"`} action={<PinButton />}>
          Kernels are compared by name. It has: {pinnedKernels.join(', ') || 'none'}.
        </Empty>
      ) : (
        <>
          <Changes pinned={pinned} current={current} />
          {before?.status === 'ok' && after?.status === 'ok' ? (
            <ListingDiff before={before.listing} after={after.listing} kernel={kernel} />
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

import { X } from 'lucide-react';
import { useMemo, useState } from 'react';
import { formatBytes, formatDuration, plural } from '../../core/format';
import { diffTexts } from '../../core/history/compare';
import { mostOf } from '../../core/history/entry';
import { type JobComparison, sizeDifferenceText } from '../../core/history/sizes';
import { verdictText } from '../../core/measure/verdict';
import { changeSigns } from '../../core/nvidia/diff';
import { formatSpills } from '../../core/nvidia/sweep';
import { setResult, useTask } from '../api';
import { PlainListing } from '../assembly/plain-listing';
import { OutputDifferences } from '../bench/output-differences';
import { Badge, Empty, IconButton, Segmented, Stale, VirtualList } from '../ui';
import { type Compared, comparing } from './store';
import { whenText } from './when';

const tones = { faster: 'success', slower: 'danger', 'no-clear-difference': 'neutral' } as const;

const figures = [
  { label: 'Registers', key: 'registers', format: String },
  { label: 'Spills', key: 'spillStoreBytes', format: formatSpills },
  { label: 'Local memory', key: 'localBytes', format: formatBytes },
] as const;

const change = (from: string, to: string) => (from === to ? to : `${from} → ${to}`);

function Times({ timings, verdict, sizeDifferences }: JobComparison) {
  const times = timings.map(({ medianNs }) => formatDuration(medianNs)).join(' → ');
  if (!verdict) {
    return (
      <>
        <Badge tone="warning">Different sizes</Badge> {times}
        <p className="muted">
          {sizeDifferences.map(sizeDifferenceText).join('; ')}. Run both at one size to compare their speed.
        </p>
      </>
    );
  }
  return (
    <>
      <Badge tone={tones[verdict.kind]}>{verdictText(verdict)}</Badge> {times}
      <span className="muted">, measured now in {plural(verdict.rounds, 'interleaved round')}</span>
    </>
  );
}

function Summary({ compared: { before, after, outcome } }: { compared: Compared }) {
  const { isRunning } = useTask(comparing);
  const resources = figures.flatMap(({ label, key, format }) => {
    const [from, to] = [mostOf(before.entry, key), mostOf(after.entry, key)];
    return from === undefined || to === undefined ? [] : [`${label} ${change(format(from), format(to))}`];
  });
  return (
    <div className="scroll" role="group" aria-label="Summary" tabIndex={0}>
      <dl className="history-summary">
        <dt>Time</dt>
        <dd>
          <div role="status">
            {!outcome && <span className="muted">{isRunning ? 'Timing both, in turns…' : 'Stopped.'}</span>}
            {outcome?.status === 'ok' ? (
              <Times {...outcome} />
            ) : (
              <span className="toned tone-danger">{outcome?.message}</span>
            )}
          </div>
        </dd>
        {outcome?.status === 'ok' && outcome.differences.length > 0 && (
          <>
            <dt>Output</dt>
            <dd>
              <OutputDifferences differences={outcome.differences} />
            </dd>
          </>
        )}
        {resources.length > 0 && (
          <>
            <dt>Resources</dt>
            <dd>{resources.join('; ')}</dd>
          </>
        )}
        <dt>Settings</dt>
        <dd>{change(before.entry.settings, after.entry.settings)}</dd>
      </dl>
    </div>
  );
}

function PtxDifferences({ compared: { before, after } }: { compared: Compared }) {
  const [earlierCode, code] = [before.contents.ptx, after.contents.ptx];
  if (earlierCode === undefined || code === undefined)
    return <Empty title="There is no PTX">Only runs on an NVIDIA device have it.</Empty>;
  return <PlainListing label="PTX differences" code={code} earlierCode={earlierCode} />;
}

function SourceDifferences({ compared: { before, after } }: { compared: Compared }) {
  const rows = useMemo(() => diffTexts(before.contents, after.contents), [before, after]);
  if (rows.length === 0) return <Empty title="The sources and the pad are the same" />;
  const row = (index: number) => {
    const { change: kind = 'same', text } = rows[index] ?? {};
    return (
      <div className={`history-line mono is-${kind}`}>
        <span>{changeSigns[kind]}</span>
        {text}
      </div>
    );
  };
  return <VirtualList label="Source differences" count={rows.length} rowHeight={18} row={row} />;
}

const views = { Summary, Source: SourceDifferences, PTX: PtxDifferences };

export function Comparison({ compared, isStale }: { compared: Compared; isStale: boolean }) {
  const [view, setView] = useState<keyof typeof views>('Summary');
  const View = views[view];
  return (
    <div className="history-comparison fill" role="group" aria-label="Comparison">
      <div className="row">
        <Segmented label="Compare by" value={view} options={['Summary', 'Source', 'PTX']} onChange={setView} />
        <span className="grow truncate muted">
          From {whenText(compared.before.entry.ranAt)} to {whenText(compared.after.entry.ranAt)}
        </span>
        <IconButton icon={X} label="Close the comparison" onClick={() => setResult(comparing, undefined)} />
      </div>
      <Stale stale={isStale}>
        <View compared={compared} />
      </Stale>
    </div>
  );
}

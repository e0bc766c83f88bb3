import {
  busiestLines,
  excessText,
  fewSamplesText,
  figuresOf,
  mainState,
  notableShare,
  shareOf,
  shareText,
  statesText,
} from '../../core/counters/describe';
import type { Activity, LineCounters, StepCounters } from '../../core/counters/result';
import { wordsForStall } from '../../core/counters/stalls';
import { fileName } from '../../core/pad/names';
import { revealPosition } from '../api';
import { type Column, Figure, Notice, Table } from '../ui';

const shownLines = 200;

function Share({ part, total }: { part: Pick<Activity, 'samples'>; total: Activity }) {
  return (
    <span className="counter-share">
      <i style={{ width: `${100 * shareOf(part, total)}%` }} />
      {shareText(part, total)}
    </span>
  );
}

function States({ total, hasRemedy }: { total: Activity; hasRemedy: boolean }) {
  return (
    <ul className="counter-states" aria-label="What warps were doing">
      {total.stalls
        .filter((stall) => shareOf(stall, total) >= notableShare)
        .map((stall, rank) => {
          const { state, remedy } = wordsForStall(stall.reason);
          return (
            <li key={stall.reason} title={`${remedy ?? ''} Nsight Compute calls it stall_${stall.reason}.`.trim()}>
              <Share part={stall} total={total} />
              <span>
                {state}
                {rank === 0 && hasRemedy && remedy && <p className="muted">{remedy}</p>}
              </span>
            </li>
          );
        })}
    </ul>
  );
}

function columnsFor({ total }: StepCounters): Column<LineCounters>[] {
  const counted = (title: string, count: 'sectors' | 'passes', ideal: 'idealSectors' | 'idealPasses') =>
    total[count] > 0 ? [{ title, cell: (line: LineCounters) => excessText(line[count], line[ideal]) }] : [];
  return [
    { title: 'Line', cell: ({ file, line }) => <span title={file}>{`${fileName(file)}:${line}`}</span> },
    { title: 'Samples', cell: (line) => <Share part={line} total={total} /> },
    { title: 'Mostly', cell: (line) => <span title={statesText(line)}>{mainState(line)}</span> },
    ...counted('Global sectors', 'sectors', 'idealSectors'),
    ...counted('Local passes', 'passes', 'idealPasses'),
  ];
}

export function StepView({ step }: { step: StepCounters }) {
  const few = fewSamplesText(step);
  return (
    <>
      <div className="counter-figures">
        {figuresOf(step).map(({ label, value, beside, meaning }) => (
          <Figure key={label} label={label} value={value} unit={beside} source="measured" title={meaning} />
        ))}
      </div>
      {few && <Notice tone="warning">{few}</Notice>}
      <div className="counter-details">
        <States total={step.total} hasRemedy={!few} />
        {step.lines.length > 0 && (
          <div className="counter-lines">
            <Table
              label="Counters by line"
              columns={columnsFor(step)}
              rows={busiestLines(step).slice(0, shownLines)}
              onSelect={({ file, line }) => void revealPosition({ file, line })}
            />
          </div>
        )}
      </div>
    </>
  );
}

import { Lightbulb } from 'lucide-react';
import { formatCount } from '../../core/format';
import type { SourceLine } from '../../core/nvidia/listing';
import { fileName } from '../../core/pad/names';
import { changeText, lineCosts } from '../../core/profile/baseline';
import type { LineProfile, StepProfile } from '../../core/profile/result';
import { lineKey, onLine, rankedLines, shareText } from '../../core/profile/words';
import { revealPosition } from '../api';
import { type Column, Table } from '../ui';
import { useProfileView } from './store';

const mostRows = 200;

export function Change({ before, after }: { before: number; after: number }) {
  const tone = before === 0 ? 'neutral' : after < before ? 'success' : 'warning';
  return <span className={`toned tone-${tone}`}>{changeText(before, after)}</span>;
}

function CostBar({ line: { costShare, wasteShare }, most }: { line: LineProfile; most: number }) {
  return (
    <span
      className="profile-bar"
      title={`${shareText(costShare)} of the step's cost, with ${shareText(wasteShare)} wasted`}
    >
      <span style={{ width: `${(100 * costShare) / most}%` }}>
        <i style={{ width: `${(100 * wasteShare) / (costShare || 1)}%` }} />
      </span>
    </span>
  );
}

export function LinesTable({ step, chosen }: { step: StepProfile; chosen?: SourceLine }) {
  const baseline = useProfileView((view) => view.baseline);
  const most = Math.max(...step.lines.map(({ costShare }) => costShare)) || 1;
  const hasFiles = new Set(step.lines.map(({ file }) => file)).size > 1;
  const advice = [...step.advice, ...step.hints];
  const columns: Column<LineProfile>[] = [
    {
      title: 'Line',
      cell: (line) => (
        <span title={`${line.text}\nRuns ${formatCount(line.executions)} times`}>
          <span className="muted profile-number">{hasFiles ? `${fileName(line.file)}:${line.line}` : line.line}</span>
          {onLine(advice, line).length > 0 && <Lightbulb className="toned tone-warning" aria-label="Has advice" />}
          <code>{line.text}</code>
        </span>
      ),
    },
    { title: 'Lanes', align: 'right', cell: ({ activeShare }) => shareText(activeShare) },
    { title: 'Cost', cell: (line) => <CostBar line={line} most={most} /> },
    { title: 'Wasted', align: 'right', cell: ({ wasteShare }) => wasteShare >= 0.005 && shareText(wasteShare) },
  ];
  if (baseline) {
    const cell = (line: LineProfile) => {
      const [before, after] = lineCosts(baseline, step, line);
      return <Change before={before} after={after} />;
    };
    columns.push({ title: 'Change', align: 'right', cell });
  }
  return (
    <Table
      label="Lines, by what they waste"
      columns={columns}
      rows={rankedLines(step).slice(0, mostRows)}
      truncatesFirst
      isSelected={(line) => chosen !== undefined && lineKey(line) === lineKey(chosen)}
      onSelect={({ file, line }) => {
        useProfileView.setState({ chosen: { file, line } });
        void revealPosition({ file, line }, { focus: false });
      }}
    />
  );
}

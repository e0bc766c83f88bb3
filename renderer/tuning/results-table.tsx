import { useMemo } from 'react';
import { formatDuration } from '../../core/format';
import { wholePercent } from '../../core/nvidia/occupancy';
import { formatSpills } from '../../core/nvidia/sweep';
import type { TuneResult, TuneSetup } from '../../core/tune/report';
import { type SortKey, sortResults } from '../../core/tune/view';
import { Working } from '../assembly/working';
import { Badge, Empty } from '../ui';
import { type GridColumn, RowGrid } from '../ui/row-grid';
import { adopt, useTuning, useTuningView } from './store';

const statusNames: Partial<Record<TuneResult['status'], string>> = {
  'wrong-result': 'wrong',
  'build-failed': 'no build',
  'launch-failed': 'no launch',
  'invalid-input': 'invalid',
  findings: 'overrun',
};

function Status({ result, isBest }: { result: TuneResult; isBest: boolean }) {
  const { status, message, finalist } = result;
  if (status === 'ok')
    return isBest ? (
      <Badge tone="success">best</Badge>
    ) : (
      <span className="muted">{finalist ? 'finalist' : 'correct'}</span>
    );
  return (
    <Badge tone="danger" title={message}>
      {statusNames[status] ?? status}
    </Badge>
  );
}

export function ResultsTable({ setup }: { setup: TuneSetup }) {
  const { results, sort, selected, tune, isRunning } = useTuning();
  const rows = useMemo(() => sortResults(results, sort.key, sort.descending), [results, sort]);
  const column = (
    title: string,
    key: SortKey,
    characters: number,
    cell: GridColumn<TuneResult>['cell'],
  ): GridColumn<TuneResult> => ({
    title,
    cell,
    align: 'right',
    width: `minmax(${characters * 7}px, 1fr)`,
    sorted: sort.key !== key ? undefined : sort.descending ? 'descending' : 'ascending',
    onSort: () => useTuningView.setState({ sort: { key, descending: sort.key === key && !sort.descending } }),
  });
  const names = Object.entries(setup.source.space).map(([name, values]) => {
    const characters = Math.min(16, Math.max(3, name.length + 1, ...values.map((value) => String(value).length)));
    return column(name, `config.${name}`, characters, ({ config }) => config[name]);
  });
  const resources = [
    column('Registers', 'registers', 8, ({ resources }) => resources?.registers),
    column('Spills', 'spillBytes', 6, ({ resources }) => resources && formatSpills(resources.spillBytes)),
    column(
      'Occupancy',
      'occupancyPercent',
      9,
      ({ resources }) => resources?.occupancyPercent && wholePercent(resources.occupancyPercent),
    ),
  ];
  const columns = [
    ...names,
    column('Median', 'medianNs', 8, ({ medianNs }) => medianNs !== undefined && formatDuration(medianNs)),
    ...(results.some((result) => result.resources)
      ? resources
      : [column('Samples', 'samples', 7, ({ samples }) => samples)]),
    column('Result', 'status', 9, (result) => <Status result={result} isBest={result === tune?.best} />),
  ];
  if (rows.length === 0) {
    return isRunning ? (
      <Working title="Trying the first configurations…">
        Each is listed here once it has been checked and timed.
      </Working>
    ) : (
      <Empty title="No configuration was tried">{tune && !tune.complete && 'Resume goes on from here.'}</Empty>
    );
  }
  return (
    <RowGrid
      label="Configurations"
      columns={columns}
      rows={rows}
      selected={selected}
      onSelect={(result) => useTuningView.setState({ selected: result })}
      onActivate={(result) => result.status === 'ok' && void adopt(result)}
    />
  );
}

import { GitCompareArrows, History, Pin, PinOff, Play, Trash2, Undo2 } from 'lucide-react';
import { formatDuration, plural } from '../../core/format';
import { type HistoryEntry, mostOf } from '../../core/history/entry';
import { NoResult, runCommand, useTask } from '../api';
import { useCanMeasure } from '../bench/can-measure';
import { Badge, Button, classes, IconButton, PanelBar } from '../ui';
import { type GridColumn, RowGrid } from '../ui/row-grid';
import { Comparison } from './comparison';
import './history.css';
import { baselineOf, comparing, isOfSelection, isSelectedPinned, selectedOf, useHistory } from './store';
import { whenText } from './when';

const results = {
  matched: <Badge tone="success">matched</Badge>,
  wrong: <Badge tone="danger">wrong</Badge>,
  findings: <Badge tone="danger">findings</Badge>,
  unchecked: <span className="muted">unchecked</span>,
};

function columnsFor(entries: HistoryEntry[], isNarrow: boolean, baselineId?: string): GridColumn<HistoryEntry>[] {
  const when = ({ ranAt, id }: HistoryEntry) => (
    <span className="row">
      {whenText(ranAt)}
      {id === baselineId && <Pin className="toned tone-accent" role="img" aria-label="Baseline" />}
    </span>
  );
  const details: GridColumn<HistoryEntry>[] = [
    { title: 'Kernel', width: 'minmax(0, 1fr)', cell: ({ kernels }) => kernels.map(({ name }) => name).join(', ') },
    { title: 'Settings', width: 'minmax(0, 3fr)', cell: ({ settings }) => <span title={settings}>{settings}</span> },
    { title: 'Device', width: 'minmax(0, 2fr)', cell: ({ device }) => device.name },
  ];
  const registers: GridColumn<HistoryEntry> = {
    title: 'Registers',
    width: '54px',
    align: 'right',
    cell: (entry) => mostOf(entry, 'registers'),
  };
  return [
    { title: 'When', width: isNarrow ? 'minmax(104px, 1fr)' : '104px', cell: when },
    ...(isNarrow ? [] : details),
    { title: 'One run', width: '60px', align: 'right', cell: ({ kernelNs }) => formatDuration(kernelNs) },
    ...(entries.some((entry) => mostOf(entry, 'registers')) ? [registers] : []),
    { title: 'Result', width: '80px', align: 'right', cell: ({ result }) => results[result] },
  ];
}

export default function HistoryPanel() {
  const state = useHistory();
  const { entries, baselineId, problem } = state;
  const { result: compared } = useTask(comparing);
  const canRun = useCanMeasure();
  const [selected, baseline] = [selectedOf(state), baselineOf(state)];
  if (!selected) {
    return (
      <NoResult
        icon={History}
        title={problem ? 'Runs cannot be kept' : 'No runs yet'}
        action={
          !problem && (
            <Button icon={Play} disabled={!canRun} onClick={() => runCommand('run.run')}>
              Run
            </Button>
          )
        }
      >
        {problem ?? 'Each run is kept here with its source and settings, to restore or to compare with another.'}
      </NoResult>
    );
  }
  const isPinned = isSelectedPinned(state);
  return (
    <>
      <PanelBar>
        <Button icon={GitCompareArrows} disabled={!baseline || !canRun} onClick={() => runCommand('history.compare')}>
          {baseline && baseline.id === baselineId ? 'Compare with the baseline' : 'Compare with the run before'}
        </Button>
        <Button variant="ghost" icon={isPinned ? PinOff : Pin} onClick={() => runCommand('history.pin')}>
          {isPinned ? 'Unpin' : 'Pin as baseline'}
        </Button>
        <Button variant="ghost" icon={Undo2} onClick={() => runCommand('history.restore')}>
          Restore
        </Button>
        <span
          className={classes('grow truncate history-count', problem ? 'toned tone-warning' : 'muted')}
          title={problem}
        >
          {problem ? `The last run was not kept. ${problem}` : plural(entries.length, 'run')}
        </span>
        <IconButton icon={Trash2} label="Forget these runs" onClick={() => runCommand('history.clear')} />
      </PanelBar>
      <div className="history-columns">
        <RowGrid
          label="Runs"
          columns={columnsFor(entries, compared !== undefined, baselineId)}
          rows={entries}
          selected={selected}
          onSelect={({ id }) => useHistory.setState({ selectedId: id })}
        />
        {compared && <Comparison compared={compared} isStale={!isOfSelection(state, compared)} />}
      </div>
    </>
  );
}

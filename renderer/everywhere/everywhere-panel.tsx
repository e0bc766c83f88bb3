import { Layers } from 'lucide-react';
import { formatDuration, plural } from '../../core/format';
import { fileName } from '../../core/pad/names';
import type { Report } from '../../core/run/report';
import { problemsOf } from '../../core/window/problems';
import { failureTitles } from '../../core/window/status';
import { chooseDevice, NoResult, useSession } from '../api';
import { changeCount } from '../session/activity';
import { Badge, Button, type Column, PanelBar, Stale, Table } from '../ui';
import { buildEverywhere, useEverywhere } from './store';

function firstProblem(report: Report): string {
  const problems = problemsOf(report).filter(({ severity }) => severity !== 'note');
  const first = problems.find(({ severity }) => severity === 'error') ?? problems[0];
  if (!first) return '';
  const place = first.file ? `${[fileName(first.file), first.line].filter(Boolean).join(':')}: ` : '';
  return `${place}${first.message}${problems.length > 1 ? ` (and ${problems.length - 1} more)` : ''}`;
}

const columns: Column<Report>[] = [
  { title: 'Device', cell: ({ device }) => device?.name },
  { title: 'Platform', cell: ({ device }) => <span className="muted">{device?.platform}</span> },
  {
    title: 'Result',
    cell: ({ status }) =>
      status === 'ok' ? <Badge tone="success">Built</Badge> : <Badge tone="danger">{failureTitles[status]}</Badge>,
  },
  {
    title: 'Measured time',
    align: 'right',
    cell: ({ build }) =>
      build && (build.stages.every(({ reused }) => reused) ? 'unchanged' : formatDuration(build.durationNs)),
  },
  { title: 'First problem', cell: firstProblem },
];

export default function EverywherePanel() {
  const { file, devices, device, busy } = useSession();
  const built = useEverywhere((state) => state.built);
  const action = (
    <Button icon={Layers} disabled={busy?.exclusive} onClick={() => void buildEverywhere()}>
      Build on all devices
    </Button>
  );
  if (!built || built.file !== file) {
    return (
      <NoResult icon={Layers} title={busy?.exclusive ? `${busy.label}…` : 'Does it build everywhere?'} action={action}>
        Builds this program with every device's compiler, and runs nothing.
      </NoResult>
    );
  }
  const { reports } = built;
  const switchTo = (report: Report) => {
    const chosen = devices?.devices.find(({ index }) => index === report.device?.index);
    if (chosen) chooseDevice(chosen);
  };
  return (
    <>
      <PanelBar>
        <span>
          Builds on {reports.filter(({ status }) => status === 'ok').length} of {plural(reports.length, 'device')}.
        </span>
        <span className="muted grow">Pick a row to switch to that device.</span>
        {action}
      </PanelBar>
      <Stale stale={built.changes !== changeCount()}>
        <div className="scroll">
          <Table
            label="Builds by device"
            columns={columns}
            rows={reports}
            onSelect={switchTo}
            isSelected={(report) => report.device?.index === device?.index}
          />
        </div>
      </Stale>
    </>
  );
}

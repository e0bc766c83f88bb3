import { Layers, LoaderCircle } from 'lucide-react';
import { formatDuration } from '../../core/format';
import type { Report } from '../../core/run/report';
import { worstProblemText } from '../../core/session/problems';
import { buildsSummary, failureTitles } from '../../core/session/status';
import { chooseDevice, isOccupied, NoResult, runCommand, useSession, useTask } from '../api';
import { Badge, Button, type Column, Empty, PanelBar, Stale, Table } from '../ui';
import './everywhere.css';
import { buildEverywhere, buildingEverywhere } from './store';

const columns: Column<Report>[] = [
  {
    title: 'Device',
    cell: ({ device }) => (
      <div className="built-device" title={`${device?.name} (${device?.platform})`}>
        <p className="truncate">{device?.name}</p>
        <p className="truncate muted">{device?.platform}</p>
      </div>
    ),
  },
  {
    title: 'Result',
    cell: ({ status }) =>
      status === 'ok' ? (
        <Badge tone="success">Built</Badge>
      ) : (
        <Badge tone={status === 'cancelled' ? 'neutral' : 'danger'}>{failureTitles[status]}</Badge>
      ),
  },
  {
    title: 'Build time',
    align: 'right',
    cell: ({ build }) =>
      build && (build.stages.every(({ reused }) => reused) ? 'unchanged' : formatDuration(build.durationNs)),
  },
  {
    title: 'First problem',
    width: '100%',
    cell: (report) => report.status !== 'cancelled' && worstProblemText(report),
  },
];

export default function EverywherePanel() {
  const devices = useSession((session) => session.devices);
  const device = useSession((session) => session.device);
  const isBusy = useSession(isOccupied);
  const { result: built, isStale: stale, isRunning: isBuilding } = useTask(buildingEverywhere);
  const action = (
    <Button icon={Layers} disabled={isBusy} onClick={() => void buildEverywhere()}>
      Build on all devices
    </Button>
  );
  if (isBuilding)
    return (
      <Empty
        icon={LoaderCircle}
        title={`${buildingEverywhere.label}…`}
        action={<Button onClick={() => runCommand('run.stop')}>Stop</Button>}
      />
    );
  if (!built) {
    return (
      <NoResult icon={Layers} title="Does it build everywhere?" action={action}>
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
        <span>{buildsSummary(reports)}</span>
        <span className="muted grow">Pick a row to switch to that device.</span>
        {action}
      </PanelBar>
      <Stale stale={stale}>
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

import { Scale } from 'lucide-react';
import { formatDuration } from '../../core/format';
import type { DeviceResult } from '../../core/measure/report';
import { formatPercent, uncertaintyOf } from '../../core/measure/statistics';
import { runCommand, useTask } from '../api';
import { Badge, Button, type Column, Stale, Table } from '../ui';
import { useCanMeasure } from './can-measure';
import { OutputDifferences } from './output-differences';
import { comparingDevices } from './store';
import { Unmeasured } from './unmeasured';

export function DevicesControls() {
  const isReady = useCanMeasure();
  return (
    <Button icon={Scale} disabled={!isReady} onClick={() => runCommand('run.compareDevices')}>
      Run on every device
    </Button>
  );
}

function Outputs({ result }: { result: DeviceResult }) {
  if (result.status !== 'ok') return <span className="toned tone-danger">{result.message}</span>;
  if (!result.differences) return <span className="muted">The others are compared with this one</span>;
  return <OutputDifferences differences={result.differences} />;
}

function Expected({ result }: { result: DeviceResult }) {
  if (result.matches === undefined) return null;
  return <Badge tone={result.matches ? 'success' : 'danger'}>{result.matches ? 'matches' : 'wrong'}</Badge>;
}

function columnsFor(results: DeviceResult[]): Column<DeviceResult>[] {
  const fastestNs = Math.min(...results.map((result) => result.timing?.medianNs || Infinity));
  const timeText = (result: DeviceResult) => {
    const { timing, clockNote } = result;
    if (!timing) return <span className="muted">not timed</span>;
    const text = `${formatDuration(timing.medianNs)} ± ${formatPercent(uncertaintyOf(timing))}`;
    return clockNote ? <span title={clockNote}>{text} (corrected)</span> : text;
  };
  const hasExpectations = results.some((result) => result.matches !== undefined);
  return [
    {
      title: 'Device',
      cell: ({ device }) => (
        <span className="bench-device" title={device.platform}>
          {device.name}
        </span>
      ),
    },
    { title: 'Median', align: 'right', cell: timeText },
    {
      title: 'Against fastest',
      align: 'right',
      cell: (result) => result.timing && `${(result.timing.medianNs / fastestNs).toFixed(2)}×`,
    },
    ...(hasExpectations ? [{ title: 'Expected', cell: (result: DeviceResult) => <Expected result={result} /> }] : []),
    { title: 'Outputs', cell: (result) => <Outputs result={result} /> },
  ];
}

export function DevicesView() {
  const { result: devices, isStale: stale, isRunning: isComparing } = useTask(comparingDevices);
  if (!devices?.results.length) {
    return (
      <Unmeasured
        icon={Scale}
        titles={{ notYet: 'No devices compared yet', failed: 'The devices could not be compared' }}
        working={isComparing ? 'Running on each device…' : undefined}
        failure={devices?.failure}
      >
        Run the pad on every device, to see their times and how far their outputs differ.
      </Unmeasured>
    );
  }
  return (
    <Stale stale={stale}>
      <div className="scroll" role="group" aria-label="Results by device" tabIndex={0}>
        <Table label="Devices compared" columns={columnsFor(devices.results)} rows={devices.results} />
        {isComparing && <p className="padded muted">Running on the next device…</p>}
      </div>
    </Stale>
  );
}

import { Scale } from 'lucide-react';
import { formatDuration } from '../../core/format';
import type { DeviceResult } from '../../core/measure/report';
import { formatPercent, uncertaintyOf } from '../../core/measure/statistics';
import { NoResult, runCommand } from '../api';
import { useIsStale } from '../session/use-stale';
import { Badge, Button, type Column, Stale, Table } from '../ui';
import { useCanMeasure } from './can-measure';
import { OutputDifferences } from './output-differences';
import { useBench } from './store';

export function DevicesControls() {
  const isReady = useCanMeasure();
  return (
    <Button icon={Scale} disabled={!isReady} onClick={() => runCommand('run.compareDevices')}>
      Run on every device
    </Button>
  );
}

const timingOf = (result: DeviceResult) => (result.status === 'ok' ? result.timing : undefined);

function Outputs({ result }: { result: DeviceResult }) {
  if (result.status !== 'ok') return <span className="toned tone-danger">{result.message}</span>;
  if (!result.differences) return <span className="muted">The others are compared with this one</span>;
  return <OutputDifferences differences={result.differences} />;
}

function Expected({ result }: { result: DeviceResult }) {
  if (result.status !== 'ok' || result.matches === undefined) return null;
  return <Badge tone={result.matches ? 'success' : 'danger'}>{result.matches ? 'matches' : 'wrong'}</Badge>;
}

function columnsFor(results: DeviceResult[]): Column<DeviceResult>[] {
  const fastestNs = Math.min(...results.map((result) => timingOf(result)?.medianNs || Infinity));
  const timeText = (result: DeviceResult) => {
    const timing = timingOf(result);
    return timing ? `${formatDuration(timing.medianNs)} ± ${formatPercent(uncertaintyOf(timing))}` : 'not timed';
  };
  return [
    { title: 'Device', cell: ({ device }) => <span title={device.platform}>{device.name}</span> },
    { title: 'Median', align: 'right', cell: timeText },
    {
      title: 'To fastest',
      align: 'right',
      cell: (result) => timingOf(result) && `${((timingOf(result)?.medianNs ?? 0) / fastestNs).toFixed(2)}×`,
    },
    { title: 'Expected', cell: (result) => <Expected result={result} /> },
    { title: 'Outputs', cell: (result) => <Outputs result={result} /> },
  ];
}

export function DevicesView() {
  const devices = useBench((state) => state.devices);
  const stale = useIsStale(devices?.at ?? 0);
  if (!devices?.results.length) {
    return (
      <NoResult
        icon={Scale}
        title={devices && !devices.failure ? 'Running on each device…' : 'No devices compared yet'}
      >
        {devices?.failure?.message ??
          'Run the pad on every device, to see their times and how far their outputs differ.'}
      </NoResult>
    );
  }
  return (
    <Stale stale={stale}>
      <div className="scroll" role="group" aria-label="Results by device" tabIndex={0}>
        <Table label="Devices compared" columns={columnsFor(devices.results)} rows={devices.results} />
      </div>
    </Stale>
  );
}

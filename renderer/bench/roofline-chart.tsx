import { Gauge } from 'lucide-react';
import { formatRate } from '../../core/format';
import type { BenchStep } from '../../core/measure/report';
import { arithmeticPeak, type Peaks, placementText, placeUnder, roofOver } from '../../core/measure/roofline';
import { runCommand, useSession, useTask } from '../api';
import { Working } from '../assembly/working';
import { Button, Empty } from '../ui';
import { Chart, type ChartOptions } from '../ui/chart';
import { logAxis, logScale } from '../ui/log-scale';
import { measuringPeaks } from './store';

const optionsFor = (unit: 'FLOP' | 'OP'): ChartOptions => ({
  padding: [6, 32, 0, 0],
  cursor: { show: false },
  scales: { x: logScale, y: { distr: 3, range: (_, min, max) => [min / 2, max * 2] } },
  axes: [
    { ...logAxis('x', (value) => `${value} ${unit}/B`), size: 20 },
    { ...logAxis('y', (value) => formatRate(value, unit)), size: 84 },
  ],
  series: [
    {},
    { points: { show: false }, stroke: '--text-muted' },
    { stroke: '--series-1', fill: '--series-1', paths: () => null, points: { show: true, size: 9, width: 4.5 } },
  ],
});

const options = { float: optionsFor('FLOP'), integer: optionsFor('OP') };

function Placed({ peaks, step }: { peaks: Peaks; step: BenchStep }) {
  const placement = placeUnder(peaks, step, step.medianNs);
  const data = roofOver(peaks, step, step.medianNs);
  return (
    <>
      <p>
        {placement ? placementText(placement, step) : 'Give the step "bytes" and "flops" to place it under the peaks.'}
      </p>
      <Chart
        label="The kernel under the device's roofline"
        options={options[step.integerOps ? 'integer' : 'float']}
        data={data}
      />
      <p className="muted bench-caption row">
        {placement && (
          <span className="truncate bench-kernel" title={step.kernel}>
            {step.kernel}
          </span>
        )}
        <span
          className="bench-peaks"
          title={`Measured on ${peaks.measuredAt.slice(0, 10)}, in ${step.precision} precision`}
        >
          measured peaks: {formatRate(peaks.bytesPerSecond, 'B')}, {formatRate(arithmeticPeak(peaks, step), 'FLOP')}
          {step.precision !== 'single' && ` (${step.precision})`}
        </span>
      </p>
    </>
  );
}

export function RooflineChart({ step }: { step: BenchStep }) {
  const { result, isRunning: isMeasuring } = useTask(measuringPeaks);
  const peaks = result?.peaks;
  const isBusy = useSession(({ busy }) => busy !== undefined);
  const measure = (
    <Button disabled={isBusy} onClick={() => runCommand('run.peaks')}>
      Measure them
    </Button>
  );
  return (
    <div className="bench-chart" role="group" aria-label="Roofline">
      {isMeasuring ? (
        <Working title="Measuring the device's peaks…">It takes a few seconds, once.</Working>
      ) : peaks ? (
        <Placed peaks={peaks} step={step} />
      ) : (
        <Empty icon={Gauge} title="The device's peaks are not known yet" action={measure}>
          They are measured once, in a few seconds.
        </Empty>
      )}
    </div>
  );
}

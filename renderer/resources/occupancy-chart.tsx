import { useMemo, useState } from 'react';
import UPlot from 'uplot';
import { formatBytes } from '../../core/format';
import type { KernelOccupancy } from '../../core/nvidia/kernel-launch';
import { type GroupDemand, wholePercent } from '../../core/nvidia/occupancy';
import { occupancyCurve } from '../../core/nvidia/occupancy-advice';
import { token } from '../ui';
import { Chart, type ChartOptions } from '../ui/chart';

const powersOfTwo = (least: number) => [1, 2, 4, 8, 16].map((factor) => factor * least);

const demands = {
  registers: { name: 'registers', format: String, ticks: powersOfTwo(16) },
  groupSize: { name: 'group size', format: String, ticks: powersOfTwo(64) },
  localBytes: { name: 'local memory', format: formatBytes, ticks: powersOfTwo(8192) },
};

export const percentAxis: UPlot.Axis = {
  size: 38,
  splits: [0, 50, 100],
  values: (_, splits) => splits.map(wholePercent),
};

/** Occupancy as one demand varies, with a dot at the kernel's own. */
export function OccupancyChart({
  occupancy: { architecture, demand },
  varied,
}: {
  occupancy: KernelOccupancy;
  varied: keyof GroupDemand;
}) {
  const { name, format } = demands[varied];
  const [pointed, setPointed] = useState<number>();
  const { values, percents } = useMemo(
    () => occupancyCurve(architecture, demand, varied),
    [architecture, demand, varied],
  );
  const own = values.indexOf(demand[varied]);
  const data = useMemo(
    (): UPlot.AlignedData => [values, percents, percents.map((percent, index) => (index === own ? percent : null))],
    [values, percents, own],
  );
  const options = useMemo(
    (): ChartOptions => ({
      padding: [8, 20, 0, 0],
      cursor: { y: false, drag: { x: false, y: false } },
      scales: { x: { range: (_, __, most) => [0, most] }, y: { range: [0, 100] } },
      axes: [
        {
          size: 20,
          space: 44,
          incrs: demands[varied].ticks,
          values: (_, splits) => splits.map(demands[varied].format),
        },
        percentAxis,
      ],
      series: [
        {},
        {
          paths: UPlot.paths.stepped?.({ align: -1 }),
          fill: () => `${token('--series-1')}22`,
          points: { show: false },
        },
        { stroke: '--series-3', points: { show: true, size: 8, fill: () => token('--series-3') } },
      ],
      hooks: { setCursor: [({ cursor }) => setPointed(cursor.idx ?? undefined)] },
    }),
    [varied],
  );
  const reading = (index: number) => `${wholePercent(percents[index] ?? 0)} at ${format(values[index] ?? 0)}`;
  return (
    <div>
      <p className="row source-note">
        <span className="grow">By {name}</span>
        {reading(pointed ?? own)}
      </p>
      <Chart label={`Occupancy by ${name}, now ${reading(own)}`} options={options} data={data} height={78} />
    </div>
  );
}

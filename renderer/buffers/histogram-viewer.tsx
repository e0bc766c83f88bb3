import { useMemo, useState } from 'react';
import UPlot from 'uplot';
import { columnsOf } from '../../core/data/columns';
import { isFloat } from '../../core/data/scalar';
import { binPosition, binsFor } from '../../core/data/view/charts';
import { shortText } from '../../core/data/view/table';
import { plural } from '../../core/format';
import { Empty } from '../ui';
import { Chart, type ChartOptions } from '../ui/chart';
import { chartBase, usePlacesAxis, wholeAxis } from './chart-parts';
import { readHistogram, useRead } from './reads';
import { ViewerFrame, type ViewerProps } from './viewer-frame';

function histogramOptions(valueAxis: UPlot.Axis, onHover: (bin?: number) => void): ChartOptions {
  return {
    ...chartBase(valueAxis, wholeAxis, onHover),
    scales: { x: { range: () => [0, 1] }, y: { range: (_, __, most) => [0, most || 1] } },
    series: [
      {},
      { fill: '--series-1', width: 0, paths: UPlot.paths.bars?.({ size: [0.9, 60] }), points: { show: false } },
    ],
  };
}

export function HistogramViewer({ shown: { target, numbers }, summarised }: ViewerProps) {
  const [hovered, setHovered] = useState<number>();
  const covered = summarised.last;
  const scalars = [...new Set(columnsOf(target, covered?.input.lane).map(({ scalar }) => scalar))];
  const integers = !scalars.some(isFloat);
  const bins = covered && binsFor(covered.summary, scalars);
  const read = useRead(readHistogram, bins && { ...covered.input, ...bins });
  const histogram = read.last?.histogram;
  const valueAxis = usePlacesAxis(histogram);
  const options = useMemo(() => histogramOptions(valueAxis, setHovered), [valueAxis]);
  const data = useMemo(
    (): UPlot.AlignedData | undefined =>
      histogram && [histogram.counts.map((_, bin) => (bin + 0.5) / histogram.counts.length), histogram.counts],
    [histogram],
  );
  if (covered && !bins)
    return <Empty title="No finite values">Every value is NaN or infinite. The table shows them.</Empty>;

  function readout() {
    if (!histogram) return undefined;
    const { counts } = histogram;
    if (hovered === undefined)
      return `${plural(
        counts.reduce((sum, count) => sum + count),
        'finite value',
      )} in ${plural(counts.length, 'bin')}`;
    const inset = integers ? 0.5 : 0;
    const ends = [binPosition(histogram, hovered) + inset, binPosition(histogram, hovered + 1) - inset];
    const texts = new Set(ends.map((end) => shortText(integers ? Math.round(end) : end)));
    return `${[...texts].join(' to ')}: ${plural(counts[hovered] ?? 0, 'value')}`;
  }

  return (
    <ViewerFrame read={summarised.failure ? summarised : read} readout={readout()}>
      {data && <Chart label={`Histogram of ${numbers.buffer}`} options={options} data={data} />}
    </ViewerFrame>
  );
}

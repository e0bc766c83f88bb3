import { useEffect, useEffectEvent, useRef } from 'react';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { token, useTheme } from './theme';

export type ChartOptions = Omit<UPlot.Options, 'width' | 'height'>;

const seriesColours = 6;

/** A colour may be a token's name, such as `--series-2`. */
const paint = <Paint,>(colour: Paint) =>
  typeof colour === 'string' && colour.startsWith('--') ? token(colour as `--${string}`) : colour;

function themed(options: ChartOptions): ChartOptions {
  const font = `11px ${token('--font-ui')}`;
  const line = { stroke: token('--border'), width: 1 };
  const axis = {
    stroke: token('--text-muted'),
    font,
    labelFont: font,
    labelSize: 16,
    gap: 3,
    grid: line,
    ticks: { ...line, size: 3 },
  };
  return {
    legend: { show: false },
    ...options,
    scales: { ...options.scales, x: { time: false, ...options.scales?.x } },
    axes: (options.axes ?? [{}, {}]).map((own, index) => ({ ...axis, size: index === 0 ? 24 : 46, ...own })),
    series: options.series.map((series, index) =>
      index === 0
        ? series
        : {
            width: 1.5,
            ...series,
            stroke: paint(series.stroke ?? `--series-${((index - 1) % seriesColours) + 1}`),
            fill: paint(series.fill),
          },
    ),
  };
}

interface ChartProps {
  /** What a screen reader says in place of the picture. */
  label: string;
  /** Keep it stable (a constant, or `useMemo`): new options make a new plot. */
  options: ChartOptions;
  data: UPlot.AlignedData;
  /** Left out, the chart fills its column. */
  height?: number;
}

export function Chart({ label, options, data, height }: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const theme = useTheme();
  const latestData = useEffectEvent(() => data);

  useEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    const size = () => ({
      width: element.clientWidth,
      height: element.clientHeight - (element.querySelector('.u-legend')?.clientHeight ?? 0),
    });
    const created = new UPlot({ ...themed(options), ...size() }, latestData(), element);
    plot.current = created;
    const observer = new ResizeObserver(() => created.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [options, theme]);

  useEffect(() => plot.current?.setData(data), [data]);

  return (
    <div
      ref={frame}
      className="chart"
      role="img"
      aria-label={label}
      style={height ? { flex: 'none', height } : undefined}
    />
  );
}

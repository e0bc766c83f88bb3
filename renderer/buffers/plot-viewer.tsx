import { useMemo, useRef, useState } from 'react';
import type { AlignedData, Axis } from 'uplot';
import { intervalOf, placeIn } from '../../core/data/view/interval';
import { plotGrid, plotSeries } from '../../core/data/view/charts';
import { positionText } from '../../core/data/view/position';
import { fitSpan, zoomSpan } from '../../core/data/view/span';
import { laneText, shortText } from '../../core/data/view/table';
import { elementCount, lanesOf } from '../../core/types/cl-type';
import { token, useTheme } from '../ui';
import { Chart, type ChartOptions } from '../ui/chart';
import { chartBase, rightPaddingPx, usePlacesAxis, valueAxisPx, wholeAxis } from './chart-parts';
import { Navigable, type Navigation, ZoomButtons } from '../ui/navigable';
import { useElementText } from './use-element-text';
import { readCells, useRead } from './reads';
import { useSize } from '../ui/use-size';
import { ViewerFrame, type ViewerProps } from './viewer-frame';

const maxLines = 4;
const fewestPoints = 4;

/** Each lane is a line of means, inside a band from its least values to its greatest. */
function plotOptions(lines: number, valueAxis: Axis, onHover: (point?: number) => void): ChartOptions {
  const colours = Array.from({ length: lines }, (_, line) => token(`--series-${line + 1}`));
  const edge = (colour: string) => ({ stroke: `${colour}55`, width: 1, points: { show: false } });
  return {
    ...chartBase(wholeAxis, valueAxis, onHover),
    scales: { x: { range: (_, first, last) => [first, Math.max(last, first + 1)] }, y: { range: () => [-0.05, 1.05] } },
    series: [
      {},
      ...colours.flatMap((colour) => [
        // Wider than a pixel, a jagged line takes many times as long to draw in software.
        { stroke: colour, width: 1, points: { size: 4, fill: colour } },
        edge(colour),
        edge(colour),
      ]),
    ],
    bands: colours.map((colour, line) => ({ series: [3 * line + 2, 3 * line + 3], fill: `${colour}26` })),
  };
}

export function PlotViewer({ shown }: ViewerProps) {
  const { target, result, state, numbers, update } = shown;
  const frame = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number>();
  const [size, theme, total] = [useSize(frame), useTheme(), elementCount(target.shape)];
  const allLanes = lanesOf(target.type);
  const lanes = state.lane === undefined ? allLanes.slice(0, maxLines).map((_, lane) => lane) : [state.lane];
  const span = fitSpan(state.span, total);
  const pixels = Math.max((size?.width ?? 0) - valueAxisPx - rightPaddingPx, 1);

  const read = useRead(readCells, size && { ...numbers, lanes, grid: plotGrid(span, total, pixels) });
  const { last } = read;
  const data = useMemo(() => last && plotSeries(last.planes, last.input.grid), [last]);
  const interval = useMemo(() => data && intervalOf(data.slice(1)), [data]);
  const places = useMemo((): AlignedData | undefined => {
    if (!data || !interval) return undefined;
    const [indices, ...series] = data;
    return [
      indices,
      ...series.map((values) => values.map((value) => (value === null ? null : placeIn(interval, value)))),
    ];
  }, [data, interval]);
  const valueAxis = usePlacesAxis(interval);
  const lines = last?.planes.length ?? 0;
  // oxlint-disable-next-line react/exhaustive-deps -- the colours are read from the theme
  const options = useMemo(() => plotOptions(lines, valueAxis, setHovered), [lines, valueAxis, theme]);

  const navigation: Navigation = {
    zoom: (factor, point) =>
      update({ span: zoomSpan(span, factor, point ? (point.x - valueAxisPx) / pixels : 0.5, fewestPoints, total) }),
    pan: (right) => update({ span: fitSpan({ ...span, start: span.start + (right / pixels) * span.length }, total) }),
    fit: () => update({ span: undefined }),
  };

  const index = hovered === undefined ? undefined : data?.[0][hovered];
  const cellWidth = last?.input.grid.cellWidth ?? 1;
  const exact = useElementText(shown, cellWidth === 1 ? index : undefined);
  function readout() {
    if (index === undefined) {
      return state.contents === 'after'
        ? `${numbers.buffer} = ${result.head.map(laneText).join(', ')}${total > 16 ? ', …' : ''}`
        : undefined;
    }
    if (cellWidth === 1) return exact;
    const at = (series: number) => shortText(data?.[series]?.[hovered ?? 0] ?? 'not finite');
    const ranges = lanes.map((_, line) => `${at(3 * line + 3)} to ${at(3 * line + 2)}, mean ${at(3 * line + 1)}`);
    return `${positionText(index, target.shape)} to ${positionText(Math.min(index + cellWidth, total) - 1, target.shape)}: ${ranges.join('; ')}`;
  }

  const legend = lanes.map((lane, line) => (
    <span key={lane} className="mono" style={{ color: `var(--series-${line + 1})` }}>
      {allLanes[lane]?.name}
    </span>
  ));
  return (
    <ViewerFrame
      read={read}
      readout={readout()}
      controls={
        <>
          {lanes.length > 1 && legend}
          <ZoomButtons navigation={navigation} />
        </>
      }
    >
      <Navigable
        ref={frame}
        label="Plot"
        navigation={navigation}
        onPick={() => index !== undefined && update({ cursor: { index, lane: 0 }, scroll: undefined })}
      >
        {places && <Chart label={`Line plot of ${numbers.buffer}`} options={options} data={places} />}
      </Navigable>
    </ViewerFrame>
  );
}

import { maxBins } from '../../contract/buffers';
import type { ScalarName } from '../../types/cl-type';
import { type Grid, numbersPerCell } from '../analysis/cells';
import type { Histogram, Summary } from '../results';
import { isFloat, rounderOf } from '../scalar';
import type { Span } from './span';

/** One row of cells, about a pixel wide, whose bounds stay put while the plot is dragged. */
export function plotGrid(span: Span, total: number, pixels: number): Grid {
  const cellWidth = Math.ceil(span.length / pixels);
  const start = Math.floor(span.start / cellWidth) * cellWidth;
  const width = Math.min(Math.ceil((span.start + span.length) / cellWidth) * cellWidth, total) - start;
  return { start, pitch: width, width, height: 1, cellWidth, cellHeight: 1 };
}

/** Each cell's first index, then for each plane its means, its greatest values and its least. A gap is null. */
export function plotSeries(
  planes: Float64Array[],
  { start, width, cellWidth }: Grid,
): [number[], ...(number | null)[][]] {
  const indices = Array.from({ length: Math.ceil(width / cellWidth) }, (_, cell) => start + cell * cellWidth);
  const series = (cells: Float64Array, part: number, divisor: (index: number) => number = () => 1) =>
    indices.map((index, cell) => {
      const value = cells[cell * numbersPerCell + part] ?? NaN;
      return Number.isFinite(value) ? value / divisor(index) : null;
    });
  const size = (index: number) => Math.min(cellWidth, start + width - index);
  return [indices, ...planes.flatMap((cells) => [series(cells, 2, size), series(cells, 1), series(cells, 0)])];
}

/** Integers get bins of a whole number of values, so that no bin looks fuller for holding one more. */
export function binsFor(
  { min, max }: Summary,
  scalars: ScalarName[],
): { low: number; high: number; bins: number } | undefined {
  if (min === undefined || max === undefined) return undefined;
  // A summary has the shortest digits for a float, which may lie just inside the value itself.
  const readings = (bound: number) => [
    bound,
    ...scalars.map((scalar) => rounderOf(scalar)(bound)).filter(Number.isFinite),
  ];
  const [low, high] = [Math.min(...readings(Number(min))), Math.max(...readings(Number(max)))];
  if (scalars.some(isFloat) || Math.max(-low, high) > 2 ** 51) return { low, high, bins: max === min ? 1 : 100 };
  const valuesPerBin = Math.ceil((high - low + 1) / maxBins);
  const bins = Math.ceil((high - low + 1) / valuesPerBin);
  return { low: low - 0.5, high: low - 0.5 + bins * valuesPerBin, bins };
}

/** A place along the bins, where 0 is the first one's start. */
export const binPosition = ({ low, high, counts }: Histogram, bin: number) =>
  low * (1 - bin / counts.length) + high * (bin / counts.length);

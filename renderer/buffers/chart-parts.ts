import type { Axis } from 'uplot';
import { shortText } from '../../core/data/view/table';
import type { ChartOptions } from '../ui/chart';

export const valueAxisPx = 64;
export const rightPaddingPx = 16;

export const numberAxis: Axis = { values: (_, ticks) => ticks.map((tick) => (tick === null ? '' : shortText(tick))) };

/** What the plot and the histogram share. `onHover` gets the position of the point under the pointer. */
export const chartBase = (onHover: (point?: number) => void) =>
  ({
    padding: [8, rightPaddingPx, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    hooks: { setCursor: [({ cursor }) => onHover(cursor.idx ?? undefined)] },
    axes: [
      { ...numberAxis, space: 90, size: 20 },
      { ...numberAxis, space: 22, size: valueAxisPx },
    ],
  }) satisfies Partial<ChartOptions>;

import { useLayoutEffect, useState } from 'react';
import type { Axis } from 'uplot';
import { axisTicks } from '../../core/data/view/axis';
import type { Interval } from '../../core/data/view/interval';
import { shortText } from '../../core/data/view/table';
import type { ChartOptions } from '../ui/chart';

export const valueAxisPx = 76;
export const rightPaddingPx = 24;

/** For indices and counts. */
export const wholeAxis: Axis = {
  values: (_, ticks) => ticks.map((tick) => (Number.isInteger(tick) ? shortText(tick) : '')),
};

function placesAxis(): { axis: Axis; show: (interval?: Interval) => void } {
  let shown: Interval | undefined;
  let ticks: ReturnType<typeof axisTicks> = [];
  return {
    show: (interval) => (shown = interval),
    axis: {
      splits({ axes, width, height }, index) {
        ticks = shown ? axisTicks(shown, axes[index]?.scale === 'x' ? width / 100 : height / 32) : [];
        return ticks.map(({ place }) => place);
      },
      values: () => ticks.map(({ label }) => label),
    },
  };
}

/** An axis of places from 0 to 1, labelled with an interval's values. It stays the same object, so the plot is kept. */
export function usePlacesAxis(interval: Interval | undefined): Axis {
  const [{ axis, show }] = useState(placesAxis);
  useLayoutEffect(() => {
    show(interval);
  }, [show, interval]);
  return axis;
}

/** What the plot and the histogram share. `onHover` gets the position of the point under the pointer. */
export const chartBase = (x: Axis, y: Axis, onHover: (point?: number) => void): Partial<ChartOptions> => ({
  padding: [8, rightPaddingPx, 0, 0],
  cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
  hooks: { setCursor: [({ cursor }) => onHover(cursor.idx ?? undefined)] },
  axes: [
    { ...x, space: 90, size: 20 },
    { ...y, space: 22, size: valueAxisPx },
  ],
});

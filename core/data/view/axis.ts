import { type Interval, placeIn } from './interval';
import { ticksOf } from './span';
import { shortText } from './table';

/** About `count` round values. Where those would look alike, the two ends. */
export function axisTicks(interval: Interval, count: number): { place: number; label: string }[] {
  const { low, high } = interval;
  if (!(high > low)) return low === high ? [{ place: 0.5, label: shortText(low) }] : [];
  const length = high - low;
  const areClose = length < 1e-4 * Math.abs(high);
  if (!areClose && length > 1e-300 && length < 1e300) {
    const ticks = ticksOf({ start: low, length }, count);
    if (ticks.length > 1)
      return ticks.map((tick) => ({ place: placeIn(interval, tick), label: shortText(Number(tick.toPrecision(6))) }));
  }
  const rough = (value: number) => shortText(Number(value.toPrecision(3)));
  return [
    { place: 0, label: areClose ? shortText(low) : rough(low) },
    { place: 1, label: areClose ? `+${rough(length)}` : rough(high) },
  ];
}

import type { Axis, Scale } from 'uplot';

/** A logarithmic scale that fits its data, rather than reaching out to whole powers of ten. */
export const logScale: Scale = { distr: 3, range: (_, min, max) => [(min || 1) / 1.25, (max || 1) * 1.25] };

const pixelsPerLabel = { x: 90, y: 26 };
const otherAxisPixels = 90;

/** Round values, as many as there is room for. */
function ticksBetween(min: number, max: number, most: number): number[] {
  const decades = Array.from(
    { length: Math.ceil(Math.log10(max / min)) + 1 },
    (_, at) => Math.floor(Math.log10(min)) + at,
  );
  const ticksAt = (digits: number[]) =>
    decades
      .flatMap((decade) => digits.map((digit) => Number(`${digit}e${decade}`)))
      .filter((tick) => tick >= min && tick <= max);
  const fitting = [
    [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8],
    [1, 1.5, 2, 3, 5, 7],
    [1, 2, 5],
    [1, 3],
  ]
    .map(ticksAt)
    .find(({ length }) => length <= most);
  return fitting ?? ticksAt([1]).filter((_, index, all) => index % Math.ceil(all.length / most) === 0);
}

export const logAxis = (side: 'x' | 'y', format: (value: number) => string): Axis => ({
  splits: ({ width, height }, _, min, max) =>
    min > 0
      ? ticksBetween(min, max, Math.max(2, (side === 'x' ? width - otherAxisPixels : height) / pixelsPerLabel[side]))
      : [],
  filter: (_, ticks) => ticks,
  values: (_, ticks) => ticks.map(format),
});

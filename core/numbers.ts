/** The first multiple of `step` that is at least `value`. */
export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** The whole numbers among a quarter, a half, once, twice and four times a value. */
export const doublingsAround = (value: number): number[] =>
  [value / 4, value / 2, value, value * 2, value * 4].filter((each) => Number.isInteger(each) && each >= 1);

/** A value for each of a launch's three dimensions. */
export const threeOf = (list: readonly number[] | undefined, filler: number) =>
  [0, 1, 2].map((axis) => list?.[axis] ?? filler);

/** Chart libraries fail on values near the ends of doubles or very close together, so charts get places from 0 to 1. */
export interface Interval {
  low: number;
  high: number;
}

export function placeIn({ low, high }: Interval, value: number): number {
  if (!(high > low)) return 0.5;
  return Number.isFinite(high - low) ? (value - low) / (high - low) : (value / 2 - low / 2) / (high / 2 - low / 2);
}

export function intervalOf(series: (number | null)[][]): Interval {
  const values = series.flat().filter((value) => value !== null);
  return {
    low: values.reduce((a, b) => Math.min(a, b), Infinity),
    high: values.reduce((a, b) => Math.max(a, b), -Infinity),
  };
}

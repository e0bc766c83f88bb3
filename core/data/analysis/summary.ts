import type { Value } from '../../expr/value';
import type { ScalarName } from '../../types/cl-type';
import type { Histogram, Summary } from '../results';
import { laneValue } from '../scalar';
import type { Block } from './block';

/** A summary of some lanes, in a form that merges with others. */
export interface Tally {
  /** The type that `least` and `most` are printed in. */
  scalar: ScalarName;
  least: Value;
  most: Value;
  sum: number;
  count: number;
  nans: number;
  infinities: number;
  /** An index of lanes, or Infinity. */
  firstNan: number;
}

export function tallyBlock({ values, exact }: Block, scalar: ScalarName, firstLane: number, laneStep: number): Tally {
  let least = Infinity;
  let most = -Infinity;
  let sum = 0;
  let nans = 0;
  let infinities = 0;
  for (let j = 0; j < values.length; j++) {
    const value = values[j]!;
    // Most values are neither a new extreme nor NaN.
    if (value >= least && value <= most) sum += value;
    else if (Number.isNaN(value)) nans++;
    else if (!Number.isFinite(value)) infinities++;
    else {
      least = Math.min(least, value);
      most = Math.max(most, value);
      sum += value;
    }
  }
  const firstNan = nans > 0 ? firstLane + values.findIndex(Number.isNaN) * laneStep : Infinity;
  const tally: Tally = { scalar, least, most, sum, count: values.length, nans, infinities, firstNan };
  if (!exact) return tally;
  let [exactLeast, exactMost] = [exact[0]!, exact[0]!];
  for (const value of exact) {
    if (value < exactLeast) exactLeast = value;
    if (value > exactMost) exactMost = value;
  }
  return { ...tally, least: exactLeast, most: exactMost };
}

export function summaryOf(tallies: readonly Tally[], lanesPerElement: number): Summary {
  const total = (name: 'sum' | 'count' | 'nans' | 'infinities') => tallies.reduce((sum, tally) => sum + tally[name], 0);
  const summary: Summary = { nanCount: total('nans'), infinityCount: total('infinities') };
  const finiteCount = total('count') - summary.nanCount - summary.infinityCount;
  if (finiteCount > 0) {
    const lowest = tallies.reduce((best, tally) => (tally.least < best.least ? tally : best));
    const highest = tallies.reduce((best, tally) => (tally.most > best.most ? tally : best));
    // Which zero came first depends on how the work was split.
    summary.min = laneValue(lowest.least || 0, lowest.scalar);
    summary.max = laneValue(highest.most || 0, highest.scalar);
    if (Number.isFinite(total('sum'))) summary.mean = total('sum') / finiteCount;
  }
  const firstNan = tallies.reduce((first, tally) => Math.min(first, tally.firstNan), Infinity);
  if (firstNan < Infinity) summary.firstNanIndex = Math.floor(firstNan / lanesPerElement);
  return summary;
}

/** The bins in one unit of halved values. Halving keeps the widest range of doubles finite. */
export function binScale({ low, high, counts }: Histogram): number {
  return high / 2 > low / 2 ? Math.min(counts.length / (high / 2 - low / 2), Number.MAX_VALUE) : 0;
}

/** Counts the values from `low` to `high`, both included. */
export function countBlock({ values }: Block, histogram: Histogram): void {
  const { low, high, counts } = histogram;
  const [scale, lastBin] = [binScale(histogram), counts.length - 1];
  for (let j = 0; j < values.length; j++) {
    const value = values[j]!;
    if (value >= low && value <= high) counts[Math.min((value * 0.5 - low * 0.5) * scale, lastBin) | 0]!++;
  }
}

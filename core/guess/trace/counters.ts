// Counters that live in memory: a `local` variable, or an element of an array or a buffer.
import { isFloat } from '../../data/scalar';
import type { BinaryOperator } from '../../source/ast';
import { hull, isConstant, multiplyRanges, type Range } from './form';
import type { Machine } from './machine';
import { fromVague, type Sources } from './sources';
import type { Place, Region, Value } from './values';

export interface Count {
  region: Region;
  step: number;
}

/** Notes, in a quiet pass over a loop, that an integer in memory moves by a fixed step. */
export function noteCount(machine: Machine, place: Place, operator: BinaryOperator, amount: Value): void {
  if (!machine.isQuiet || place.kind !== 'memory' || place.type.kind !== 'numeric' || isFloat(place.type.scalar))
    return;
  if ((operator !== '+' && operator !== '-') || amount.kind !== 'form' || !isConstant(amount)) return;
  const step = operator === '+' ? amount.constant : -amount.constant;
  for (const region of place.regions) machine.counts.push({ region, step });
}

/** Lets each counter hold whatever it may reach. The bound is loose, since one range covers a whole array. */
export function widenCounts(counts: Count[], trips: number, sources: Sources): void {
  for (const { region, step } of counts) {
    const { initial, stored } = region;
    const [first, ...others] = [initial?.range, stored?.range].filter((range) => range !== undefined);
    if (!first) continue;
    const [low, high] = others.reduce(hull, first);
    const [down, up] = multiplyRanges([step, step], [0, trips]);
    const range: Range = [low + down, high + up];
    region.stored = { range, sources: (stored?.sources ?? 0n) | sources | fromVague };
    region.loaded.clear();
  }
}

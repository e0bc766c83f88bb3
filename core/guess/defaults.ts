// The value or the data that each input starts with, by how the body uses it.
import { isFloat } from '../data/scalar';
import { type ScalarName, scalars } from '../types/cl-type';
import { type Data, type DataInput, laneScalars, type ScalarInput } from './inputs';
import { realByName, type Role, roleByName } from './names';
import { rangeOfType } from './trace/form';
import { overlaps, type Sources, unionOf } from './trace/sources';
import type { Uses } from './trace/trace';

/** What an integer is for. The body decides, and the name settles what the body leaves open. */
export function roleOf({ name, source }: ScalarInput, uses: Uses): Role {
  const is = (use: Sources) => overlaps(source, use);
  const named = roleByName(name.slice(name.indexOf('.') + 1)) ?? roleByName(name);
  const limitsAxis = is(unionOf(uses.axisLimit));
  const isRowLength = is(unionOf(uses.axisPitch));
  if (named === 'flag' && !is(uses.limit | uses.scale)) return 'flag';
  if (named === 'offset' && !is(uses.scale)) return 'offset';
  if (named === 'groupSize' || named === 'groupCount') return named;
  if (is(uses.shift) && !limitsAxis) return 'other';
  if (is(uses.floor) && !is(uses.ceiling | uses.scale) && named !== 'extent')
    return is(uses.margin) ? 'small' : 'offset';
  if (limitsAxis && (!is(uses.margin) || isRowLength || named === 'extent')) return 'extent';
  if (named === 'repeats') return is(uses.address) ? 'small' : named;
  if (named === 'small' || (is(uses.window) && !isRowLength)) return 'small';
  if (is(uses.limit) && is(uses.margin) && !is(uses.scale) && named !== 'extent') return 'small';
  if (is(uses.limit)) return is(uses.address) || named === 'extent' ? 'extent' : 'repeats';
  if (is(uses.stepSize) && !isRowLength && named !== 'extent') return 'increment';
  if (is(uses.scale)) return named === 'extent' || named === 'increment' ? named : 'pitch';
  if (is(uses.divisor)) return is(uses.address) || named ? 'extent' : 'other';
  if (is(uses.margin)) return named === 'extent' ? 'small' : named === 'pitch' ? 'increment' : 'offset';
  if (named) return named === 'pitch' ? 'extent' : named;
  if (is(uses.offset)) return 'offset';
  if (is(uses.repeat)) return 'repeats';
  return is(uses.matched) ? 'flag' : 'other';
}

export function valueForRole(role: Role, extent: number, groupSize: number): number {
  const groupCount = Math.ceil(extent / groupSize);
  // A pitch starts at 1 and grows until its rows no longer overlap.
  return { extent, pitch: 1, offset: 0, increment: 1, flag: 0, small: 3, repeats: 32, groupSize, groupCount, other: 2 }[
    role
  ];
}

/** A threshold lies inside the data, and a factor neither hides the data nor leaves it as it is. */
export function valueForReal({ name, source }: ScalarInput, uses: Uses): number {
  return realByName(name) ?? (overlaps(source, uses.threshold) ? 0.5 : 2);
}

export function fitted(value: number, scalar: ScalarName): number {
  const [low, high] = rangeOfType(scalar);
  return Math.max(low, Math.min(high, isFloat(scalar) ? value : Math.floor(value)));
}

const entriesPerRow = 4;

/** Data that keeps whatever it steers in bounds. `extent` is the size of the things that it may point into. */
export function dataFor(input: DataInput, uses: Uses, extent: number): Data {
  const is = (use: Sources) => overlaps(input.source, use);
  const lanes = laneScalars(input);
  const isStruct = input.arg.element?.kind === 'struct';
  // Random links would form cycles, and a lock must start free.
  if (lanes.every(isFloat) || is(uses.locks) || (is(uses.links) && is(uses.openLoop))) return { low: 0, high: 1 };
  if (is(uses.limit) && is(uses.margin) && !isStruct && lanes.every((lane) => scalars[lane].bytes >= 4))
    return { step: entriesPerRow };
  if (is(unionOf(uses.axisLimit)) && !is(uses.margin)) return { low: extent, high: extent + 1 };
  if (is(uses.limit | uses.divisor | uses.scale | uses.shift)) return { low: 1, high: 2 * entriesPerRow };
  if (is(uses.address)) return { low: 0, high: isStruct ? Math.min(extent, 16) : extent };
  if (is(uses.matched)) return { low: 0, high: 2 };
  return { low: 0, high: lanes.some(isFloat) ? 1 : lanes.includes('uchar') ? 256 : 100 };
}

/** Keeps data inside what every lane of the buffer can hold. */
export function fittedData(input: DataInput, data: Data): Data {
  if ('step' in data) return data;
  return laneScalars(input).reduce(
    ({ low, high }, scalar) => ({ low: fitted(low, scalar), high: fitted(high - 1, scalar) + 1 }),
    data,
  );
}

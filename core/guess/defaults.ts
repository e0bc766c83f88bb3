// The value that each number starts with.
import { isFloat } from '../data/scalar';
import type { ScalarName } from '../types/cl-type';
import { type Data, type DataInput, laneScalars, type ScalarInput } from './inputs';
import { realByName, type Role } from './names';
import { rangeOfType } from './trace/form';
import { overlaps } from './trace/sources';
import type { Uses } from './trace/trace';

export function valueForRole(role: Role, extent: number, groupSize: number): number {
  const groupCount = Math.ceil(extent / groupSize);
  // A pitch starts at 1 and grows until its rows no longer overlap.
  return { extent, pitch: 1, offset: 0, increment: 1, flag: 0, small: 3, repeats: 32, groupSize, groupCount, other: 2 }[
    role
  ];
}

/** A threshold splits data that lies between 0 and 1. Anything else is 2, since a factor of 0 or 1 would show nothing. */
export function valueForReal({ name, source }: ScalarInput, uses: Uses): number {
  return realByName(name) ?? (overlaps(source, uses.threshold) ? 0.5 : 2);
}

export function fitted(value: number, scalar: ScalarName): number {
  const [low, high] = rangeOfType(scalar);
  return Math.max(low, Math.min(high, isFloat(scalar) ? value : Math.floor(value)));
}

/** Keeps data inside what every lane of the buffer can hold. */
export function fittedData(input: DataInput, data: Data): Data {
  if ('step' in data) return data;
  return laneScalars(input).reduce(
    ({ low, high }, scalar) => ({ low: fitted(low, scalar), high: fitted(high - 1, scalar) + 1 }),
    data,
  );
}

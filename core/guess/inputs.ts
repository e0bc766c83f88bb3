import { lanesOf, scalars, type Lane, type ScalarName } from '../types/cl-type';
import type { KernelArg, KernelInfo } from '../types/signature';
import { realByName, roleByName, type Role } from './names';
import { isReal, rangeOfType } from './trace/form';
import { fromInput, overlaps, type Sources } from './trace/sources';
import type { Trace, Uses } from './trace/trace';

/** One number among the arguments: a scalar, or a lane of a vector, a struct or a buffer of parameters. */
export interface ScalarInput {
  /** Such as `n` or `params.width`. */
  name: string;
  arg: KernelArg;
  scalar: ScalarName;
  offsetBytes: number;
  source: Sources;
}

export interface DataInput {
  arg: Extract<KernelArg, { kind: 'buffer' }>;
  source: Sources;
}

/** Random values with `high` excluded, or values that rise from 0 by a step. */
export type Data = { low: number; high: number } | { step: number };

const maxBlockLanes = 128;

/** The lanes of a buffer that holds parameters: one read only at fixed places, whose integers steer the kernel. */
export function parameterLanes(input: DataInput, { accesses, uses }: Trace): Lane[] {
  const { name, element } = input.arg;
  const list = accesses.get(name) ?? [];
  const isFixed = list.every(({ kind, terms, sources }) => kind === 'read' && terms.length === 0 && sources === 0n);
  if (!element || !isFixed || !overlaps(input.source, uses.tested | uses.address) || laneScalars(input).every(isReal))
    return [];
  const length = Math.ceil(Math.max(0, ...list.map(({ endBytes }) => endBytes)) / element.sizeBytes);
  if (length * lanesOf(element).length > maxBlockLanes) return [];
  return lanesOf({ kind: 'array', name, element, length, sizeBytes: length * element.sizeBytes }, name);
}

export function listInputs(
  kernel: KernelInfo,
  blocks = new Map<KernelArg, Lane[]>(),
): { numbers: ScalarInput[]; buffers: DataInput[] } {
  let count = 0;
  const numbers = kernel.args.flatMap((arg) =>
    (arg.kind === 'value' ? lanesOf(arg.valueType, arg.name) : (blocks.get(arg) ?? [])).map((lane) => ({
      ...lane,
      arg,
      source: fromInput(count++),
    })),
  );
  const buffers = kernel.args.flatMap((arg) => (arg.kind === 'buffer' ? { arg, source: fromInput(count++) } : []));
  return { numbers, buffers };
}

const anyAxis = (byAxis: Sources[]): Sources => byAxis.reduce((all, sources) => all | sources, 0n);

/** What an integer is for. The body decides, and the name settles what the body leaves open. */
export function roleOf({ name, source }: ScalarInput, uses: Uses): Role {
  const is = (use: Sources) => overlaps(source, use);
  const named = roleByName(name.slice(name.indexOf('.') + 1)) ?? roleByName(name);
  const limitsAxis = is(anyAxis(uses.axisLimit));
  const isRowLength = is(anyAxis(uses.axisPitch));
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
  return Math.max(low, Math.min(high, isReal(scalar) ? value : Math.floor(value)));
}

export function laneScalars({ arg }: DataInput): ScalarName[] {
  return arg.element ? [...new Set(lanesOf(arg.element).map((lane) => lane.scalar))] : ['float'];
}

const entriesPerRow = 4;

/** Data that keeps whatever it steers in bounds. `extent` is the size of the things that it may point into. */
export function dataFor(input: DataInput, uses: Uses, extent: number): Data {
  const is = (use: Sources) => overlaps(input.source, use);
  const lanes = laneScalars(input);
  const isStruct = input.arg.element?.kind === 'struct';
  // Random links would form cycles, and a lock must start free.
  if (lanes.every(isReal) || is(uses.locks) || (is(uses.links) && is(uses.openLoop))) return { low: 0, high: 1 };
  if (is(uses.limit) && is(uses.margin) && !isStruct && lanes.every((lane) => scalars[lane].bytes >= 4))
    return { step: entriesPerRow };
  if (is(anyAxis(uses.axisLimit)) && !is(uses.margin)) return { low: extent, high: extent + 1 };
  if (is(uses.limit | uses.divisor | uses.scale | uses.shift)) return { low: 1, high: 2 * entriesPerRow };
  if (is(uses.address)) return { low: 0, high: isStruct ? Math.min(extent, 16) : extent };
  if (is(uses.matched)) return { low: 0, high: 2 };
  return { low: 0, high: lanes.some(isReal) ? 1 : lanes.includes('uchar') ? 256 : 100 };
}

/** Keeps data inside what every lane of the buffer can hold. */
export function fittedData(input: DataInput, data: Data): Data {
  if ('step' in data) return data;
  return laneScalars(input).reduce(
    ({ low, high }, scalar) => ({ low: fitted(low, scalar), high: fitted(high - 1, scalar) + 1 }),
    data,
  );
}

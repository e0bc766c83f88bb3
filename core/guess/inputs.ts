import { isFloat } from '../data/scalar';
import { type Lane, lanesOf, type ScalarName } from '../types/cl-type';
import type { KernelArg, KernelInfo } from '../types/signature';
import { fromInput, overlaps, type Sources } from './trace/sources';
import type { Trace } from './trace/trace';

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
  if (!element || !isFixed || !overlaps(input.source, uses.tested | uses.address) || laneScalars(input).every(isFloat))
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

export function laneScalars({ arg }: DataInput): ScalarName[] {
  return arg.element ? [...new Set(lanesOf(arg.element).map((lane) => lane.scalar))] : ['float'];
}

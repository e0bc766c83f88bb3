import { decodeLanes } from '../data/encode';
import type { LaunchStep, PlannedBuffer } from '../plan/plan';
import type { ProgramModel } from '../source/model';
import type { KernelInfo } from '../types/signature';
import { listInputs } from './inputs';
import { bodyObserver } from './observers';
import { byName, type Settings } from './problem';
import { neededBytes } from './shapes';
import { overlaps } from './trace/sources';
import type { Access } from './trace/trace';

/** Each byte counts once, however often it is touched. */
function distinctBytes(accesses: Access[], bufferBytes: number): number {
  const moved = accesses.reduce((sum, { type, passes = 0 }) => sum + type.sizeBytes * passes, 0);
  return Math.min(moved, neededBytes(accesses), bufferBytes);
}

/**
 * An estimate, from the source, of one launch's floating-point operations and of the least traffic to global memory
 * that it needs. Both are missing when the data decides how long a loop runs.
 */
export function estimateWork(
  model: ProgramModel,
  kernel: KernelInfo,
  step: LaunchStep,
  buffers: PlannedBuffer[],
): { bytes?: number; flops?: number } {
  const inputs = listInputs(kernel);
  const values = step.args.flatMap((arg) =>
    arg.kind === 'value' ? Array.from(decodeLanes(arg.bytes, arg.type, 1), Number) : [],
  );
  const bound = new Map(
    step.args.flatMap((arg) =>
      buffers
        .filter(({ name }) => arg.kind === 'buffer' && name === arg.buffer)
        .map((buffer) => [arg.name, buffer] as const),
    ),
  );
  const settings: Settings = {
    geometry: step,
    sides: step.global,
    numbers: new Map(inputs.numbers.map((input, index) => [input, values[index] ?? 0])),
    data: new Map(inputs.buffers.map((input) => [input, { low: -Infinity, high: Infinity }])),
  };
  const shapes = byName([...bound].map(([name, { shape }]) => [name, shape]));
  const trace = bodyObserver(model, kernel).observe(settings, 'count', { scalars: byName(), shapes });
  const followsData = inputs.buffers.some(({ source }) => overlaps(source, trace.uses.repeat));
  if (!trace.isComplete || trace.hasOpenLoop || followsData) return {};
  let bytes = 0;
  for (const [name, { sizeBytes }] of bound) {
    const accesses = trace.accesses.get(name) ?? [];
    // An atomic count is both a load and a store.
    const loads = accesses.filter(({ kind }) => kind !== 'write');
    const stores = accesses.filter(({ kind }) => kind !== 'read');
    bytes += distinctBytes(loads, sizeBytes) + distinctBytes(stores, sizeBytes);
    if (trace.images.has(name)) bytes += sizeBytes;
  }
  return { ...(bytes > 0 && { bytes }), ...(trace.flops > 0 && { flops: trace.flops }) };
}

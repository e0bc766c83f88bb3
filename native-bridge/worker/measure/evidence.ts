import { decodeLanes } from '../../../core/data/encode';
import { exact } from '../../../core/measure/agreement';
import { finalOutputsOf, holderOf, inputsOf } from '../../../core/measure/outputs';
import { scaledBuffers } from '../../../core/measure/scaled-inputs';
import { chooseSeeds } from '../../../core/measure/seeds';
import { type Plan, type PlannedBuffer, writtenBuffers } from '../../../core/plan/plan';
import type { ProgramModel } from '../../../core/source/model';
import { elementCount, lanesOf } from '../../../core/types/cl-type';
import type { Evidence } from '../../common/protocol/measure';
import type { BufferOps, TypedBuffer } from '../data/buffer-ops';
import type { DeviceBuffers } from '../run/device-buffers';

/** Most answers show in this many elements, without a pass over the whole buffer. */
const firstElements = 256;

async function headOf(ops: BufferOps, buffer: TypedBuffer) {
  const count = Math.min(firstElements, elementCount(buffer.shape));
  return decodeLanes(await ops.page(buffer, 0, count), buffer.type, count);
}

/** The one value that every lane holds, if there is one. */
async function onlyValueOf(ops: BufferOps, buffer: TypedBuffer): Promise<number | undefined> {
  const [first, ...others] = await headOf(ops, buffer);
  if (others.some((value) => value !== first)) return undefined;
  const { min, max, nanCount, infinityCount } = await ops.summarize(buffer);
  if (nanCount === elementCount(buffer.shape) * lanesOf(buffer.type).length) return NaN;
  if (min === undefined) return nanCount === 0 ? Infinity : undefined;
  return min === max && nanCount + infinityCount === 0 ? Number(min) : undefined;
}

async function isSame(ops: BufferOps, a: TypedBuffer, b: TypedBuffer): Promise<boolean> {
  if (String(await headOf(ops, a)) !== String(await headOf(ops, b))) return false;
  return (await ops.compare(a, b, exact)).passed;
}

/** Looks at the run that has just ended, for what a comparison with its outputs could miss. */
export async function evidenceOf(
  plan: Plan,
  model: ProgramModel | undefined,
  deviceBuffers: DeviceBuffers,
): Promise<Evidence> {
  const { ops } = deviceBuffers;
  const [inputs, written] = [inputsOf(plan), writtenBuffers(plan)];
  const unchanged = inputs.filter(({ name }) => !written.has(name));
  const copied: PlannedBuffer[] = [];
  let [canFail, isUninformative] = [false, true];
  for (const output of finalOutputsOf(plan)) {
    const { current } = deviceBuffers.get(output.name);
    const value = await onlyValueOf(ops, current);
    const holdsDataOf = async (source: PlannedBuffer) => {
      if (source.init.kind === 'zeros') return value === 0;
      const isAlike = source.type.name === output.type.name && source.sizeBytes === output.sizeBytes;
      return isAlike && isSame(ops, current, await deviceBuffers.get(source.name).before());
    };
    const origin = plan.buffers.find(({ name }) => name === holderOf(plan, output)) ?? output;
    const isUnchanged = await holdsDataOf(origin);
    if (isUnchanged) unchanged.push(origin);
    const sources = isUnchanged ? [origin] : [];
    for (const input of inputs) {
      if (isUninformative && input !== origin && input.init.kind !== 'zeros' && (await holdsDataOf(input)))
        sources.push(input);
    }
    copied.push(...sources.filter(({ init }) => init.kind !== 'zeros'));
    canFail ||= !isUnchanged && !Number.isNaN(value);
    isUninformative &&= value !== undefined || sources.length > 0;
  }
  const uniform: PlannedBuffer[] = [];
  for (const input of unchanged) {
    if ((await onlyValueOf(ops, await deviceBuffers.get(input.name).before())) !== undefined) uniform.push(input);
  }
  const scaledNames = scaledBuffers(plan, model);
  const scaled = inputs.filter(({ name }) => scaledNames.has(name));
  return { canFail, seeds: chooseSeeds(plan, { inputs, unchanged, uniform, isUninformative, scaled, copied }) };
}

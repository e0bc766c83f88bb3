import type { DeviceTraits } from '../device/device';
import { formatBytes, formatCount } from '../format';
import { type Fix, type PadPath, Refusal } from '../outcome';
import type { PadNumber } from '../pad/schema';
import { elementCount } from '../types/cl-type';
import type { KernelInfo } from '../types/signature';
import type { LaunchStep } from './plan';
import { padFix } from './refuse';

const sizes = (list: readonly number[]) => list.join(' × ');

export const cannotLaunch = (padPath: PadPath, message: string, ...fixes: Fix[]) =>
  new Refusal(message, { status: 'launch-failed', padPath, fixes });

/** Why the groups do not tile the range, if they do not. `written` keeps a fix in step with the pad's expressions. */
export function unevenGroups(
  { global, local, path }: LaunchStep,
  written: readonly PadNumber[] = global,
): Refusal | undefined {
  const axis = global.findIndex((size, index) => size % (local?.[index] ?? 1) !== 0);
  if (axis < 0 || !local) return undefined;
  const rounded = global.map((size, index) => Math.ceil(size / (local[index] ?? 1)) * (local[index] ?? 1));
  const value = rounded.map((size, index) => {
    const source = written[index] ?? size;
    return size === global[index]
      ? source
      : Number.isNaN(Number(source))
        ? `roundUp(${source}, ${local[index]})`
        : size;
  });
  return cannotLaunch(
    [...path, 'global'],
    `The global size ${global[axis]} is not a multiple of the group size ${local[axis]}${global.length > 1 ? ` in dimension ${axis}` : ''}. ` +
      `Round the global size up to ${sizes(rounded)}, and have the kernel skip the extra work-items.`,
    padFix(`Round the global size up to ${sizes(rounded)}`, [...path, 'global'], value),
  );
}

/** A smaller group that fits the limits, and still divides the global size. */
function shrink(
  local: readonly number[],
  global: readonly number[],
  most: number,
  mostByAxis: readonly number[],
): number[] {
  const divisorUpTo = (limit: number, axis: number) => {
    let size = Math.max(1, Math.min(limit, mostByAxis[axis] ?? limit));
    while ((global[axis] ?? size) % size !== 0) size--;
    return size;
  };
  const group = local.map(divisorUpTo);
  while (elementCount(group) > Math.max(1, most)) {
    const axis = group.lastIndexOf(Math.max(...group));
    group[axis] = divisorUpTo((group[axis] ?? 1) >> 1, axis);
  }
  return group;
}

function checkGroup(step: LaunchStep, kernel: KernelInfo, device: DeviceTraits): void {
  const { global, local } = step;
  const path = [...step.path, 'local'];
  const required = kernel.requiredGroupSize;
  if (!local) return;
  if (required?.some((size, axis) => size !== (local[axis] ?? 1))) {
    const rank = required.findLastIndex((size) => size > 1) + 1;
    const demand = `${kernel.name} requires a group size of ${sizes(required)}`;
    if (rank > global.length)
      throw cannotLaunch([...step.path, 'global'], `${demand}. Give the global size ${rank} dimensions.`);
    throw cannotLaunch(
      path,
      `${demand}, not ${sizes(local)}. Use that size.`,
      padFix('Use the required group size', path),
    );
  }
  const axis = local.findIndex((size, index) => size > (device.maxItemSizes[index] ?? size));
  if (axis < 0 && elementCount(local) <= kernel.maxGroupSize) return;
  const because =
    kernel.resources && kernel.maxGroupSize < device.maxGroupSize
      ? ` at ${kernel.resources.registers} registers each`
      : '';
  const problem =
    elementCount(local) > kernel.maxGroupSize
      ? `A group of ${sizes(local)} is too large: on this device ${kernel.name} can have at most ${formatCount(kernel.maxGroupSize)} work-items in a group${because}.`
      : `A group of ${sizes(local)} is too large: this device allows ${device.maxItemSizes[axis]} work-items in dimension ${axis}.`;
  if (required) throw cannotLaunch(path, `${problem} Lower its reqd_work_group_size.`);
  const smaller = shrink(local, global, kernel.maxGroupSize, device.maxItemSizes);
  throw cannotLaunch(
    path,
    `${problem} Shrink it to ${sizes(smaller)}.`,
    padFix(`Shrink the group to ${sizes(smaller)}`, path, smaller),
  );
}

function checkLocalMemory({ args, path }: LaunchStep, kernel: KernelInfo, device: DeviceTraits): void {
  const locals = args.filter((arg) => arg.kind === 'local').sort((a, b) => b.sizeBytes - a.sizeBytes);
  const totalBytes = locals.reduce((sum, arg) => sum + arg.sizeBytes, kernel.staticLocalBytes);
  if (totalBytes <= device.localBytes) return;
  const [largest] = locals;
  // NVIDIA launches whatever its own assembler accepted, which is more than the device reports.
  if (!largest && kernel.resources) return;
  const exactly = (bytes: number) => `${formatBytes(bytes)} (${bytes} bytes)`;
  const problem = `${kernel.name} needs ${exactly(totalBytes)} of local memory, and the device has ${exactly(device.localBytes)}.`;
  if (!largest) throw cannotLaunch(path, `${problem} Declare smaller local arrays.`);
  throw cannotLaunch([...path, 'args', largest.name], `${problem} Ask for less in ${largest.name}.`);
}

/** Stops a launch that cannot work, with the limit it breaks. Some drivers would abort instead. */
export function checkLaunch(step: LaunchStep, kernel: KernelInfo, device: DeviceTraits): void {
  for (const key of ['local', 'offset'] as const) {
    const list = step[key];
    if (list && list.length !== step.global.length) {
      const message = `The global size (${sizes(step.global)}) and "${key}" (${sizes(list)}) have different numbers of dimensions. Give them the same.`;
      throw new Refusal(message, { padPath: [...step.path, key] });
    }
  }
  checkGroup(step, kernel, device);
  checkLocalMemory(step, kernel, device);
}

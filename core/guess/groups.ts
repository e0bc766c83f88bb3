import { elementCount } from '../types/cl-type';
import type { Problem } from './problem';

const defaultGroups = [[64], [16, 16], [4, 4, 4]];
/** A large local array says little about a kernel that adapts to its group. */
const maxFlexibleItems = 256;
const maxFixedItems = 1024;

/** The largest power of two, up to `size`, that divides `items`. */
export function dividing(items: number, size: number): number {
  if (items % size === 0) return size;
  let divisor = 1;
  while (divisor * 2 <= size && items % (divisor * 2) === 0) divisor *= 2;
  return divisor;
}

export function canLaunch({ kernel, device, known }: Problem, local: number[]): boolean {
  const fits = (size: number, axis: number) =>
    Number.isInteger(size) && size <= (device.maxItemSizes[axis] ?? 1) && (known.global?.[axis] ?? size) % size === 0;
  return local.every(fits) && elementCount(local) <= Math.min(kernel.maxGroupSize, maxFixedItems);
}

/** Whether groups along an axis differ. If not, a second group would only repeat the first, and race with it. */
export const hasManyGroups = ({ survey }: Problem, axis: number): boolean =>
  ['group_id', 'global_id'].some((id) => survey.positions[axis]?.has(id));

export const isGroupFree = ({ known, kernel }: Problem): boolean => !known.local && !kernel.requiredGroupSize;

/** Undefined when any group will do. */
export function preferredGroup({ kernel, known, device, survey, dimensions }: Problem): number[] | undefined {
  const settled = known.local ?? kernel.requiredGroupSize;
  if (settled) return Array.from({ length: dimensions }, (_, axis) => settled[axis] ?? 1);
  if (!survey.usesGroups && !kernel.args.some((arg) => arg.kind === 'local')) return undefined;
  const isHinted = (axis: number) => Number.isFinite(survey.groupHints[axis]);
  const isSplit = (axis: number) => ['local_id', 'global_id'].some((id) => survey.positions[axis]?.has(id));
  const local = (defaultGroups[dimensions - 1] ?? []).map((size, axis) => {
    const wanted = isHinted(axis) ? (survey.groupHints[axis] ?? size) : isSplit(axis) ? size : 1;
    return Math.min(wanted, device.maxItemSizes[axis] ?? 1);
  });
  const limit = Math.min(kernel.maxGroupSize, survey.asksGroupSize ? maxFlexibleItems : maxFixedItems);
  while (elementCount(local) > Math.max(1, limit)) {
    const loose = local.findLastIndex((size, axis) => size > 1 && !isHinted(axis));
    const axis = loose >= 0 ? loose : local.lastIndexOf(Math.max(...local));
    local[axis] = Math.floor((local[axis] ?? 2) / 2);
  }
  // A kernel written for one tile size keeps it, and the plan then offers to round the global size up.
  const isFixed = (axis: number) => isHinted(axis) && !survey.asksGroupSize;
  return local.map((size, axis) => (isFixed(axis) ? size : dividing(known.global?.[axis] ?? size, size)));
}

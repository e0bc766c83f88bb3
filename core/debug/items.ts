// Work-items by their global ids, which always have three parts here.
import { formatCount } from '../format';
import { Refusal } from '../outcome';
import type { DebugLaunch, DebugStep } from './result';

const axes = [0, 1, 2];

/** Such as `37` or `(3, 4)`. */
export const itemText = (item: readonly number[], rank: number) =>
  rank === 1 ? String(item[0]) : `(${item.slice(0, rank).join(', ')})`;

export const isSameItem = (a: readonly number[], b: readonly number[]) => axes.every((at) => a[at] === b[at]);

export const nearestItem = (item: readonly number[], { global, offset }: DebugLaunch) =>
  offset.map((first, at) => Math.max(first, Math.min(item[at] ?? first, first + (global[at] ?? 1) - 1)));

/** Reads ids such as `3,4`. */
export function parseItem(text: string): number[] {
  const parts = text.replace(/^\s*[([]|[)\]]\s*$/g, '').split(',');
  if (parts.length <= 3 && parts.every((part) => /^\s*\d{1,15}\s*$/.test(part))) return parts.map(Number);
  throw new Refusal(`A work-item is one to three global ids with commas between, such as 3,4, not "${text}".`);
}

/** Fills in the ids that were left out, and refuses an item that the launch does not have. */
export function itemIn(launch: DebugLaunch, asked: readonly number[]): number[] {
  const item = launch.offset.map((first, at) => asked[at] ?? first);
  if (isSameItem(item, nearestItem(item, launch))) return item;
  const { kernel, rank, offset, global } = launch;
  const last = itemText(nearestItem([Infinity, Infinity, Infinity], launch), rank);
  throw new Refusal(
    `${kernel} has no work-item ${itemText(item, Math.max(rank, asked.length))}. Its launch of ${global.slice(0, rank).map(formatCount).join(' × ')} goes from ${itemText(offset, rank)} to ${last}.`,
  );
}

const linear = (ids: number[], sizes: number[]) => ids.reduceRight((sum, id, at) => sum * (sizes[at] ?? 1) + id, 0);

function idsAt(index: number, sizes: number[]): number[] {
  const [width = 1, height = 1] = sizes;
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

/** The item at an index into the whole launch, where x counts fastest. */
export const itemAt = (index: number, { global, offset }: DebugLaunch) =>
  idsAt(index, global).map((id, at) => id + (offset[at] ?? 0));

export function groupOf(item: readonly number[], { global, local, offset }: DebugLaunch) {
  const from = axes.map((at) => (item[at] ?? 0) - (offset[at] ?? 0));
  const groupId = from.map((id, at) => Math.floor(id / (local[at] ?? 1)));
  const localId = from.map((id, at) => id % (local[at] ?? 1));
  const counts = global.map((extent, at) => Math.ceil(extent / (local[at] ?? 1)));
  return { groupId, localId, group: linear(groupId, counts), place: linear(localId, local) };
}

/** The item at a place in another's group. Missing in a smaller group at the launch's edge. */
export function groupMate(item: readonly number[], place: number, launch: DebugLaunch): number[] | undefined {
  const { localId } = groupOf(item, launch);
  const mate = idsAt(place, launch.local).map((id, at) => (item[at] ?? 0) - (localId[at] ?? 0) + id);
  return isSameItem(mate, nearestItem(mate, launch)) ? mate : undefined;
}

/** A step by its kernel, with what tells it from others of the same kernel. */
export function stepName(steps: DebugStep[], step: DebugStep): string {
  const alike = steps.filter(({ kernel }) => kernel === step.kernel);
  return alike.length > 1
    ? `${step.kernel} (${step.id ?? `${alike.indexOf(step) + 1} of ${alike.length}`})`
    : step.kernel;
}

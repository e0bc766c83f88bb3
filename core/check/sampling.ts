// How much of a run the emulator can get through in seconds.
import { formatCount, plural } from '../format';
import { type Command, launchesOf, type LaunchStep, type Plan, type PlannedBuffer, touchesOf } from '../plan/plan';
import { elementCount } from '../types/cl-type';

export type Launch = Command & LaunchStep;

/** The race detector keeps 48 bytes for each byte of a buffer. */
export const raceShadowFactor = 48;

/** Past this, setting up the race detector takes longer than a sample does. */
export const sampledRaceBytes = 2 ** 24;

export const bytesOf = (buffers: readonly PlannedBuffer[]) =>
  buffers.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);

/** About two seconds on two cores, in executed instructions. */
const affordableCost = 4e6;
const costPerWorkItem = 30;
const costPerLaunch = 3000;
/** The race detector clears its records of every buffer after each launch. */
const costPerBufferByte = 0.05;

const usualGroupSize = 64;

/** Left to itself the emulator makes groups of one, in which no barrier can be missing. */
export function groupSizeOf({ global, local }: LaunchStep, largest = usualGroupSize): number[] {
  let room = Math.min(largest, usualGroupSize);
  return (
    local ??
    global.map((extent, axis) => {
      let size = Math.min(extent, axis === 0 && global.length > 1 ? Math.floor(Math.sqrt(room)) : room);
      while (extent % size !== 0) size--;
      room = Math.floor(room / size);
      return size;
    })
  );
}

/** Along each axis. */
export function groupCountsOf(step: LaunchStep): number[] {
  const local = groupSizeOf(step);
  return step.global.map((extent, axis) => Math.ceil(extent / (local[axis] ?? 1)));
}

export const groupCountOf = (step: LaunchStep) => elementCount(groupCountsOf(step));

/** A sample is a launch's first group and its last. */
export const sampledGroupsOf = (step: LaunchStep) => Math.min(2, groupCountOf(step));

/** Buffers with no `init`, each with the launch that may read it before any command has written it. */
export function firstReadsOfZeros({ buffers, commands }: Plan): Map<string, Launch> {
  const untouched = new Set(buffers.flatMap(({ name, hasInit, image }) => (hasInit || image ? [] : name)));
  const readers = new Map<string, Launch>();
  for (const command of commands) {
    const touches = touchesOf(command).filter(
      ({ buffer, reads, writes }) => untouched.has(buffer) && (reads || writes),
    );
    for (const { buffer, reads } of touches) {
      if (reads && command.kind === 'launch') readers.set(buffer, command);
      untouched.delete(buffer);
    }
  }
  return readers;
}

/** Goes by instructions and not by time, so that a pad gets the same check on any machine. */
export function isAffordable(
  plan: Plan,
  sampledInstructions: ReadonlyMap<Launch, number>,
  most = affordableCost,
): boolean {
  const launches = launchesOf(plan);
  if (
    launches.every((launch) => sampledInstructions.has(launch) && groupCountOf(launch) <= 2) &&
    bytesOf(plan.buffers) <= sampledRaceBytes
  )
    return true;
  const perItem = new Map<string, number>();
  for (const [launch, count] of sampledInstructions) {
    const items = sampledGroupsOf(launch) * elementCount(groupSizeOf(launch));
    perItem.set(String(launch.path), Math.max(count / items, perItem.get(String(launch.path)) ?? 0));
  }
  const overhead = costPerLaunch + costPerBufferByte * bytesOf(plan.buffers);
  const costOf = ({ global, path }: Launch) =>
    overhead + elementCount(global) * (costPerWorkItem + (perItem.get(String(path)) ?? 0));
  return launches.reduce((sum, launch) => sum + costOf(launch), 0) <= most;
}

export interface Coverage {
  checkedGroups: number;
  checkedLaunches: number;
  /** The kernel that was still running when time ran out. */
  unfinished?: string;
  /** It had already ended once, with only bounds and barriers watched. */
  sawBounds?: boolean;
}

export function describeCoverage(plan: Plan, { checkedGroups, checkedLaunches, unfinished, sawBounds }: Coverage) {
  const launches = launchesOf(plan);
  const totalGroups = launches.reduce((sum, launch) => sum + groupCountOf(launch), 0);
  const partial = checkedGroups < totalGroups || unfinished !== undefined;
  const groups = plural(totalGroups, 'work-group');
  const turns =
    launches.length > 1
      ? `, in ${formatCount(checkedLaunches)} of ${plural(launches.length, 'launch', 'launches')}`
      : '';
  const sentences = [
    `Partial check: ${formatCount(checkedGroups)} of ${groups}${turns}.`,
    unfinished &&
      (sawBounds
        ? `Time ran out in ${unfinished} during the search for races and uninitialised values.`
        : `${unfinished} was still running when time ran out: it does much work in one group, or never ends.`),
    plan.buffers.some(({ expect }) => expect) && '"expect" was skipped.',
  ];
  const coverage = partial ? sentences.filter(Boolean).join(' ') : `Full check: ${groups}, none skipped.`;
  return { partial, coverage, checkedGroups, totalGroups };
}

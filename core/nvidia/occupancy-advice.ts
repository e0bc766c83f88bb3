import { formatBytes, formatCount, plural } from '../format';
import { type Architecture, maxGroupSize, maxRegisters, warpSize } from './architectures';
import {
  formatOccupancy,
  type GroupDemand,
  groupLimits,
  type Limiter,
  type Occupancy,
  occupancyOn,
  occupancyPercent,
} from './occupancy';

/** ptxas raises a smaller cap to this. */
const minRegisterCap = 24;

const limiterWords: Record<Limiter, string> = {
  groups: 'group slots',
  localMemory: 'local memory',
  registers: 'registers',
  warps: 'warp slots',
};

const ordinals = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth'];

const steps = (first: number, last: number, step: number) =>
  Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);

export const describeLimiters = ({ limiters }: Occupancy) => limiters.map((name) => limiterWords[name]).join(' and ');

/** The group sizes, in whole warps, that keep the most warps active. */
export function bestGroupSizes(architecture: Architecture, demand: GroupDemand): number[] {
  const sizes = steps(warpSize, maxGroupSize, warpSize);
  const warps = sizes.map((groupSize) => occupancyOn(architecture, { ...demand, groupSize }).activeWarps);
  const most = Math.max(...warps);
  return most === 0 ? [] : sizes.filter((_, index) => warps[index] === most);
}

/** The nearest demand on registers and local memory that fits one more group. */
function leaner(architecture: Architecture, demand: GroupDemand, groups: number): GroupDemand | undefined {
  const fits = (limiter: Limiter, change: Partial<GroupDemand>) =>
    groupLimits(architecture, { ...demand, ...change })[limiter] > groups;
  if (!fits('groups', {}) || !fits('warps', {})) return undefined;
  const { localGranuleBytes, maxGroupLocalBytes } = architecture;
  const registers = [...steps(minRegisterCap, Math.min(demand.registers, maxRegisters), 1), demand.registers].findLast(
    (registers) => fits('registers', { registers }),
  );
  const localBytes = [
    ...steps(0, Math.min(demand.localBytes, maxGroupLocalBytes), localGranuleBytes),
    demand.localBytes,
  ].findLast((localBytes) => fits('localMemory', { localBytes }));
  return registers === undefined || localBytes === undefined ? undefined : { ...demand, registers, localBytes };
}

/** What would raise occupancy, in words. */
export function nextSteps(architecture: Architecture, demand: GroupDemand, canResize = true): string[] {
  const now = occupancyOn(architecture, demand);
  if (now.activeWarps === now.maxWarps) return ['Every warp slot is in use.'];
  const gain = (next: Occupancy) => `${formatOccupancy(now)} to ${formatOccupancy(next)}`;
  const advice: string[] = [];

  const lean = leaner(architecture, demand, now.activeGroups);
  if (lean) {
    const next = occupancyOn(architecture, lean);
    const registers = demand.registers - lean.registers;
    const localBytes = demand.localBytes - lean.localBytes;
    const savings = [
      registers > 0 && plural(registers, 'fewer register'),
      localBytes > 0 && `${formatBytes(localBytes)} less local memory`,
    ].filter(Boolean);
    const verb = savings.length > 1 || registers > 1 ? 'fit' : 'fits';
    const ordinal = next.activeGroups === now.activeGroups + 1 && ordinals[now.activeGroups];
    const groups = ordinal ? `a ${ordinal} group` : `${next.activeGroups} groups instead of ${now.activeGroups}`;
    advice.push(`${savings.join(' and ')} ${verb} ${groups}: ${gain(next)}.`);
  }

  const distance = (size: number) => Math.abs(Math.log(size / demand.groupSize));
  const [groupSize] = bestGroupSizes(architecture, demand).sort((a, b) => distance(a) - distance(b));
  const resized = groupSize === undefined ? now : occupancyOn(architecture, { ...demand, groupSize });
  if (resized.activeWarps > now.activeWarps && (canResize || advice.length === 0))
    advice.push(`Groups of ${groupSize} fit ${plural(resized.activeWarps, 'warp')}: ${gain(resized)}.`);
  return advice.length > 0 ? advice : ['No one change fits more warps: use less local memory with larger groups.'];
}

/** Whether a launch has enough groups for the whole GPU. The count of compute units is unknown offline. */
export function describeFill(groups: number, { activeGroups }: Occupancy, computeUnits?: number): string {
  const launch = plural(groups, 'group');
  if (activeGroups === 0) return 'No: a group of this size cannot launch.';
  if (computeUnits === undefined)
    return groups < activeGroups
      ? `No: ${launch} cannot fill even one compute unit.`
      : `${launch}: enough for ${plural(Math.floor(groups / activeGroups), 'compute unit')}.`;
  const capacity = activeGroups * computeUnits;
  if (groups < computeUnits)
    return `No: with ${launch}, ${computeUnits - groups} of ${computeUnits} compute units idle.`;
  if (groups < capacity) return `Partly: ${launch}, where ${formatCount(capacity)} would fit at once.`;
  const waves = groups / capacity;
  return `Yes: ${launch} make ${waves < 10 ? Number(waves.toFixed(1)) : formatCount(Math.round(waves))} waves of ${formatCount(capacity)}.`;
}

/** Occupancy in percent as one demand varies and the others stay. It passes through the current value. */
export function occupancyCurve(
  architecture: Architecture,
  demand: GroupDemand,
  varied: keyof GroupDemand,
): { values: number[]; percents: number[] } {
  const localRange = Math.min(architecture.maxGroupLocalBytes, Math.max(48 * 1024, 2 * demand.localBytes));
  const samples = {
    groupSize: () => steps(warpSize, maxGroupSize, warpSize),
    registers: () => steps(1, maxRegisters, 1),
    localBytes: () => steps(0, localRange, architecture.localGranuleBytes),
  }[varied]();
  const values = [...new Set([...samples, demand[varied]])].sort((a, b) => a - b);
  const percentAt = (value: number) => occupancyPercent(occupancyOn(architecture, { ...demand, [varied]: value }));
  return { values, percents: values.map(percentAt) };
}

/** For each occupancy that a register cap can give, the largest cap that gives it. */
export function sweepCaps(architecture: Architecture, demand: GroupDemand): number[] {
  const warpsAt = (registers: number) => occupancyOn(architecture, { ...demand, registers }).activeWarps;
  return steps(minRegisterCap, maxRegisters, 1).filter((cap) => warpsAt(cap) > warpsAt(cap + 1));
}

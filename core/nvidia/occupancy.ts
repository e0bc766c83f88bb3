import { roundUp } from '../numbers';
import {
  type Architecture,
  findArchitecture,
  maxGroupSize,
  maxRegisters,
  registersPerUnit,
  warpSize,
} from './architectures';

const limiterNames = ['groups', 'localMemory', 'registers', 'warps'] as const;
export type Limiter = (typeof limiterNames)[number];

/** What one work-group asks of a compute unit. */
export interface GroupDemand {
  /** For each work-item. */
  registers: number;
  /** Static and dynamic together. */
  localBytes: number;
  groupSize: number;
}

/** What one compute unit can hold at once, in theory. No active group means that the launch would be refused. */
export interface Occupancy {
  activeGroups: number;
  activeWarps: number;
  maxWarps: number;
  limiters: Limiter[];
}

const registerGranule = 8;

const warpsIn = (groupSize: number) => Math.ceil(groupSize / warpSize);
const registersPerWarp = (registers: number) => roundUp(registers, registerGranule) * warpSize;

function largestGroupOn(architecture: Architecture, registers: number): number {
  if (registers > maxRegisters) return 0;
  // A launch is checked as if its warps were spread over four schedulers, even on sm_60, which has two.
  const warps = Math.floor(architecture.maxGroupRegisters / 4 / registersPerWarp(registers)) * 4;
  return Math.min(maxGroupSize, warps * warpSize);
}

/** How many groups each resource would allow if it were the only limit. */
export function groupLimits(architecture: Architecture, demand: GroupDemand): Record<Limiter, number> {
  const { registers, localBytes, groupSize } = demand;
  const { schedulers } = architecture;
  const warps = warpsIn(groupSize);
  const warpsByRegisters = Math.floor(registersPerUnit / schedulers / registersPerWarp(registers)) * schedulers;
  const allocatedBytes = roundUp(localBytes + architecture.reservedLocalBytes, architecture.localGranuleBytes);
  const registersFit = Math.min(groupSize, maxGroupSize) <= largestGroupOn(architecture, registers);
  return {
    groups: architecture.maxGroups,
    localMemory:
      localBytes > architecture.maxGroupLocalBytes ? 0 : Math.floor(architecture.localBytes / allocatedBytes),
    registers: registersFit ? Math.floor(warpsByRegisters / warps) : 0,
    warps: groupSize > maxGroupSize ? 0 : Math.floor(architecture.maxWarps / warps),
  };
}

export function occupancyOn(architecture: Architecture, demand: GroupDemand): Occupancy {
  const limits = groupLimits(architecture, demand);
  const activeGroups = Math.min(...Object.values(limits));
  return {
    activeGroups,
    activeWarps: activeGroups * warpsIn(demand.groupSize),
    maxWarps: architecture.maxWarps,
    limiters: limiterNames.filter((name) => limits[name] === activeGroups),
  };
}

/** Undefined for an unknown architecture. */
export function occupancy(input: GroupDemand & { arch: string }): Occupancy | undefined {
  const architecture = findArchitecture(input.arch);
  return architecture && occupancyOn(architecture, input);
}

/** The largest work-group that can launch. NVIDIA's driver does not say: it reports 256 for every kernel. */
export function largestGroup(arch: string, registers: number): number | undefined {
  const architecture = findArchitecture(arch);
  return architecture && largestGroupOn(architecture, registers);
}

export const occupancyPercent = ({ activeWarps, maxWarps }: Occupancy) => (100 * activeWarps) / maxWarps;

export const wholePercent = (percent: number) => `${Math.round(percent)}%`;

export const formatOccupancy = (result: Occupancy) => wholePercent(occupancyPercent(result));

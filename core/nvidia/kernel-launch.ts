import type { Json } from '../outcome';
import type { FormArg, LaunchForm } from '../plan/form';
import { elementCount } from '../types/cl-type';
import type { KernelInfo, KernelResources } from '../types/signature';
import { type Architecture, findArchitecture } from './architectures';
import { type GroupDemand, type Occupancy, occupancyOn } from './occupancy';

/** What occupancy needs to know about how a kernel is launched. */
export interface KernelLaunch {
  groupSize: number;
  /** The driver does not say which size it picks, so that case is `assumed`. */
  groupSizeFrom: 'required' | 'launch' | 'assumed';
  /** Of the kernel's `local` arguments. */
  dynamicLocalBytes: number;
  groups?: number;
}

/** NVIDIA's driver picks no larger group than this. */
const assumedGroupSize = 256;

const product = (sizes: Json | undefined) => (Array.isArray(sizes) ? elementCount(sizes.map(Number)) : undefined);

function localBytesOf({ arg, field: { resolved } }: FormArg): number {
  if (arg.kind !== 'local' || typeof resolved !== 'object' || resolved === null || Array.isArray(resolved)) return 0;
  return Number(resolved.bytes ?? Number(resolved.count ?? 0) * (arg.element?.sizeBytes ?? 1));
}

export const launchedKernels = (form?: LaunchForm) =>
  form?.steps.flatMap((step) => (step.kind === 'launch' ? [step.kernel] : [])) ?? [];

export function launchOf(kernel: KernelInfo, form?: LaunchForm): KernelLaunch {
  const step = form?.steps.filter((step) => step.kind === 'launch').find((step) => step.kernel === kernel.name);
  const required = product(kernel.requiredGroupSize);
  const chosen = product(step?.local.resolved);
  const items = product(step?.global.resolved);
  const groupSize = required ?? chosen ?? Math.min(assumedGroupSize, items ?? Infinity);
  return {
    groupSize,
    groupSizeFrom: required ? 'required' : chosen ? 'launch' : 'assumed',
    dynamicLocalBytes: step?.args.reduce((sum, arg) => sum + localBytesOf(arg), 0) ?? 0,
    groups: items && Math.ceil(items / groupSize),
  };
}

export const demandOf = ({ registers, localBytes }: KernelResources, launch: KernelLaunch): GroupDemand => ({
  registers,
  localBytes: localBytes + launch.dynamicLocalBytes,
  groupSize: launch.groupSize,
});

export interface KernelOccupancy {
  architecture: Architecture;
  launch: KernelLaunch;
  demand: GroupDemand;
  result: Occupancy;
}

/** Undefined for an unknown architecture, and for a kernel without a report from ptxas. */
export function occupancyOfKernel(arch: string, kernel: KernelInfo, form?: LaunchForm): KernelOccupancy | undefined {
  const architecture = findArchitecture(arch);
  if (!architecture || !kernel.resources) return undefined;
  const launch = launchOf(kernel, form);
  const demand = demandOf(kernel.resources, launch);
  return { architecture, launch, demand, result: occupancyOn(architecture, demand) };
}

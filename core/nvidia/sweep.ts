import { formatBytes } from '../format';
import type { Timing } from '../measure/statistics';
import type { Outcome } from '../outcome';
import type { KernelResources } from '../types/signature';

/** What one register cap gave. */
export type RegisterPoint = Outcome & {
  /** Missing for the pad's own setting. */
  cap?: number;
  /** What the compiler made of the cap, which it may undershoot or ignore. */
  resources?: KernelResources;
  occupancyPercent?: number;
  /** Of the whole launch, since a cap applies to every kernel. Missing offline, and when the run failed. */
  timing?: Timing;
};

export interface RegisterSweep {
  kernel: string;
  arch: string;
  points: RegisterPoint[];
}

/** Two builds of one text can differ by nearly this much, so a cap must win by more. */
const worthwhileGain = 0.02;

export const spillBytes = (resources: KernelResources) => resources.spillStoreBytes + resources.spillLoadBytes;

export const formatSpills = (bytes: number) => (bytes > 0 ? formatBytes(bytes) : 'none');

const isClearlyFaster = (timing: Timing, other: Timing) =>
  timing.medianNs < other.medianNs * (1 - worthwhileGain) && timing.intervalNs[1] < other.intervalNs[0];

/** The first timed point that no other clearly beats: the pad's own setting if it can, and else the lowest such cap. */
export function fastestPoint(points: readonly RegisterPoint[]): RegisterPoint | undefined {
  const timings = points.flatMap(({ timing }) => timing ?? []);
  return points.find(({ timing }) => timing && !timings.some((other) => isClearlyFaster(other, timing)));
}

import { formatBytes } from '../format';
import type { Failure } from '../outcome';
import type { KernelResources } from '../types/signature';

/** What one register cap gave. */
export interface SweepPoint {
  /** Missing for the pad's own setting. */
  cap?: number;
  /** What the compiler made of the cap, which it may undershoot or ignore. */
  resources?: KernelResources;
  /** The kernel's median time. Missing offline, and when the run failed. */
  durationNs?: number;
  failure?: Failure;
}

/** A cap must win by more than runs differ anyway. */
const worthwhileGain = 0.02;

export const spillBytes = (resources: KernelResources) => resources.spillStoreBytes + resources.spillLoadBytes;

export const formatSpills = (bytes: number) => (bytes > 0 ? formatBytes(bytes) : 'none');

/** The fastest point that ran correctly. The earliest wins a near tie: the pad's own setting, then the lowest cap. */
export function fastestPoint(points: readonly SweepPoint[]): SweepPoint | undefined {
  const times = points.map(({ durationNs, failure }) => (failure ? Infinity : (durationNs ?? Infinity)));
  const best = Math.min(...times);
  return best === Infinity ? undefined : points[times.findIndex((time) => time * (1 - worthwhileGain) <= best)];
}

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

/** The fastest point that ran correctly. The earliest, which is the pad's own setting, wins a near tie. */
export function fastestPoint(points: readonly SweepPoint[]): SweepPoint | undefined {
  const times = points.map(({ durationNs, failure }) => (failure ? Infinity : (durationNs ?? Infinity)));
  const best = Math.min(...times);
  if (best === Infinity) return undefined;
  return (times[0] ?? Infinity) * (1 - worthwhileGain) <= best ? points[0] : points[times.indexOf(best)];
}

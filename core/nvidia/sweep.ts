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

type TimedPoint = RegisterPoint & { timing: Timing };

/**
 * The first timed point that no other clearly beats: the pad's own setting if it can, and else the lowest such cap.
 * Caps that gave equal resources count as one, and how far their times differ shows how far times drift.
 */
export function fastestPoint(points: readonly RegisterPoint[]): RegisterPoint | undefined {
  const timed = points.filter((point): point is TimedPoint => point.timing !== undefined);
  const firstLike = ({ resources }: TimedPoint) =>
    timed.find((other) => JSON.stringify(other.resources) === JSON.stringify(resources));
  const distinct = timed.filter((point) => firstLike(point) === point);
  const drifts = timed.map((point) =>
    Math.abs(point.timing.medianNs / (firstLike(point) ?? point).timing.medianNs - 1),
  );
  const gain = Math.max(worthwhileGain, ...drifts);
  const beats = ({ timing: one }: TimedPoint, { timing: other }: TimedPoint) =>
    one.medianNs < other.medianNs * (1 - gain) && one.intervalNs[1] < other.intervalNs[0];
  return distinct.find((point) => !distinct.some((other) => beats(other, point)));
}

import { formatRate } from '../format';
import { formatPercent } from './statistics';

/** The most that a device was seen to do. */
export interface Peaks {
  bytesPerSecond: number;
  flopsPerSecond: { single: number; double?: number };
  /** An ISO date and time. */
  measuredAt: string;
}

/** An amount of work in one run: declared in the pad, counted on the device, or else estimated from the source. */
export interface Amount {
  amount: number;
  estimated: boolean;
  counted?: boolean;
}

export interface Work {
  bytes?: Amount;
  flops?: Amount;
  /** Only for a step that was counted and has no floating-point operations. */
  integerOps?: Amount;
  precision: keyof Peaks['flopsPerSecond'];
}

/** Where a kernel stands under a device's peaks. */
export interface Placement {
  bound: 'memory' | 'arithmetic';
  /** Of that peak. It passes 1 when a cache served the data. */
  share: number;
  /** Operations per byte, when both are known. */
  intensity?: number;
  /** The time that the work would take at the peak. */
  floorNs: number;
  estimated: boolean;
}

export const perSecond = (work: Amount | undefined, durationNs: number) =>
  work && durationNs > 0 ? (work.amount / durationNs) * 1e9 : undefined;

/** Such as `2.73 TB/s`, and `~2.73 TB/s` for an estimate. */
export function rateText(work: Amount | undefined, durationNs: number, unit: 'B' | 'FLOP'): string {
  const rate = perSecond(work, durationNs);
  return rate ? `${work?.estimated ? '~' : ''}${formatRate(rate, unit)}` : '';
}

/** What places a step along the roofline. Integer operations are held to the single-precision peak. */
const operationsOf = ({ flops, integerOps }: Work) => integerOps ?? flops;

export const arithmeticPeak = ({ flopsPerSecond }: Peaks, { precision, integerOps }: Work) =>
  (integerOps ? undefined : flopsPerSecond[precision]) ?? flopsPerSecond.single;

export function placeUnder(peaks: Peaks, work: Work, durationNs: number): Placement | undefined {
  const [bytes, flops] = [work.bytes, operationsOf(work)];
  const memoryNs = ((bytes?.amount ?? 0) / peaks.bytesPerSecond) * 1e9;
  const arithmeticNs = ((flops?.amount ?? 0) / arithmeticPeak(peaks, work)) * 1e9;
  const floorNs = Math.max(memoryNs, arithmeticNs);
  if (floorNs === 0 || durationNs === 0) return undefined;
  return {
    bound: memoryNs >= arithmeticNs ? 'memory' : 'arithmetic',
    share: floorNs / durationNs,
    intensity: bytes?.amount && flops?.amount ? flops.amount / bytes.amount : undefined,
    floorNs,
    estimated: !!(bytes?.estimated || flops?.estimated),
  };
}

export function placementText({ bound, share, estimated }: Placement, work: Work): string {
  const [bytes, flops] = [work.bytes, operationsOf(work)];
  const peak = bound === 'memory' ? 'memory bandwidth' : `${work.integerOps ? 'integer ' : ''}arithmetic`;
  const standing = `${estimated ? 'an estimated ' : ''}${formatPercent(share)} of the peak`;
  const excess =
    bound === 'memory'
      ? 'A cache served the data: time it with a cold cache, or at a larger size.'
      : `The compiler removed some of the operations${flops?.counted ? '' : ', or "flops" counts too many'}.`;
  const room =
    share > 0.9
      ? 'Little is left to gain.'
      : `It could be at most ${(1 / share).toFixed(share > 0.1 ? 1 : 0)}× faster.`;
  const unknown = !flops ? 'flops' : !bytes ? 'bytes' : undefined;
  const lead = unknown ? `Against ${peak} alone, as the step has no "${unknown}"` : `Bound by ${peak}`;
  return `${lead}: ${standing}. ${share > 1.05 ? excess : room}`;
}

/** Columns to plot: operations per byte, the most that the device can do at each, and the kernel's one point. */
export function roofOver(peaks: Peaks, work: Work, durationNs: number): [number[], number[], (number | null)[]] {
  const peak = arithmeticPeak(peaks, work);
  const ridge = peak / peaks.bytesPerSecond;
  const intensity = placeUnder(peaks, work, durationNs)?.intensity;
  const marks = [ridge, intensity ?? ridge].sort((a, b) => a - b);
  const intensities = [...new Set([Math.min(...marks) / 10, ...marks, Math.max(...marks) * 10])];
  return [
    intensities,
    intensities.map((each) => Math.min(peak, each * peaks.bytesPerSecond)),
    intensities.map((each) => (each === intensity ? (perSecond(operationsOf(work), durationNs) ?? null) : null)),
  ];
}

// A rate is work over time. Where the compiler has removed the work, the quotient is no rate of the device's.
import type { DeviceInfo } from '../device/device';
import { deviceTypeOf } from '../device/traits';
import { type LaunchStep, touchesOf } from '../plan/plan';
import type { Note } from '../run/report';
import type { Bench, BenchReport, BenchStep } from './report';
import type { Peaks } from './roofline';

/** Rates that a device cannot reach. */
export interface RateLimits {
  bytesPerSecond: number;
  flopsPerSecond: number;
}

/** The most that any compute unit does in one cycle, from its fastest cache, and a clock that allows for boost. */
const fastest = {
  cpu: { flops: 64, bytes: 192, megahertz: 4000 },
  other: { flops: 1024, bytes: 512, megahertz: 2000 },
};

/** Peaks that were measured on a busy machine are too low by up to this factor. */
const peakRoom = 2;

export function rateLimitsOf(info: DeviceInfo): RateLimits {
  const { flops, bytes, megahertz } = fastest[deviceTypeOf(info) === 'CPU' ? 'cpu' : 'other'];
  const hertz = 1e6 * Math.max(megahertz, 1.25 * (Number(info.CL_DEVICE_MAX_CLOCK_FREQUENCY) || 0));
  const cycles = hertz * (Number(info.CL_DEVICE_MAX_COMPUTE_UNITS) || Infinity);
  return { flopsPerSecond: flops * cycles, bytesPerSecond: bytes * cycles };
}

/** A cache can beat the measured bandwidth, so only the arithmetic peak is a limit. */
const limitsUnder = (peaks: Peaks): RateLimits => ({
  bytesPerSecond: Infinity,
  flopsPerSecond: peakRoom * peaks.flopsPerSecond.single,
});

export const isBeyond = (
  limits: RateLimits,
  { bytes = 0, flops = 0 }: Pick<LaunchStep, 'bytes' | 'flops'>,
  ns: number,
) => bytes * 1e9 > limits.bytesPerSecond * ns || flops * 1e9 > limits.flopsPerSecond * ns;

/** A compiler removes all the work of a kernel that stores nothing. */
export const storesNothing = (launch: LaunchStep) => !touchesOf(launch).some(({ writes }) => writes);

export const removedWorkNote = (kernel: string): Note => ({
  kind: 'work-removed',
  kernel,
  message: `${kernel} has no rates, because the device cannot have done its work in that time. The compiler removes whatever no stored result depends on. Store the results, or correct the step's "bytes" and "flops".`,
});

export function withinLimits(bench: Bench, limits: RateLimits): Bench {
  const limited = ({ bytes, flops, integerOps, ...step }: BenchStep): BenchStep =>
    isBeyond(limits, { bytes: bytes?.amount, flops: flops?.amount }, step.medianNs)
      ? { ...step, isWorkRemoved: true }
      : { ...step, bytes, flops, integerOps };
  return { ...bench, steps: bench.steps.map(limited) };
}

/** For each kernel of a bench that has no rates. */
const removedWorkNotes = ({ steps }: Bench): Note[] =>
  [...new Set(steps.filter(({ isWorkRemoved }) => isWorkRemoved).map(({ kernel }) => kernel))].map(removedWorkNote);

/** Holds a bench to its device's peaks, where they are known. Its notes on removed work replace those of its last run. */
export function underPeaks(report: BenchReport, peaks: Peaks | undefined): BenchReport {
  const { run } = report;
  const bench = report.bench && peaks ? withinLimits(report.bench, limitsUnder(peaks)) : report.bench;
  if (!bench || !run) return report;
  const notes = [...run.notes.filter(({ kind }) => kind !== 'work-removed'), ...removedWorkNotes(bench)];
  return { ...report, bench, run: { ...run, notes } };
}

/** What to say about the times and rates of several benches, each thing once. */
export const timingNotesOf = (benches: readonly (Bench | undefined)[]): string[] => [
  ...new Set(
    benches.flatMap((bench) =>
      bench ? [bench.clockNote ?? [], removedWorkNotes(bench).map(({ message }) => message)].flat() : [],
    ),
  ),
];

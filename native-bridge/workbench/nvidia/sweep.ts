import type { BundledJob } from '../../../core/contract/job';
import type { SweepPoint } from '../../../core/nvidia/sweep';
import type { Report } from '../../../core/run/report';
import type { WorkbenchHost } from '../host';

/** Odd, so that the median is a run. The first run is usually the slow one. */
const runsPerCap = 5;
const patienceMs = 2000;

export function sweepPoint(report: Report, kernel: string): SweepPoint {
  const resources = report.build?.kernels.find(({ name }) => name === kernel)?.resources;
  return {
    resources,
    failure: report.status === 'ok' ? undefined : { status: report.status, message: report.message },
  };
}

/** Runs the job a few times. Each run is checked as any other is, so a cap that gives a wrong result has no time. */
export async function timeCap(host: WorkbenchHost, job: BundledJob, kernel: string): Promise<SweepPoint> {
  const { stopSignal } = host;
  const timesNs: number[] = [];
  let point: SweepPoint = {};
  let deadlineMs = Infinity;
  while (timesNs.length < runsPerCap && performance.now() < deadlineMs && !stopSignal.aborted) {
    const report = await host.run({ ...job, tag: undefined });
    point = sweepPoint(report, kernel);
    if (point.failure) return point;
    const launches = report.run?.events.filter(({ kind, name }) => kind === 'kernel' && name === kernel) ?? [];
    if (launches.length === 0)
      return {
        ...point,
        failure: { status: 'invalid-input', message: `The launch does not run ${kernel}. Choose that kernel first.` },
      };
    timesNs.push(launches.reduce((sum, { durationNs }) => sum + durationNs, 0));
    deadlineMs = Math.min(deadlineMs, performance.now() + patienceMs);
  }
  if (stopSignal.aborted) return { failure: stopSignal.reason as SweepPoint['failure'] };
  return { ...point, durationNs: timesNs.sort((a, b) => a - b)[(timesNs.length - 1) >> 1] };
}

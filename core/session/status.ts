import type { CheckReport } from '../check/result';
import { formatDuration, formatRate, plural } from '../format';
import type { BenchReport } from '../measure/report';
import type { Failure } from '../outcome';
import type { Report, RunResult } from '../run/report';
import { launchProblemOf } from './problems';

export interface StatusPart {
  text: string;
  /** Where the figure came from, or the whole of a message. */
  title: string;
  verdict?: 'good' | 'bad';
  /** What to look at for more. */
  subject: 'build' | 'timing' | 'result' | 'check' | 'bench' | 'problem';
}

export const failureTitles: Record<Failure['status'], string> = {
  'invalid-input': 'Cannot run',
  'no-device': 'No device',
  unavailable: 'Unavailable',
  'build-failed': 'Build failed',
  'launch-failed': 'Launch failed',
  'wrong-result': 'Wrong result',
  incomplete: 'Check incomplete',
  findings: 'Bug found',
  crashed: 'Crashed',
  timeout: 'Timed out',
  cancelled: 'Stopped',
};

/** A device that Stop kept from building has not failed to. */
export function buildsSummary(reports: Pick<Report, 'status'>[]): string {
  const tried = reports.filter(({ status }) => status !== 'cancelled');
  const built = tried.filter(({ status }) => status === 'ok');
  const left = reports.length - tried.length;
  if (tried.length === 0) return 'Stopped before any device had built it.';
  return `Builds on ${built.length} of ${plural(tried.length, 'device')}${left ? `; stopped before ${left} more` : ''}.`;
}

/** Only when every timed kernel declares its work: otherwise the rate would be of some work over all the time. */
function rateOf({ events, kernelNs }: RunResult, work: 'flops' | 'bytes'): StatusPart[] {
  const kernels = events.filter(({ kind, timed }) => kind === 'kernel' && timed !== false);
  if (kernelNs <= 0 || kernels.some((event) => event[work] === undefined)) return [];
  const total = kernels.reduce((sum, event) => sum + (event[work] ?? 0), 0);
  const text = formatRate((total / kernelNs) * 1e9, work === 'flops' ? 'FLOP' : 'B');
  return [{ text, title: `Calculated from the pad's ${work} and the measured time`, subject: 'timing' }];
}

function runParts(run: RunResult): StatusPart[] {
  const compared = Object.values(run.buffers).flatMap(({ comparison }) => comparison ?? []);
  const matches = compared.length > 0 && compared.every(({ passed }) => passed);
  const values = compared.reduce((sum, comparison) => sum + comparison.compared, 0);
  return [
    {
      text: `ran in ${formatDuration(run.kernelNs)}`,
      title: 'Kernel time of one run, measured by the device',
      subject: 'timing',
    },
    ...rateOf(run, 'flops'),
    ...rateOf(run, 'bytes'),
    ...(matches
      ? [
          {
            text: 'result matches',
            title: `${plural(values, 'value')} as expected`,
            verdict: 'good',
            subject: 'result',
          } as const,
        ]
      : []),
  ];
}

/** What went wrong in a report, or would in a run, with its most telling line. */
export function failureSummary(report: Report) {
  const failure = report.status === 'ok' ? launchProblemOf(report) : report;
  if (!failure) return undefined;
  const { status, message } = failure;
  const firstError =
    status === 'build-failed' ? report.build?.diagnostics.find(({ severity }) => severity === 'error') : undefined;
  const [line = ''] = (firstError ?? failure).message.split('\n');
  return { status, title: failureTitles[status], line, message };
}

/** A report in one line. */
export function statusParts(report: CheckReport & BenchReport): StatusPart[] {
  const { build, run, check, bench } = report;
  const parts: StatusPart[] = [];
  // A binary that has not been loaded has its kernels, and no stages.
  if (build?.succeeded && build.stages.length > 0) {
    const isReused = build.stages.every(({ reused }) => reused);
    const text = isReused ? 'build unchanged' : `built in ${formatDuration(build.durationNs)}`;
    parts.push({
      text,
      title: isReused ? 'Nothing needed compiling again' : 'Measured by the clock',
      subject: 'build',
    });
  }
  if (bench) {
    const { medianNs, samples } = bench.total;
    parts.push({
      text: `median ${formatDuration(medianNs)}`,
      title: `Of ${plural(samples, 'run')}, measured by the device`,
      subject: 'bench',
    });
  }
  // A recorded run has no time of its own, and one run's says less than a median.
  const isTimed = !bench && run?.events.length !== 0;
  if (run) parts.push(...runParts(run).filter(({ subject }) => isTimed || subject !== 'timing'));
  if (check && report.status === 'ok') {
    parts.push({
      text: `${check.partial ? 'partial check' : 'checked'}: no findings`,
      title: check.coverage,
      verdict: 'good',
      subject: 'check',
    });
  }
  const failure = failureSummary(report);
  if (failure) {
    const { status, title, line, message } = failure;
    parts.push({
      text: status === 'no-device' ? line : `${title}: ${line}`,
      title: message,
      verdict: 'bad',
      subject: status === 'wrong-result' ? 'result' : 'problem',
    });
  }
  return parts;
}

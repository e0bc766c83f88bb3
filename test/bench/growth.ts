// For the cases that time one job at a usual size and at ten times that.
import { join } from 'node:path';
import { createLocalService } from '../../native-bridge/local-service';
import type { OpenProjectService } from '../../native-bridge/project/service';
import { type Bench, root } from './bench';
import { usageOf } from './process-tree';

export const growth = 10;

const pollMs = 25;
const slowestPollMs = 250;

/** The figures of one size, by what they time. */
export type Timings = Record<string, number | { ms: number; baseline?: { name: string; value: number } }>;

interface Growing {
  /** The job, with its size in words. */
  describe(scale: number): string;
  time(scale: number): Promise<Timings>;
  /** Does the job once more in processes of its own, whose memory is watched. Watching would disturb a timing. */
  repeat?(scale: number): Promise<unknown>;
}

/** The most that the processes which this one starts hold together. */
async function peakBytesOf(work: () => Promise<unknown>): Promise<number> {
  let peakBytes = 0;
  const look = () => {
    const startMs = performance.now();
    peakBytes = Math.max(peakBytes, usageOf(process.pid, { withRoot: false }).bytes);
    // Reading a window's memory is slow, and must leave the job most of the time.
    timer = setTimeout(look, Math.min(slowestPollMs, Math.max(pollMs, 5 * (performance.now() - startMs))));
  };
  let timer = setTimeout(look, pollMs);
  await work().finally(() => clearTimeout(timer));
  return peakBytes;
}

export async function reportGrowth({ report }: Bench, job: Growing): Promise<void> {
  const [usual, large] = [await job.time(1), await job.time(growth)];
  const target = { atMostTimes: growth };
  for (const what of Object.keys(usual)) {
    const [small, big] = [usual[what], large[what]].map((each) => (typeof each === 'number' ? { ms: each } : each));
    if (small.baseline) report({ what: `${job.describe(1)}: ${what}`, value: small.ms, baseline: small.baseline });
    if (big.baseline) report({ what: `${job.describe(growth)}: ${what}`, value: big.ms, baseline: big.baseline });
    const baseline = { name: 'at a tenth of the size', value: small.ms };
    report({ what: `${job.describe(growth)}: ${what}`, value: big.ms, baseline, target });
  }
  if (!job.repeat || process.platform !== 'linux') return;
  const baseline = { name: 'at a tenth of the size', value: await peakBytesOf(() => job.repeat!(1)) };
  const value = await peakBytesOf(() => job.repeat!(growth));
  report({ what: `${job.describe(growth)}: peak memory`, value, unit: 'bytes', baseline, target });
}

export async function withWorkbench<T>(
  { folder }: Bench,
  work: (workbench: OpenProjectService) => Promise<T>,
): Promise<T> {
  const workbench = createLocalService({ distDir: join(root, 'dist'), dataDir: folder });
  try {
    return await work(workbench);
  } finally {
    await workbench.dispose();
  }
}

/** A failure is often quicker than a result, and must not pass for one. */
export function succeeded<T extends { status: string; message?: string }>(report: T): T & { status: 'ok' } {
  if (report.status !== 'ok') throw new Error(`${report.status}: ${report.message}`);
  return report as T & { status: 'ok' };
}

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

/** Ten lines that no cache has seen, with a function named `name`. */
export const newFunction = (name: string) => `float ${name}(float x, int turns) {
  float sum = ${Math.random().toFixed(9)}f;
  for (int turn = 0; turn < turns; turn++) {
    float step = x * turn + sum;
    if (step > 100.0f) step -= 100.0f;
    sum += step * 0.25f;
  }
  return sum;
}

`;

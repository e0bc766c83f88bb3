import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../bench';
import { usageOf } from '../process-tree';
import { writeSaxpy } from '../saxpy';
import { type BenchWindow, openEmptyWindow, openWindow, pressRun, timeToResult } from '../window';

const SETTLE_MS = 10_000;
const WATCH_MS = 10_000;

async function idleUsage({ pid }: BenchWindow) {
  await sleep(SETTLE_MS);
  const before = usageOf(pid);
  await sleep(WATCH_MS);
  const { bytes, cpuMs } = usageOf(pid);
  return { bytes, cpuPercent: (100 * (cpuMs - before.cpuMs)) / WATCH_MS };
}

async function afterOneRun(bench: Bench) {
  await using window = await openWindow(bench, [writeSaxpy(bench)]);
  await timeToResult(window.page, () => pressRun(window.page));
  return await idleUsage(window);
}

export default async function (bench: Bench) {
  if (process.platform !== 'linux') return;
  const app = await afterOneRun(bench);
  await using window = await openEmptyWindow(bench);
  const empty = await idleUsage(window);
  const name = 'an empty Electron window';
  bench.report({
    what: 'Idle after a run, memory of all processes',
    value: app.bytes,
    unit: 'bytes',
    baseline: { name, value: empty.bytes },
    target: { atMostMore: 600 * 2 ** 20 },
  });
  bench.report({
    what: 'Idle after a run, share of one core',
    value: app.cpuPercent,
    unit: '%',
    baseline: { name, value: empty.cpuPercent },
    target: { atMostMore: 0.5 },
  });
}

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import baseline from '../baselines/tune_pyopencl.py';
import { type Bench, clpad, findPython, writeFile } from '../bench';
import { gemmSizeFor, writeGemm } from '../gemm';
import { openWindow, press, timeToResult } from '../window';

/** The baseline unchanged, and then every time that it measured. */
const runBaseline = `import json, runpy, sys
sys.argv = sys.argv[1:]
print(json.dumps(runpy.run_path(sys.argv[0])["timings"]))`;

/** With empty caches, every configuration is really compiled. Workers read these when they start. */
async function withEmptyCaches<T>({ folder }: Bench, work: () => Promise<T>, more = {}): Promise<T> {
  const before = { ...process.env };
  const empty = mkdtempSync(join(folder, 'cache-'));
  const settings = {
    CUDA_CACHE_PATH: empty,
    POCL_CACHE_DIR: empty,
    POCL_KERNEL_CACHE: '0',
    XDG_CONFIG_HOME: empty,
    ...more,
  };
  Object.assign(process.env, settings);
  try {
    return await work();
  } finally {
    for (const name of Object.keys(settings)) delete process.env[name];
    Object.assign(process.env, before);
  }
}

async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  // A GPU's driver takes a while to let go of the processes before.
  await sleep(1500);
  const startMs = performance.now();
  return [await work(), performance.now() - startMs];
}

/** From pressing Tune to the painted winner, with the Tuning panel shown for a while and the pad built once. */
async function tuneInOpenApp(bench: Bench, file: string): Promise<number> {
  await using window = await openWindow(bench, [file]);
  const { page } = window;
  await page.locator('.dv-tab').getByText('Tuning', { exact: true }).click();
  await sleep(6000);
  await page.evaluate(() => addEventListener('click', () => performance.mark('job-start'), true));
  const elapsedMs = await timeToResult(page, () => press(page, 'Tune'));
  await page
    .getByRole('button', { name: /^Adopt/ })
    .first()
    .waitFor({ timeout: 2000 });
  return elapsedMs;
}

export default async function (bench: Bench) {
  const { device, report } = bench;
  const isGpu = device.type === 'GPU';
  const { n, space } = gemmSizeFor(bench);
  const file = writeGemm(bench);
  const python = findPython();
  const script = writeFile(bench, 'tune_pyopencl.py', baseline);
  const [printed, baselineMs] = python
    ? await timed(() => python(runBaseline, script, device.platform, String(n), space))
    : [];
  const beside = baselineMs ? { name: 'tune_pyopencl.py', value: baselineMs } : undefined;

  const tuneCold = () => timed(() => clpad('tune', file, '--device', String(device.index)));
  const [tuned, coldMs] = await withEmptyCaches(bench, tuneCold);
  const what = `${tuned.results.length} configurations of GEMM`;
  report({
    what: `\`clpad tune\`, a whole process, ${what}`,
    value: coldMs,
    baseline: beside,
    target: { timesFaster: isGpu ? 6 : 1.8 },
  });
  // On a CPU device the buffers, the pristine output and the reference are in the worker's memory too.
  const bufferBytes = isGpu ? 0 : 5 * 4 * n * n;
  report({
    what: "The tuner's largest worker",
    value: tuned.workerBytes - bufferBytes,
    unit: 'bytes',
    target: { atMost: 300 * 2 ** 20 },
  });
  if (!isGpu) return;

  const [, uncachedMs] = await withEmptyCaches(bench, tuneCold, { CUDA_CACHE_DISABLE: '1' });
  report({
    what: 'The same, with CUDA_CACHE_DISABLE=1',
    value: uncachedMs,
    baseline: beside,
    target: { timesFaster: 6 },
  });
  const openMs = await withEmptyCaches(bench, () => tuneInOpenApp(bench, file));
  report({ what: `Tuning in an open app, ${what}`, value: openMs, baseline: beside, target: { timesFaster: 10 } });
  if (!printed) return;
  const timings: [number, object][] = JSON.parse(printed.trim().split('\n').at(-1)!);
  const [winnerMs] = timings.find(([, config]) => JSON.stringify(config) === JSON.stringify(tuned.best.config))!;
  const value = 100 * (winnerMs / Math.min(...timings.map(([ms]) => ms)) - 1);
  report({ what: "The winner's time over the best, both by the baseline", value, unit: '%', target: { atMost: 3 } });
}

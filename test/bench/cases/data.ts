import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { planData } from '../../../core/data/source';
import { emptyScope } from '../../../core/expr/evaluate';
import type { PadData } from '../../../core/pad/schema';
import { numericType } from '../../../core/types/cl-type';
import { BufferOps, type TypedBuffer } from '../../../native-bridge/worker/data/buffer-ops';
import { exportBuffer } from '../../../native-bridge/worker/data/export';
import { dispose, Owner } from '../../../native-bridge/opencl/owned';
import { DeviceSession } from '../../../native-bridge/opencl/session';
import { findInThisProcess } from '../bare-driver';
import script from '../baselines/data_numpy.py';
import { type Bench, findPython, medianMs } from '../bench';

const large = 2 ** 28;
const random: PadData = { random: [0, 1], seed: 1 };
const tolerance = { rtol: 1e-4, atol: 0, ulp: 0 };

export default async function (bench: Bench) {
  const numpy = JSON.parse((await findPython()?.(script, bench.device.name, String(large), bench.folder)) ?? '{}');
  using owner = new Owner();
  const device = findInThisProcess(bench.device)!;
  const session = owner.own(new DeviceSession(device));
  const ops = owner.own(new BufferOps(session));
  const make = (count: number) => ({
    name: 'a',
    type: numericType('float'),
    shape: [count],
    memory: owner.own(session.createBuffer(count * 4)),
  });

  async function fill(target: TypedBuffer, data: PadData) {
    const events = await ops.fill(target, planData(data, target, { scope: emptyScope, resolvePath: (path) => path }));
    dispose(...events.map(({ event }) => event));
  }

  const [x, y] = [make(2 ** 20), make(2 ** 20)];
  bench.report({ what: 'Random fill of 2^20 floats', value: await medianMs(() => fill(x, random)) });
  bench.report({ what: '`expr` fill of 2^20 floats', value: await medianMs(() => fill(y, { expr: 'i % 7 / 2 + x' })) });
  bench.report({
    what: 'Summary of 2^20 floats, over 41 reruns',
    value: await medianMs(() => ops.summarize(x), 41),
  });
  bench.report({
    what: '`expect` check of 2^20 floats that all differ',
    value: await medianMs(() => ops.compare(x, y, tolerance)),
  });

  const [a, b] = [make(large), make(large)];
  const path = join(bench.folder, 'a.npy');
  const againstNumpy = async (what: string, job: string, timesFaster: number, trial: () => unknown) =>
    bench.report({
      what,
      value: await medianMs(trial, 3),
      baseline: numpy[job] && { name: 'NumPy and PyOpenCL', value: numpy[job] },
      target: { timesFaster },
    });
  const factor = bench.device.type === 'GPU' ? 20 : 2;
  await fill(b, random);
  await againstNumpy('Random fill of 1 GiB', 'fill', factor, () => fill(a, random));
  await againstNumpy('Summary and histogram of 1 GiB', 'summary', factor, async () => {
    const { min, max } = await ops.summarize(a);
    await ops.histogram(a, Number(min), Number(max), 128);
  });
  await againstNumpy('`expect` check of 1 GiB', 'check', factor, () => ops.compare(a, b, tolerance));
  const wholePlot = { start: 0, pitch: large, width: large, height: 1, cellWidth: large / 1024, cellHeight: 1 };
  bench.report({ what: 'Line plot of 1 GiB', value: await medianMs(() => ops.cells(a, wholePlot, [0]), 3) });

  const residentBytes = process.memoryUsage.rss();
  let peakBytes = residentBytes;
  const watch = setInterval(() => (peakBytes = Math.max(peakBytes, process.memoryUsage.rss())), 10);
  await againstNumpy('Save a 1 GiB `.npy`', 'save', 1, async () => {
    rmSync(path, { force: true });
    const startMs = performance.now();
    await exportBuffer(a, ops.transfers, path);
    return performance.now() - startMs;
  });
  await againstNumpy('Load a 1 GiB `.npy`', 'load', 1, () => fill(a, { file: path }));
  clearInterval(watch);
  bench.report({
    what: 'Memory beyond the buffer for that save and load',
    value: peakBytes - residentBytes,
    unit: 'bytes',
    target: { atMost: 256 * 2 ** 20 },
  });
}

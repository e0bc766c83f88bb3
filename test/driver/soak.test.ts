// CLPAD_SOAK_CYCLES=2000 runs the long form.
import { expect, test } from 'vitest';
import { childrenOf } from './processes';
import { folderWith, headOf, testDevice, useWorkbench } from './support';

const cycles = Number(process.env.CLPAD_SOAK_CYCLES ?? 40);
const cyclesPerFault = cycles < 400 ? 10 : 40;
const workbench = useWorkbench({ isLongLived: true });

const file = folderWith({
  'k.clpad.json': {
    version: 1,
    sources: ['k.cl'],
    buffers: { out: { shape: ['n'], init: { range: [0, 1] } } },
    steps: [{ global: [64] }],
  },
})('k.cl');
const run = (body: string, n: number, timeoutSeconds?: number) =>
  workbench.run({
    file,
    device: testDevice,
    timeoutSeconds,
    overrides: { set: { n: String(n) } },
    unsaved: { [file]: `kernel void k(global volatile int *out) { ${body} }` },
  });

const faults: [string, string, number?][] = [
  ['crashed', '*(global volatile int *)(1UL << 46) = 1;'],
  ['build-failed', 'nope;'],
  ['timeout', 'for (uint i = 0; i < 1 << 28; i++) out[0] += 1;', 0.5],
  ['findings', 'out[-1] = 1;'],
];

test(`${cycles} edits with faults among them leak nothing`, { timeout: 60_000 + cycles * 3000 }, async () => {
  const samples: { handles: number; workerBytes: number; hostBytes: number }[] = [];
  for (let cycle = 1; cycle <= cycles; cycle++) {
    expect(headOf(await run(`out[get_global_id(0)] += ${cycle};`, 64 + (cycle % 3) * 100_000))[1]).toBe(cycle + 1);
    if (cycle % cyclesPerFault > 0) continue;
    const { handles, workerBytes }: any = await workbench.liveResources({});
    samples.push({ handles, workerBytes, hostBytes: process.memoryUsage.rss() });
    const [status, body, timeoutSeconds] = faults[(cycle / cyclesPerFault) % faults.length];
    expect((await run(body, 64, timeoutSeconds)).status).toBe(status);
  }
  const most = (key: keyof (typeof samples)[0], half: number) =>
    Math.max(
      ...samples.slice((half * samples.length) / 2, ((half + 1) * samples.length) / 2).map((sample) => sample[key]),
    );
  if (process.env.CLPAD_SOAK_CYCLES)
    console.table(
      [0, 1].map((half) => ({
        handles: most('handles', half),
        workerMiB: most('workerBytes', half) >> 20,
        hostMiB: most('hostBytes', half) >> 20,
      })),
    );
  expect(most('handles', 1)).toBeLessThan(30);
  expect(most('workerBytes', 1)).toBeLessThan(most('workerBytes', 0) + 300 * 2 ** 20);
  expect(most('hostBytes', 1)).toBeLessThan(most('hostBytes', 0) + 50 * 2 ** 20);
  await expect.poll(() => childrenOf(process.pid).length).toBeLessThanOrEqual(2);
});

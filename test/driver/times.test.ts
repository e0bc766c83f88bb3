import { expect, test } from 'vitest';
import { rusticlOnly } from '../drivers';
import { clpad, jobFor, useWorkbench } from './support';

const workbench = useWorkbench();

const loop = (result: string) => `kernel void k(global float *y, int n) {
  float s = get_global_id(0);
  for (int j = 0; j < n; j++) s = s * 0.5f + 1;
  y[get_global_id(0)] = ${result};
}`;

const padFor = (n: number, step: object = {}) => ({
  vars: { n },
  buffers: { y: { shape: [1024] } },
  steps: [{ global: [1024], ...step }],
});

test("where the device's clock stands still, times come from the wall clock and say so", async () => {
  const { file } = jobFor(loop('s'), padFor(2000));
  const { json } = await clpad(['bench', file, '--json'], { env: rusticlOnly });
  expect(json).toMatchObject({ status: 'ok', notes: [{ kind: 'clock' }], clockNote: expect.stringContaining('wall') });
  // rusticl says that every command takes 1 ns.
  for (const ns of [json.kernelNs, json.steps[0].minNs]) expect(ns).toBeGreaterThan(10_000);
});

test('a sound clock and real work get no remark', async () => {
  const { run, bench } = await workbench.bench({ job: jobFor(loop('s'), padFor(200)) });
  expect([run!.notes, bench!.clockNote, bench!.steps[0].flops?.counted]).toEqual([[], undefined, true]);
});

test.each([
  ['estimated', {}],
  ['declared', { flops: '2 * n * 1024', bytes: 4096 }],
])('%s work that the compiler removed has no rate', async (_, step) => {
  const job = jobFor(loop('1'), padFor(2e9, step));
  const { run, bench } = await workbench.bench({ job });
  const amounts = [bench!.steps[0], run!.events.find(({ kind }) => kind === 'kernel')!].map(
    ({ bytes, flops }) => bytes ?? flops,
  );
  expect([amounts, run!.notes.map(({ kind }) => kind)]).toEqual([[undefined, undefined], ['work-removed']]);
});

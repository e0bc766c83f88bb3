import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createLocalService } from '../../native-bridge/local-service';
import { clpad, folderWith, jobFor, root, testDevice, useWorkbench } from './support';

const dataDir = folderWith()();
const workbench = useWorkbench({ dataDir });

// Each launch adds to `y`. A run that did not start from the initial data would never end.
const counting = `kernel void count(global int *y, int n) { while (((volatile global int *)y)[get_global_id(0)] > 7 + n); y[get_global_id(0)] += n; }
kernel void reference(global int *z, int n) { z[get_global_id(0)] = 7 + 2 * n; }`;

test('bench restores inputs between runs, times only timed steps, and checks the result', async () => {
  const job = jobFor(counting, {
    vars: { n: 5 },
    buffers: { y: { shape: [256], init: { fill: 7 }, expect: { buffer: 'z' } }, z: { shape: [256] } },
    steps: [
      { repeat: 2, steps: [{ kernel: 'count', global: [256], bytes: '8 * 256', flops: 256 }] },
      { kernel: 'reference', global: [256], timed: false },
    ],
  });
  const { code, json } = await clpad(['bench', job.file, '--device', testDevice, '--json']);
  expect([code, json.status, json.findings, json.notes]).toEqual([0, 'ok', [], []]);
  expect(json.build.kernels).toHaveLength(2);
  expect(json.steps).toMatchObject([{ kernel: 'count', launches: 2, bytes: { amount: 4096, estimated: false } }]);
  const [{ medianNs, samples, flopsPerSecond }] = json.steps;
  expect(samples).toBeGreaterThanOrEqual(5);
  expect(flopsPerSecond).toBeCloseTo((512 / medianNs) * 1e9);
});

// A race is not certain to show, so this keeps a count in a buffer that passes for an input.
const drifting = `kernel void k(global const int *state, global int *y) {
  volatile global int *counter = (volatile global int *)(size_t)state;
  y[0] = ++counter[0];
}`;

test.each([
  ['a finding when a tolerance is declared', { expect: { fill: 0, atol: 1 } }, 'findings'],
  ['a note when none is', {}, 'notes'],
] as const)('a result that differs between runs is %s', async (_, declared, kind) => {
  const buffers = { state: { shape: [1] }, y: { shape: [1], ...declared } };
  const report = await workbench.bench({ job: jobFor(drifting, { buffers, steps: [{ global: [1] }] }) });
  expect(report.status).toBe(kind === 'findings' ? 'findings' : 'ok');
  expect(report.run?.[kind]).toMatchObject([{ kind: 'unstable-result', buffer: 'y' }]);
});

const scale =
  'kernel void k(global float *y, int n) { int i = get_global_id(0); if (i < n) y[i] = y[i] * 2 + OFFSET; }';
const scaling = {
  defines: { OFFSET: 0 },
  vars: { n: 64 },
  buffers: { y: { shape: ['n'], init: { range: [1, 1] } } },
  steps: [{ global: ['n'] }],
};

test('a sweep goes on past a value that fails, and counts the work of each', async () => {
  const swept = await workbench.sweep({
    job: jobFor(scale, scaling),
    name: 'n',
    values: [64, 0, 256],
    coldCache: true,
  });
  expect(swept).toMatchObject({ status: 'invalid-input', message: expect.stringContaining('With n = 0') });
  expect(swept.points.map(({ bench }) => bench?.steps[0].bytes)).toEqual([
    { amount: 512, estimated: false, counted: true },
    undefined,
    { amount: 2048, estimated: false, counted: true },
  ]);
});

test('a bench that hangs ends at the time limit', async () => {
  const job = jobFor(counting, {
    buffers: { y: { shape: [1], init: { fill: 99 } } },
    steps: [{ kernel: 'count', global: [1], args: { n: 1 } }],
  });
  await workbench.build(job);
  expect(await workbench.bench({ job: { ...job, timeoutSeconds: 1 } })).toMatchObject({
    status: 'timeout',
    build: { succeeded: true },
  });
});

test('peaks are measured once', async () => {
  const job = jobFor(scale, scaling);
  expect(await workbench.peaks({ job, measure: 'never' })).toMatchObject({ status: 'ok', peaks: undefined });
  const measured = await workbench.peaks({ job });
  expect(measured).toMatchObject({ status: 'ok', peaks: { bytesPerSecond: expect.any(Number) } });
  expect(await workbench.peaks({ job })).toEqual(measured);
});

test('two versions are timed in turns, and their outputs compared', async () => {
  const slow = scale.replace(
    'if (i < n)',
    'for (int turn = 0; turn < 20000; turn++) ((volatile global float *)y)[i] += 0;',
  );
  const job = jobFor(scale, scaling);
  const compared = await workbench.compareJobs({
    job,
    second: { unsaved: { [job.file]: slow }, overrides: { defines: { OFFSET: '3' } } },
  });
  expect(compared).toMatchObject({
    verdict: { kind: 'slower' },
    differences: [{ buffer: 'y', comparison: { mismatches: 64, maxAbsoluteError: 3 } }],
  });
  expect(await workbench.compareJobs({ job, second: { unsaved: { [job.file]: 'no build' } } })).toMatchObject({
    status: 'build-failed',
    message: expect.stringMatching(/^The second of the two: The build failed/),
  });
});

test('every device runs the pad, and is compared with the first', async () => {
  const { status, devices } = await workbench.compareDevices({ job: jobFor(scale, scaling) });
  expect(status).toBe('ok');
  expect(devices[0]).toMatchObject({ timing: { medianNs: expect.any(Number) }, differences: undefined });
  expect(devices).toHaveLength((await workbench.devices({})).devices.length);
  for (const other of devices.slice(1))
    expect(other).toMatchObject({ differences: [{ comparison: { maxUlpError: 0 } }] });
});

test('a result that is wrong on a device fails the comparison', async () => {
  const pad = { buffers: { y: { shape: [1], expect: { fill: 9 } } }, steps: [{ global: [1] }] };
  const { file } = jobFor('kernel void k(global int *y) { y[0] = 1; }', pad);
  const { code, json } = await clpad(['bench', file, '--all-devices', '--device', testDevice, '--json']);
  expect([code, json.status]).toEqual([1, 'wrong-result']);
  expect(json.devices[0]).toMatchObject({ status: 'wrong-result', matches: false, timing: expect.any(Object) });
});

test('runs are kept once each, with their text, across a restart', async () => {
  const open = () => createLocalService({ distDir: join(root, 'dist'), dataDir, isLongLived: true });
  const job = jobFor(scale, scaling);
  const edited = { ...job, unsaved: { [job.file]: `${scale} // edited` } };
  const first = open();
  for (const each of [edited, job, edited]) await first.run(each);
  await first.listHistory({ file: job.file });
  await first.dispose();
  writeFileSync(job.file, '');

  const second = open();
  const listed = await second.listHistory({ file: job.file });
  const ids = listed.status === 'ok' ? listed.entries.map(({ id }) => id) : [];
  const read = await Promise.all(ids.map((id) => second.readHistory({ file: job.file, id })));
  expect(read).toMatchObject(
    [`${scale} // edited`, scale].map((text) => ({ contents: { texts: { [job.file]: text } } })),
  );
  await second.clearHistory({ file: job.file });
  expect(readdirSync(join(dataDir, 'history'))).toEqual([]);
  await second.dispose();
});

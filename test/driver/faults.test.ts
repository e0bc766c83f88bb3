// Each fault is caused for real, and must leave the Workbench able to run the next kernel.
import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import type { WorkbenchEvent } from '../../core/contract/workbench';
import { childrenOf, isRunning } from './processes';
import { clpad, folderWith, headOf, isNvidia, jobFor, root, testDevice, useWorkbench } from './support';

const single = { buffers: { out: { shape: [1] } }, steps: [{ global: [1] }] };
const kernel = (body: string, extra = {}) =>
  jobFor(`kernel void k(global volatile int *out) { ${body} }`, single, extra);
// Bounded, so that a GPU is never held for long even if a kill failed.
const endless =
  'for (uint i = 0; i < 40; i++) for (uint j = 0; j < (' + (isNvidia ? '1 << 21' : '1 << 30') + '); j++) out[0] += 1;';
const endlessBuild = `#define M0 1+\n${Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join('')}#if M40 1\n#endif`;

describe('the Workbench', () => {
  let onBuilt: (event: WorkbenchEvent) => void = () => {};
  const workbench = useWorkbench({ isLongLived: true, onEvent: (event) => onBuilt(event) });
  const untilRunning = () => new Promise((resolve) => (onBuilt = resolve));
  afterEach(async () => expect(headOf(await workbench.run(kernel('out[0] = 42;')))).toEqual([42]));

  test('ends an endless kernel at the time limit, and keeps its build', async () => {
    await workbench.build(kernel(endless));
    const report = await workbench.run(kernel(endless, { timeoutSeconds: 1.5 }));
    expect(report).toMatchObject({
      status: 'timeout',
      message: expect.stringContaining('within 1.5 s'),
      build: { succeeded: true },
    });
  });

  test('ends an endless build', async () => {
    const report = await workbench.build(jobFor(endlessBuild, undefined, { timeoutSeconds: 1 }));
    expect(report).toMatchObject({ status: 'timeout', message: expect.stringContaining('The build did not finish') });
  });

  test('stops a kernel', async () => {
    const running = workbench.run(kernel(endless));
    await untilRunning();
    await workbench.stop();
    expect(await running).toMatchObject({ status: 'cancelled', message: 'Stopped.' });
  });

  test('lets the newest job win, over an endless one too', async () => {
    const first = workbench.run(kernel(endless));
    await untilRunning();
    const reports = await Promise.all([
      first,
      ...[1, 2, 3].map((value) => workbench.run(kernel(`out[0] = ${value};`))),
    ]);
    expect(reports.map(({ status }) => status)).toEqual(['cancelled', 'cancelled', 'cancelled', 'ok']);
    expect(headOf(reports[3])).toEqual([3]);
  });

  test('survives a store far out of bounds, and says when the size was a guess', async () => {
    const report = await workbench.run(
      jobFor('kernel void k(global int *out) { out[get_global_id(0) + (1L << 40)] = 1; }', {
        steps: [{ global: [1] }],
        buffers: { out: { shape: [1] } },
      }),
    );
    expect(report).toMatchObject({ status: 'crashed', message: expect.stringContaining('far outside a buffer') });
    const guessed = await workbench.run(
      jobFor('kernel void k(global int *out) { out[0] = 1; *(global volatile int *)(1UL << 46) = 1; }'),
    );
    expect(guessed).toMatchObject({
      status: 'crashed',
      message: expect.stringContaining('The size of out was a guess'),
    });
  });

  test.skipIf(isNvidia)('survives a crash in the compiler', async () => {
    const report = await workbench.build(jobFor('#pragma clang __debug crash\n'));
    expect(report).toMatchObject({ status: 'crashed', message: expect.stringContaining('compiler crashed') });
  });

  test('survives a killed worker', async () => {
    const running = workbench.run(kernel(endless));
    await untilRunning();
    for (const pid of childrenOf(process.pid)) process.kill(pid, 'SIGKILL');
    expect(await running).toMatchObject({ status: 'crashed', message: expect.stringContaining('was killed') });
    await expect.poll(async () => (await workbench.build(kernel(''))).status).toBe('ok');
  });

  test('refuses more memory than the device has', async () => {
    const report = await workbench.run(
      jobFor('kernel void k(global int *out) {}', { ...single, buffers: { out: { shape: ['1 << 40'] } } }),
    );
    expect(report).toMatchObject({
      status: 'launch-failed',
      message: expect.stringMatching(/takes 4 TiB, and the device's largest buffer/),
    });
  });

  test.skipIf(isNvidia)('caps printf, and says so', async () => {
    const { run } = await workbench.run(
      kernel('for (int i = 0; i < 50000; i++) printf("%d: the quick brown fox jumps\\n", i);'),
    );
    expect(run!.printf).toMatch(/^0: the quick.*\[Output was cut at 1 MiB\.\]\n$/s);
    expect(run!.printf.length).toBeLessThan(2 ** 20 + 100);
  });
});

describe.skipIf(isNvidia)('drivers', () => {
  /** A vendors folder with PoCL, and a driver that does this as it loads. */
  function withBadDriver(statement: string) {
    const path = folderWith({
      'bad.c': `#include <stdlib.h>\n#include <unistd.h>\n__attribute__((constructor)) void load(void) { ${statement} }`,
    });
    execFileSync('cc', ['-shared', '-fPIC', '-o', path('bad.so'), path('bad.c')]);
    return { OCL_ICD_FILENAMES: path('bad.so'), CLPAD_LISTING_SECONDS: '3' };
  }

  test.each([
    ['abort();', 'crashed (SIGABRT)'],
    ['for (;;) pause();', 'did not answer'],
  ])('one that does %s is reported, and the others work', async (statement, problem) => {
    const { json } = await clpad(['devices', '--json'], { env: withBadDriver(statement) });
    expect(json.problems).toEqual([{ driver: 'bad.so', message: expect.stringContaining(problem) }]);
    expect(json.devices.map(({ platform }: any) => platform)).toContain(testDevice);
  });

  test('with none, the message says how to get one', async () => {
    const env = { OCL_ICD_VENDORS: folderWith()(), OCL_ICD_FILENAMES: '', PATH: '' };
    const { json, code } = await clpad(['run', kernel('').file, '--json'], { env });
    expect([code, json.status, json.message]).toEqual([2, 'no-device', expect.stringContaining('PoCL')]);
  });
});

test('no worker outlives a killed parent', async () => {
  const parent = spawn(process.execPath, [
    join(root, 'dist/cli/clpad.cjs'),
    'run',
    kernel(endless).file,
    '--device',
    testDevice,
  ]);
  await expect.poll(() => childrenOf(parent.pid!).length, { timeout: 20_000 }).toBeGreaterThan(0);
  await new Promise((resolve) => setTimeout(resolve, 2000));
  const workers = childrenOf(parent.pid!);
  expect(workers).not.toEqual([]);
  parent.kill('SIGKILL');
  await expect.poll(() => workers.filter(isRunning), { timeout: 10_000 }).toEqual([]);
});

import { existsSync, readdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Job } from '../../core/contract/job';
import { clpad, fixture, folderWith, isNvidia, testDevice, useWorkbench } from './support';

const workbench = useWorkbench();
const kernels = fixture('counters/kernels.cl');
const jobOf = (launch: string, extra: Partial<Job> = {}): Job => ({
  file: kernels,
  device: testDevice,
  explicit: true,
  overrides: { launch },
  ...extra,
});

test.skipIf(isNvidia)('another device is refused with the remedy, and no report is left', async () => {
  const refusal = { status: 'unavailable', message: expect.stringMatching(/need an NVIDIA GPU.*Choose one/) };
  const path = folderWith();
  expect(await workbench.counters({ job: jobOf('transpose') })).toMatchObject(refusal);
  expect(await workbench.saveCounters({ job: jobOf('transpose'), path: path('k.ncu-rep') })).toMatchObject(refusal);
  expect(readdirSync(path())).toEqual([]);
});

test.skipIf(isNvidia)("without counters the recorder's half still shows, and only a missing report fails", async () => {
  const args = ['profile', kernels, '--launch', 'locals', '--device', testDevice];
  const [text, json] = await Promise.all([
    clpad([...args, '--counters']),
    clpad([...args, '--json', '--save-report', folderWith()('k.ncu-rep')]),
  ]);
  expect(text.code).toBe(0);
  expect(text.stdout.trimEnd().split('\n').at(-1)).toMatch(/^No hardware counters: .*Choose one/);
  expect(json).toMatchObject({ code: 2, json: { steps: [{ kernel: 'locals' }], counters: { status: 'unavailable' } } });
});

test("a report cannot take a source's place", async () => {
  expect(await workbench.saveCounters({ job: jobOf('transpose'), path: folderWith()('k.cl') })).toMatchObject({
    status: 'invalid-input',
    message: expect.stringContaining('.ncu-rep'),
  });
});

describe.runIf(isNvidia)('on the hardware', { timeout: 60_000 }, () => {
  async function measure(job: Job) {
    const counters = await workbench.counters({ job });
    if (counters.status !== 'ok') throw new Error(counters.message);
    return counters;
  }

  test('two transposes have their sectors and passes at their lines', async () => {
    const { steps, confirmed } = await measure(jobOf('transposes'));
    expect(confirmed).toEqual([{ buffer: 'out', agreement: 'identical' }]);
    const at = (step: number, line: number) =>
      steps[step].lines.find((each) => each.file === kernels && each.line === line);
    expect(at(0, 6)).toMatchObject({ sectors: 2 ** 20, idealSectors: 2 ** 17 });
    expect(at(1, 15)).toMatchObject({ passes: 2 ** 20, idealPasses: 2 ** 15 });
    expect(steps[0].theoreticalOccupancyPercent).toBe(100);
    expect(steps[0].achievedOccupancyPercent).toBeGreaterThan(30);
  });

  test.each([
    ['locals', jobOf('locals'), ['out']],
    ['offsets, and a group size that the driver picks', jobOf('places'), ['ids', 'flat']],
    ['structs', jobOf('structs'), ['motions']],
    ['loops, swaps and copies', jobOf('steps'), ['from', 'to', 'kept']],
    ['constants and printf', jobOf('', { file: fixture('counters/constants.cl'), overrides: {} }), ['out']],
  ])("%s give OpenCL's output", async (_, job, buffers) => {
    expect((await measure(job)).confirmed).toEqual(buffers.map((buffer) => ({ buffer, agreement: 'identical' })));
  });

  test('atomics may change the order of a sum and of a list', async () => {
    expect((await measure(jobOf('atomics'))).confirmed).toEqual([
      { buffer: 'sum', agreement: 'within-tolerance' },
      { buffer: 'count', agreement: 'identical' },
      { buffer: 'list', agreement: 'reordered' },
    ]);
  });

  test('an output that differs shows nothing, and saves nothing', async () => {
    const path = folderWith()('k.ncu-rep');
    const counters = await workbench.saveCounters({ job: jobOf('address'), path });
    expect(counters).toMatchObject({ status: 'wrong-result', message: expect.stringContaining('where differs') });
    expect(counters).not.toHaveProperty('steps');
    expect(existsSync(path)).toBe(false);
  });

  test('an image is refused', async () => {
    expect(await workbench.counters({ job: jobOf('picture') })).toMatchObject({
      status: 'unavailable',
      message: expect.stringContaining('Use a buffer'),
    });
  });

  test('Stop ends ncu, and the next call saves a report', async () => {
    const stopped = workbench.counters({ job: jobOf('transposes') });
    setTimeout(() => void workbench.stop(), 1500);
    expect((await stopped).status).toBe('cancelled');
    const path = folderWith()('k.ncu-rep');
    expect(await workbench.saveCounters({ job: jobOf('locals'), path })).toMatchObject({ reportPath: path });
    expect(statSync(path).size).toBeGreaterThan(10_000);
  });
});

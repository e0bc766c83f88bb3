import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { WorkbenchEvent } from '../../core/contract/workbench';
import { editPad, newPadText } from '../../core/pad/edit';
import { padFileOf } from '../../core/pad/names';
import { adoptionEdits } from '../../core/tune/adopt';
import { clpad, folderWith, jobFor, testDevice, useWorkbench } from './support';

let onEvent: (event: WorkbenchEvent) => void = () => {};
const workbench = useWorkbench({ onEvent: (event) => onEvent(event) });

// The wrong one is by far the fastest.
const modes = `kernel void k(global int *y, global int *zero) {
  int i = get_global_id(0);
#if MODE == 1
  y[i] += 2; return;
#elif MODE == 2
  no build
#elif MODE == 3
  y[i + (1L << 40)] = 1;
#elif MODE == 4
  while (*(volatile global int *)zero == 0);
#elif MODE == 5
  y[i + 64] = 0;
#endif
  // NVIDIA's compiler drops a loop over a private counter, even a volatile one.
  for (int turn = 0; turn < (MODE == 6 ? 1000 : 100000); turn++) y[i] += *(volatile global int *)zero;
  y[i] += 1;
}`;

const modesPad = (values: number[], more: object = {}) => ({
  buffers: { y: { shape: [64], init: { range: [0, 1] }, ...more }, zero: { shape: [1] } },
  steps: [{ global: [64] }],
  tune: { space: { MODE: values } },
});

const statusesOf = (results: { config: any; status: string }[]) =>
  Object.fromEntries(results.map(({ config, status }) => [config.MODE, status]));

test('a configuration that is wrong, crashes or hangs is recorded, and the fastest right one wins', async () => {
  const { file } = jobFor(modes, { defines: { MODE: 0 }, ...modesPad([0, 1, 2, 3, 4, 5, 6]) });
  const csv = join(dirname(file), 'results.csv');
  const exported = join(dirname(file), 'results.json');
  const { code, json } = await clpad([
    'tune',
    file,
    '--device',
    testDevice,
    '--timeout',
    '5',
    '--export',
    csv,
    '--export',
    exported,
    '--json',
  ]);
  expect(statusesOf(json.results)).toEqual({
    0: 'ok',
    1: 'wrong-result',
    2: 'build-failed',
    3: 'crashed',
    4: 'timeout',
    5: 'findings',
    6: 'ok',
  });
  expect([code, json.best.config, json.checked]).toEqual([
    0,
    { MODE: 6 },
    { reference: 'untuned', tolerances: { y: { rtol: 0, atol: 0, ulp: 0 } } },
  ]);
  expect(json.results).toContainEqual(json.best);
  expect(readFileSync(csv, 'utf8')).toMatch(/^MODE,status,medianNs.*\r\n6,ok,\d+,\d+,true/);
  expect(JSON.parse(readFileSync(exported, 'utf8'))).toMatchObject({ results: json.results, best: json.best });
});

test('an export never replaces the pad', async () => {
  const path = folderWith({ 'k.cl': modes, 'own.json': '{"version": 1, "sources": ["k.cl"]}' });
  for (const [file, target] of [
    ['k.cl', 'k.clpad.json'],
    ['own.json', './own.json'],
  ]) {
    const { json } = await clpad(['tune', file, '--export', target, '--json'], { cwd: path('.') });
    expect(json).toMatchObject({ status: 'invalid-input', message: expect.stringContaining("is a pad's name") });
  }
});

test('"expect" outranks the untuned output, and with no right configuration there is no winner', async () => {
  const pad = (values: number[]) => ({ defines: { MODE: 0 }, ...modesPad(values, { expect: { range: [2, 1] } }) });
  const { tune } = await workbench.tune({ job: jobFor(modes, pad([0, 1])) });
  expect([statusesOf(tune!.results), tune!.best?.config]).toEqual([{ 0: 'wrong-result', 1: 'ok' }, { MODE: 1 }]);
  expect(await workbench.tune({ job: jobFor(modes, pad([0])) })).toMatchObject({
    status: 'wrong-result',
    tune: { best: undefined },
  });
});

const scale = 'kernel void k(global float *y) { y[get_global_id(0)] *= FACTOR; }';

test('launch sizes cost no build, and a pad that does not build by itself is checked against its first configuration', async () => {
  const job = jobFor(scale, {
    vars: { offset: 0 },
    buffers: { y: { shape: [256], init: { random: [0, 1] } } },
    steps: [{ global: [256], local: ['GROUP'], offset: ['offset * 0'] }],
    tune: { space: { FACTOR: [2, '2.0f'], GROUP: [16, 32, 48], offset: [0, 1] }, where: ['256 % GROUP == 0'] },
  });
  const { status, tune } = await workbench.tune({ job });
  // One build for each factor, and the untuned pad's, which fails.
  expect([status, tune!.builds, tune!.complete]).toEqual(['ok', 3, true]);
  expect(tune!.results.map((result) => result.status)).toEqual(Array(8).fill('ok'));
  expect(tune!.checked?.reference).toEqual({ FACTOR: 2, GROUP: 16, offset: 0 });
});

test('a build counts though it fails, or its first configuration cannot be launched', async () => {
  const job = jobFor(scale, {
    defines: { FACTOR: 2 },
    vars: { group: 16 },
    buffers: { y: { shape: [256] } },
    steps: [{ global: [256], local: ['group'] }],
    tune: { space: { FACTOR: [2, 3, 'unknown'], group: [48] } },
  });
  expect((await workbench.tune({ job, workers: 1 })).tune!.builds).toBe(3);
});

test('a bare kernel gets a proposed space, and its winner can be adopted', async () => {
  const job = jobFor(scale.replace('FACTOR', '3'));
  const { tune } = await workbench.tune({ job, budget: { count: 3 } });
  expect([Object.keys(tune!.source.space), tune!.results.length, tune!.complete]).toEqual([['group_x'], 3, false]);
  const { config } = tune!.best!;
  const pad = editPad(newPadText(job.file), adoptionEdits(tune!, config));
  const report = await workbench.run({ ...job, unsaved: { [padFileOf(job.file)]: pad } });
  expect(report).toMatchObject({ status: 'ok', form: { steps: [{ local: { resolved: [config.group_x] } }] } });
});

test('a proposal leaves alone what sizes the problem, and steps that are not timed', async () => {
  const source = `#ifndef UNROLL\n#define UNROLL 2\n#endif\n${scale.replace('FACTOR', '3')}`;
  const job = jobFor(source, {
    vars: { blocks: 4, n: 'blocks * 64' },
    buffers: { y: { shape: ['n'], init: { fill: 1 } } },
    steps: [{ global: ['n'], timed: false }, { global: ['n'] }],
  });
  const { tune } = await workbench.tune({ job, budget: { count: 1 } });
  expect(tune!.source.space).toEqual({ UNROLL: [1, 2, 4, 8], group_x: [32, 64, 128, 256] });
});

test('Stop keeps the results so far, and resuming tries only the rest', async () => {
  const space = { turns: Array.from({ length: 60 }, (_, index) => 200_000 + index) };
  const job = jobFor(
    'kernel void k(global int *y, int turns) { for (volatile int i = 0; i < turns; i++); y[0] = 1; }',
    {
      vars: { turns: 1 },
      buffers: { y: { shape: [1] } },
      steps: [{ global: [1] }],
      tune: { space },
    },
  );
  onEvent = (event) => void (event.kind === 'tuneProgress' && event.results.length > 0 && workbench.stop());
  const stopped = await workbench.tune({ job });
  onEvent = () => {};
  expect(stopped).toMatchObject({ status: 'cancelled', tune: { best: undefined } });
  const resumed = await workbench.tune({ job, resume: true });
  expect(resumed).toMatchObject({ status: 'ok', tune: { resumed: stopped.tune!.results.length, complete: true } });
  expect(resumed.tune!.results.map(({ config }) => Number(config.turns)).sort((a, b) => a - b)).toEqual(space.turns);
});

test('a bad space is refused at its line', async () => {
  const job = jobFor(scale, { tune: { space: { FACTOR: [1, 2] }, where: ['FACTR > 1'] } });
  expect(await workbench.tune({ job })).toMatchObject({
    status: 'invalid-input',
    line: expect.any(Number),
    message: expect.stringContaining('FACTR'),
  });
});

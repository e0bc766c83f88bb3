import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { WorkbenchEvent } from '../../core/contract/workbench';
import type { TuneReport } from '../../core/tune/report';
import { createLocalService } from '../../native-bridge/local-service';
import { folderWith, jobFor, root, useWorkbench } from './support';

let onEvent: (event: WorkbenchEvent) => void = () => {};
const workbench = useWorkbench({ onEvent: (event) => onEvent(event) });

// From 10 on they are wrong, and by far the fastest.
const modes = `kernel void k(global int *y, global int *zero, int mode) {
  int i = get_global_id(0);
  if (mode == 3) y[i + (1L << 40)] = 1;
  if (mode == 4) while (*(volatile global int *)zero == 0);
  if (mode < 10) for (volatile int turn = 0; turn < 10000; turn++);
  y[i] += mode < 10 ? 1 : 2;
}`;

const modesJob = (untuned: number, space: object, y: object = {}) =>
  jobFor(modes, {
    vars: { mode: untuned },
    buffers: { y: { shape: [2], ...y }, zero: { shape: [1] } },
    steps: [{ global: [2] }],
    tune: { space },
  });

const statusesOf = ({ tune }: TuneReport, name = 'mode') =>
  Object.fromEntries(tune!.results.map(({ config, status }) => [config[name], status]));

test('a resumed tune keeps the reference that stood in for the untuned pad', async () => {
  const job = modesJob(3, { mode: [0, 10, 11, 12] });
  await workbench.tune({ job, budget: { count: 1 } });
  const resumed = await workbench.tune({ job, resume: true });
  expect(statusesOf(resumed)).toEqual({ 0: 'ok', 10: 'wrong-result', 11: 'wrong-result', 12: 'wrong-result' });
  expect([resumed.tune!.checked?.reference, resumed.tune!.best?.config]).toEqual([{ mode: 0 }, { mode: 0 }]);
});

test('so does one that was stopped before any right configuration had been timed', async () => {
  // The first of the space crashes too, so 10 is the reference. The last hangs, which leaves time to stop.
  const job = modesJob(3, { mode: [3, 10, 11, 12, 13, 0, 4] });
  onEvent = (event) => {
    if (event.kind === 'tuneProgress' && event.results.some(({ status }) => status === 'wrong-result'))
      void workbench.stop();
  };
  await workbench.tune({ job });
  onEvent = () => {};
  const resumed = await workbench.tune({ job: { ...job, timeoutSeconds: 3 }, resume: true, budget: { count: 1 } });
  expect(resumed.tune!.checked?.reference).toEqual({ mode: 10 });
});

test("a leader of an earlier tune does not win once the pad's data has made it wrong", async () => {
  const job = modesJob(0, { mode: [0, 10] }, { expect: { file: 'wanted.csv' } });
  const want = (value: number) => writeFileSync(join(dirname(job.file), 'wanted.csv'), `${value}\n${value}\n`);
  want(2);
  expect((await workbench.tune({ job })).tune!.best?.config).toEqual({ mode: 10 });
  want(5);
  const resumed = await workbench.tune({ job, resume: true });
  expect([resumed.status, resumed.tune!.best, statusesOf(resumed)[10]]).toEqual([
    'wrong-result',
    undefined,
    'wrong-result',
  ]);
  expect(resumed.tune).toMatchObject({ resumed: 0, resumeProblem: 'inputs-changed' });
});

test('the verdicts and times of a tune that 0.2.0 saved are all reached again, and once only', async () => {
  const dataDir = folderWith()();
  const own = createLocalService({ distDir: join(root, 'dist'), dataDir });
  const job = modesJob(0, { mode: [0, 1, 2, 10] });
  await own.tune({ job, budget: { count: 1 } });
  const results = [
    { config: { mode: 0 }, status: 'ok', medianNs: 2, samples: 9, finalist: true },
    { config: { mode: 10 }, status: 'ok', medianNs: 1, samples: 9, finalist: true },
    { config: { mode: 1 }, status: 'wrong-result', message: 'Its scratch buffer differs.' },
  ];
  const [name] = readdirSync(join(dataDir, 'tunes'));
  writeFileSync(join(dataDir, 'tunes', name), JSON.stringify({ version: 1, results }));
  const resumed = await own.tune({ job, resume: true, budget: { count: 1 } });
  const again = await own.tune({ job, resume: true });
  await own.dispose();
  expect(statusesOf(resumed)).toEqual({ 0: 'ok', 1: 'ok', 2: 'ok', 10: 'wrong-result' });
  expect(resumed.tune).toMatchObject({ resumed: 3, resumeProblem: 'older-release', complete: true });
  expect(resumed.tune!.results.filter(({ medianNs }) => medianNs! <= 2)).toEqual([]);
  expect(again.tune).toMatchObject({ resumed: 4, resumeProblem: undefined });
});

test('the first configuration stands in for an untuned pad that hangs, though the next one kills its worker', async () => {
  // The name in the source makes each a build of its own, so that a second worker is worth starting.
  const source = `#ifndef MODE\n#define MODE 4\n#endif\n${modes.replace(', int mode) {', ') { int mode = MODE;')}`;
  const job = jobFor(source, {
    buffers: { y: { shape: [2] }, zero: { shape: [1] } },
    steps: [{ global: [2] }],
    tune: { space: { MODE: [0, 3, 10, 11] } },
  });
  const report = await workbench.tune({ job: { ...job, timeoutSeconds: 10 }, workers: 2 });
  expect(statusesOf(report, 'MODE')).toEqual({ 0: 'ok', 3: 'crashed', 10: 'wrong-result', 11: 'wrong-result' });
});

test('each field of a struct is held to the tolerance of its own type', async () => {
  const source = `typedef struct { float value; int index; } Best;
kernel void k(global Best *best, int mode) {
  int i = get_global_id(0);
  best[i].value = i + (mode == 1 ? 1e-7f : mode == 2 ? 0.01f : 0);
  best[i].index = 500000 + (mode == 3);
}`;
  const job = jobFor(source, {
    vars: { mode: 0 },
    buffers: { best: { shape: [3] } },
    steps: [{ global: [3] }],
    tune: { space: { mode: [0, 1, 2, 3] } },
  });
  const report = await workbench.tune({ job });
  expect(statusesOf(report)).toEqual({ 0: 'ok', 1: 'ok', 2: 'wrong-result', 3: 'wrong-result' });
  expect(report.tune!.results.find(({ config }) => config.mode === 3)?.message).toContain(
    'It must match within rtol 0.0001, atol 0.00002 in its float fields and exactly in its int fields.',
  );
});

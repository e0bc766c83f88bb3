import { expect, test } from 'vitest';
import { judgeFolder } from '../bench/guess-rate';
import { cases } from '../unit/guess/kernels';
import { folderWith, jobFor, useWorkbench } from './support';

const workbench = useWorkbench();

test('the kernel of each rule runs in bounds and writes output on the emulator, with nothing set', async () => {
  const files = Object.fromEntries(Object.entries(cases).map(([name, { source }]) => [`${name}.cl`, source]));
  const verdicts = {};
  for await (const { file, verdict } of judgeFolder(workbench, folderWith(files)())) verdicts[file] = verdict;
  expect(verdicts).toEqual(Object.fromEntries(Object.keys(files).map((file) => [file, 'good'])));
});

test('a guessed reduction gives the right sums for the data that the user set', async () => {
  const report = await workbench.run(
    jobFor(cases.reduction.source, { buffers: { in: { shape: [130], init: { fill: 1 } } } }),
  );
  expect(report).toMatchObject({ status: 'ok', run: { buffers: { sums: { shape: [3], head: [64, 64, 2] } } } });
});

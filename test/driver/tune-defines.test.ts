import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editPad } from '../../core/pad/edit';
import { padFileOf } from '../../core/pad/names';
import { adoptionEdits } from '../../core/tune/adopt';
import { headOf, jobFor, useWorkbench } from './support';

const workbench = useWorkbench();

const source = 'kernel void k(global int *out) { out[0] = VALUE + OTHER; }';
const options = '-D VALUE=1 -D OTHER=10';
const pad = {
  options,
  buffers: { out: { shape: [1], expect: { values: [12] } } },
  steps: [{ global: [1] }],
  tune: { space: { VALUE: [1, 2] } },
};

test("the adopted pad gives the winner's result when its options define the name", async () => {
  const job = jobFor(source, pad);
  const { tune } = await workbench.tune({ job, workers: 1 });
  const padFile = padFileOf(job.file);
  const adopted = editPad(readFileSync(padFile, 'utf8'), adoptionEdits(tune!, tune!.best!.config, options));
  expect(headOf(await workbench.run({ ...job, unsaved: { [padFile]: adopted } }))).toEqual([12]);
});

test('a -D within --options holds a name at one value', async () => {
  const { tune } = await workbench.tune({ job: jobFor(source, pad, { overrides: { options: '-DVALUE=2' } }) });
  expect(tune!.results).toMatchObject([{ config: { VALUE: 2 }, status: 'ok' }]);
});

test('a name that the source defines for itself is refused at that line', async () => {
  const job = jobFor(`\n#define VALUE 2\n${source}`, pad);
  expect(await workbench.tune({ job })).toMatchObject({ status: 'invalid-input', file: job.file, line: 2 });
});

import { describe, expect, test } from 'vitest';
import { headOf, isNvidia, jobFor, runtimes, useWorkbench } from './support';

const workbench = useWorkbench();

const bodies = {
  'a program-scope variable': 'global int calls = 5; kernel void k(global int *out) { out[0] = calls++; }',
  'a static variable':
    'int next(void) { static int calls = 5; return calls++; } kernel void k(global int *out) { out[0] = next(); }',
};
const pad = {
  options: '-cl-std=CL2.0',
  vars: { n: 1 },
  buffers: { out: { shape: [1], expect: { values: [5] } } },
  steps: [{ kernel: 'k', global: [1] }],
};

describe.each(runtimes)('on %s', (device) => {
  test.each(Object.entries(bodies))('%s starts again in every run, and Continue keeps it', async (_, source) => {
    const job = jobFor(source, pad, { device });
    const edited = { ...job, unsaved: { [job.file]: `${source} // The same code.` } };
    const heads = [];
    for (const each of [job, job, { ...job, continueRun: true }, job, edited])
      heads.push(...headOf(await workbench.run(each)));
    expect(heads).toEqual([5, 5, 6, 5, 5]);
  });
});

test('every sample of Bench starts from the same variables', async () => {
  const report = await workbench.bench({ job: jobFor(bodies['a program-scope variable'], pad) });
  expect(report).toMatchObject({ status: 'ok', run: { findings: [], notes: [] } });
});

test('so does every configuration of the tuner', async () => {
  const job = jobFor(
    bodies['a static variable'],
    { ...pad, tune: { space: { n: [1, 2] } } },
    { device: isNvidia ? 'nvidia' : 'portable' },
  );
  const { tune } = await workbench.tune({ job, workers: 1 });
  expect(tune?.results.map(({ status }) => status)).toEqual(['ok', 'ok']);
});

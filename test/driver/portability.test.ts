import { expect, test } from 'vitest';
import { problemsOf } from '../../core/session/problems';
import { clpad, jobFor, testDevice, useWorkbench } from './support';

const workbench = useWorkbench();

const source = `kernel void copy(global float *out) { local float t[64]; t[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE);
  async_work_group_copy(out, t, 64, 0); }
kernel void early(global int *out, int n) {
  if (get_global_id(0) >= n) return;
  barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = 1; }`;
const job = jobFor(source, { steps: [{ kernel: 'copy', global: [64], local: [64] }] });

test('a build shows what is undefined in every kernel, and a run fails for its own', async () => {
  const wanted = [
    { severity: 'error', origin: 'undefined-behaviour', line: 2 },
    { severity: 'warning', origin: 'possible-undefined-behaviour', line: 4 },
  ];
  const [built, ran] = [await workbench.build(job), await workbench.run(job)];
  expect([built.status, ran.status]).toEqual(['ok', 'findings']);
  for (const report of [built, ran])
    expect(problemsOf(report).filter(({ origin }) => origin.includes('undefined'))).toMatchObject(wanted);
});

test('clpad build prints a finding and still exits with 0', async () => {
  const { code, stdout } = await clpad(['build', job.file, '--device', testDevice]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/k\.cl:2:3: undefined-behaviour: [^]*k\.cl:4:30: warning: /),
  ]);
});

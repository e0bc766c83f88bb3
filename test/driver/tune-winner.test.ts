import { expect, test } from 'vitest';
import { jobFor, useWorkbench } from './support';

const workbench = useWorkbench();

// With STRAY the kernel skips its slow loop, and reads past t in a way that changes no value.
const source = `kernel void k(global const float *in, global float *out) {
  local float t[64];
  int me = get_local_id(0);
  t[me] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  volatile float idle = t[me + STRAY];
  for (int k = 0; k < (STRAY ? 0 : 500); k++) idle = idle + 1;
  out[get_global_id(0)] = t[63 - me];
}`;

const tune = (untuned: number, values: number[]) => {
  const steps = [{ kernel: 'k', global: [4096], local: [64] }];
  return workbench.tune({
    job: jobFor(source, { defines: { STRAY: untuned }, steps, tune: { space: { STRAY: values } } }),
  });
};

test('the fastest configuration does not win when Check finds a fault in it', async () => {
  const { status, tune: tuned } = await tune(0, [0, 1]);
  expect([status, tuned?.best?.config]).toEqual(['ok', { STRAY: 0 }]);
  expect(tuned?.winnerCheck).toMatchObject({ status: 'ok', rejected: [{ STRAY: 1 }] });
  expect(tuned?.results.find(({ config }) => config.STRAY === 1)).toMatchObject({
    status: 'findings',
    message: expect.stringMatching(/k\.cl:6: .*t\[64\]/),
  });
});

test("the reference's own fault is named beside the winner", async () => {
  expect(await tune(1, [1])).toMatchObject({
    status: 'findings',
    message: expect.stringMatching(/the pad as it stands has it too.*k\.cl:6/),
    tune: { best: { config: { STRAY: 1 }, status: 'ok' } },
  });
});

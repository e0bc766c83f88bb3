import { expect, test } from 'vitest';
import { emulatorJob, useWorkbench } from '../support';

const workbench = useWorkbench();

const check = (statement: string) =>
  workbench.check({
    job: emulatorJob(
      `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void k(global half *y, global const half *x) { int i = get_global_id(0); ${statement}; }`,
      { steps: [{ global: [16] }] },
    ),
  });

test.each(['y[i] = x[i] * x[i]', 'y[i] = x[i] + (half)1'])("%s is named as the emulator's limit", async (statement) => {
  expect(await check(statement)).toMatchObject({
    status: 'unavailable',
    message: expect.stringMatching(/no half-precision arithmetic, so it cannot run or check k\..*not a fault/),
  });
});

test('the remedy that it names can be checked', async () => {
  expect((await check('vstore_half(vload_half(i, x) + 1, i, y)')).status).toBe('ok');
});

test("a trap is not put down to the emulator's limits", async () => {
  expect(await check('__builtin_unreachable()')).toMatchObject({
    status: 'crashed',
    message: expect.stringContaining('unreachable'),
  });
});

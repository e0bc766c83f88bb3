import { expect, test } from 'vitest';
import { jobFor, useWorkbench } from '../support';

const workbench = useWorkbench();

const source =
  'kernel void k(global float *y, float add, int every) { int i = get_global_id(0); y[i] += i % every ? 0 : add; }';
const ones = { fill: 1 };

test.each([
  ['an end left at zero', 100, undefined, 96, {}, /still zero from y\[96\] on, in the last 4 elements/],
  ['an end left unchanged', 100, ones, 99, {}, /unchanged from y\[99\] on, in the last 1 element\./],
  ['half of a large output', 2 ** 20, undefined, 2 ** 19, {}, /at least its last 16,384 elements are still zero/],
  ['an output left as it was', 100, ones, 100, { add: 0 }, /y is as it was before the run:/],
  ['an output of zeros', 100, undefined, 100, { add: 0 }, /still all zeros/],
  ['nothing for a whole output', 2 ** 20, ones, 2 ** 20, {}, undefined],
  ['nothing for a sparse one', 100, undefined, 100, { every: 7 }, undefined],
])('an ordinary run notes %s', async (_, size, init, global, args, message) => {
  const steps = [{ kernel: 'k', global: [global], local: [1], args: { add: 1, every: 1, ...args } }];
  const { status, run } = await workbench.run(jobFor(source, { buffers: { y: { shape: [size], init } }, steps }));
  expect(status).toBe('ok');
  expect(run?.notes).toMatchObject(message ? [{ buffer: 'y', message: expect.stringMatching(message) }] : []);
});

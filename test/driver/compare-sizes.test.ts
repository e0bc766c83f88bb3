import { expect, test } from 'vitest';
import { jobFor, useWorkbench } from './support';

const workbench = useWorkbench();

const source = `
kernel void one(global const int *x, global int *y, int n) { int i = get_global_id(0); if (i < n) y[i] = 2 * x[i]; }
kernel void renamed(global const int *a, global int *b) { b[get_global_id(0)] = 2 * a[get_global_id(0)]; }
kernel void strided(global const int *x, global int *y, int n, int tile) {
  for (int i = 0; i < tile; i++) y[get_global_id(0) * tile + i] = 2 * x[get_global_id(0) * tile + i];
}`;

const launch = (kernel: string, size: number, global: number, args: object = {}, [input, output] = ['x', 'y']) => ({
  buffers: { [input]: { shape: [size], init: { range: [1, 1] } }, [output]: { shape: [size] } },
  steps: [{ kernel, global: [global], args }],
});

const launches = {
  small: launch('one', 64, 64, { n: 64 }),
  large: launch('one', 256, 256, { n: 256 }),
  half: launch('one', 256, 256, { n: 128 }),
  otherNames: launch('renamed', 64, 64, {}, ['a', 'b']),
  tile4: launch('strided', 256, 64, { n: 256, tile: 4 }),
  tile8: launch('strided', 256, 32, { n: 256, tile: 8 }),
};

const compare = (first: string, second: string) =>
  workbench.compareJobs({
    job: jobFor(source, { launches }, { overrides: { launch: first } }),
    second: { overrides: { launch: second } },
  }) as Promise<any>;

test.each([
  ['large', 'small', { name: 'size of x', sizes: [256, 64] }],
  ['large', 'half', { name: 'n', sizes: [256, 128] }],
  ['large', 'otherNames', { name: 'size of the largest buffer', sizes: [256, 64] }],
])('%s against %s has times and no verdict', async (first, second, difference) => {
  const { timings, verdict, sizeDifferences } = await compare(first, second);
  expect(timings).toHaveLength(2);
  expect(verdict).toBeUndefined();
  expect(sizeDifferences).toContainEqual(difference);
});

test.each([
  ['tile4', 'tile8'],
  ['small', 'otherNames'],
])('%s against %s is one problem solved in two ways', async (first, second) => {
  expect(await compare(first, second)).toMatchObject({ verdict: { kind: expect.any(String) }, sizeDifferences: [] });
});

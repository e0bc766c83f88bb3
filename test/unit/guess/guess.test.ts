import { describe, expect, test } from 'vitest';
import { cases } from './kernels';
import { guessFor, kernelOf } from './support';

describe('with nothing set', () => {
  test.each(Object.entries(cases))('%s', async (_, { source, wanted }) => {
    expect(await guessFor(source)).toMatchObject(wanted);
  });

  test('a kernel that clears a buffer gets something to clear', async () => {
    const { init } = await guessFor('kernel void k(global int *a) { a[get_global_id(0)] = 0; }');
    expect(init.a).toMatchObject({ random: [1, 2] });
  });

  test('an index that cannot be bounded gets a generous buffer', async () => {
    const source = 'kernel void k(global float *a, global float *b) { b[0] = a[(int)tan(b[get_global_id(0)])]; }';
    expect((await guessFor(source)).a).toEqual([2 ** 20]);
  });

  test('an argument may have the name of a member of every object', async () => {
    const guess = await guessFor(
      'kernel void k(global int *constructor, int valueOf) { if (get_global_id(0) < valueOf) constructor[get_global_id(0)] = 1; }',
    );
    expect([guess.constructor, guess.valueOf]).toEqual([[1024], 1024]);
  });

  test('a group stays inside the limit of the kernel', async () => {
    const guess = await guessFor(cases.reduction.source, {}, { limits: { maxGroupSize: 16 } });
    expect(guess).toMatchObject({ local: [16], part: { count: 16 }, sums: [64] });
  });
});

describe('follows what is set', () => {
  test.each([
    ['saxpy', { scalars: { n: 1000 } }, { global: [1000], x: [1000], y: [1000] }],
    ['saxpy', { scalars: { n: 2 ** 28 } }, { global: [2 ** 28], x: [2 ** 28] }],
    ['saxpy', { global: [5000] }, { n: 5000, x: [5000] }],
    ['saxpy', { global: [64], scalars: { n: 10 } }, { global: [64], x: [10] }],
    [
      'saxpy',
      { global: [9], scalars: { n: 9, a: 1 }, shapes: { x: [9], y: [9] } },
      { global: [9], local: undefined, y: [9] },
    ],
    ['saxpy', { shapes: { x: [30, 20] } }, { n: 600, global: [600], y: [600] }],
    ['saxpy', { shapes: { x: [700], y: [300] } }, { n: 300, global: [300] }],
    ['saxpy', { scalars: { n: 1000 }, local: [64] }, { global: [1024], x: [1000] }],
    ['unguarded', { shapes: { a: [7] } }, { global: [7], b: [7] }],
    ['unguarded', { shapes: { a: [100] }, local: [16] }, { global: [96] }],
    ['unguarded', { global: [10], offset: [5] }, { a: [15] }],
    ['matmul', { shapes: { a: [30, 50], b: [50, 70] } }, { p: 30, r: 50, q: 70, global: [70, 30], c: [30, 70] }],
    ['matmul', { global: [100, 200] }, { q: 100, p: 200, r: 64, a: [200, 64], c: [200, 100] }],
    ['tiled', { scalars: { n: 512 } }, { global: [512, 512], c: [512, 512] }],
    ['severalPerItem', { scalars: { n: 1024 } }, { global: [256, 512], b: [1024, 1024] }],
    ['severalPerItem', { global: [8, 16] }, { n: 32, b: [32, 32] }],
    ['stencil', { shapes: { in: [480, 640] } }, { w: 640, h: 480, global: [640, 480], out: [480, 640] }],
    ['convolution', { shapes: { in: [100] } }, { global: [98], out: [98] }],
    ['convolution', { shapes: { taps: [7] } }, { m: 7, in: [1030] }],
    ['reduction', { scalars: { n: 1000 } }, { global: [1024], in: [1000], sums: [16] }],
    ['reduction', { shapes: { in: [5000] } }, { n: 5000, global: [5056], sums: [79] }],
    ['reduction', { global: [96] }, { n: 96, local: [32], sums: [3] }],
    ['reduction', { local: [256] }, { part: { count: 256 }, sums: [4] }],
    ['blas', { scalars: { n: 100000 }, global: [256] }, { x: [100000] }],
    ['blas', { scalars: { p: 3, q: 2 } }, { x: [3072] }],
    ['bytePitch', { scalars: { cols: 100, rows: 10 } }, { s: 800, dst: [10, 800] }],
    ['flattened', { shapes: { out: [20, 30] } }, { f: { width: 30, height: 20 }, global: [600] }],
    ['sparse', { shapes: { x: [50] } }, { init: { b: { random: [0, 50] } } }],
    ['images', { shapes: { in: [48, 64] } }, { global: [64, 48], out: [48, 64] }],
  ])('%s with %j', async (name, known, wanted) => {
    expect(await guessFor(cases[name].source, known)).toMatchObject(wanted);
  });
});

test.each(Object.keys(cases))('setting a value of %s to its guess changes nothing else', async (name) => {
  const guess = await guessFor(cases[name].source);
  const { kernel } = await kernelOf(cases[name].source);
  const settings = kernel.args.flatMap((arg) => {
    if (typeof guess[arg.name] === 'number') return { scalars: { [arg.name]: guess[arg.name] } };
    return arg.kind === 'buffer' || arg.kind === 'image' ? { shapes: { [arg.name]: guess[arg.name] } } : [];
  });
  if (!guess.offset) settings.push({ global: guess.global });
  if (guess.local) settings.push({ local: guess.local });
  for (const known of settings) {
    const { init: _, ...sizes } = guess;
    expect(await guessFor(cases[name].source, known), JSON.stringify(known)).toMatchObject(sizes);
  }
});

describe('without a body', () => {
  test.each([
    ['saxpy', {}, { global: [1024], n: 1024, x: [1024], y: [1024] }],
    ['saxpy', { shapes: { x: [77] } }, { global: [77], n: 77, y: [77] }],
    ['stencil', { scalars: { w: 30, h: 20 } }, { global: [30, 20], in: [20, 30], init: { out: undefined } }],
    ['reduction', {}, { local: [64], part: { count: 64 } }],
    ['images', {}, { global: [256, 256], out: [256, 256] }],
  ])('%s with %j', async (name, known, wanted) => {
    expect(await guessFor(cases[name].source, known, { hasBody: false })).toMatchObject(wanted);
  });
});

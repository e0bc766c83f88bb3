import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { guessFor, launchFor, sourceOf } from './support';

const guess = (name: string, known = {}) => guessFor(sourceOf(name), known);
const extent = fc.integer({ min: 2, max: 700 });

describe('a matrix gives its pitch and extents', () => {
  test.each<[string, string, (rows: number, columns: number) => object]>([
    ['columnSums', 'a', (rows, columns) => ({ n: rows, m: columns, ld: columns, x: [rows], y: [columns] })],
    ['rowSums', 'a', (rows, columns) => ({ m: rows, n: columns, ld: columns, first: 0 })],
    ['gemm', 'b', (rows, columns) => ({ p: rows, n: columns, ldb: columns, lda: rows, ldc: columns })],
    ['transpose', 'in', (rows, columns) => ({ h: rows, w: columns, out: [columns, rows] })],
    ['crop', 'in', (rows, columns) => ({ inH: rows, inW: columns, pitch: columns })],
  ])('%s, for any shape of %s', async (name, buffer, wanted) => {
    const property = fc.asyncProperty(extent, extent, async (rows, columns) => {
      expect(await guess(name, { shapes: { [buffer]: [rows, columns] } })).toMatchObject(wanted(rows, columns));
    });
    await fc.assert(property, { seed: 2, numRuns: 12 });
  });

  test.each([
    ['columnSums', { a: [150, 208], y: [200] }, { m: 200, n: 150, ld: 208 }],
    ['columnSums', { a: [30000], x: [150], y: [200] }, { m: 200, n: 150, ld: 200 }],
    ['gemm', { a: [30, 56], b: [50, 72], c: [30, 70] }, { m: 30, n: 70, p: 50, lda: 56, ldb: 72, ldc: 70 }],
    ['pixels', { rgb: [48, 50, 3] }, { w: 50, h: 48, pitch: 150 }],
    ['halve', { in: [100, 200] }, { w: 100, h: 50, pitch: 200 }],
    ['padded', { in: [32, 52] }, { w: 50, h: 30 }],
    ['wholeTiles', { a: [5, 40] }, { ld: 40, global: [32, 5] }],
    ['square', { a: [50, 30] }, { n: 30 }],
    ['rowPerGroup', { src: [8, 400] }, { cols: 100, rowBytes: 400, global: [512], local: [64] }],
    ['byteStrides', { t: [5, 6, 28] }, { ne0: 7, ne1: 6, ne2: 5, nb0: 4, nb1: 28, nb2: 168 }],
  ])('%s with %j', async (name, shapes, wanted) => {
    expect(await guess(name, { shapes })).toMatchObject(wanted);
  });

  test.each([
    ['int rows, int cols', 'b[i % cols * rows + i / cols] = a[i]', { rows: 6, cols: 10 }],
    ['int p, int q', 'b[i] = a[i] + i / p', { q: 6, p: 10 }],
    ['int width, int height', 'b[i] = a[i]', { height: 6, width: 10 }],
  ])('to (%s), where one position runs through all of it', async (sizes, body, wanted) => {
    const source = `kernel void k(global const float *a, global float *b, ${sizes}) {
      int i = get_global_id(0);
      if (i < ${Object.keys(wanted).join(' * ')}) ${body};
    }`;
    expect(await guessFor(source, { shapes: { a: [6, 10] } })).toMatchObject(wanted);
  });

  test('a note says so when no launch in bounds follows the rows', async () => {
    const { notes } = await launchFor(sourceOf('square'), { shapes: { a: [30, 50] } });
    expect(notes).toMatchObject([{ kind: 'guess-shears' }]);
  });
});

describe('setting one value leaves the others that fit', () => {
  const shapes = { a: [150, 200] };

  test('for any part of the matrix, and for one that is too large', async () => {
    const part = fc.record(
      { m: fc.integer({ min: 1, max: 200 }), n: fc.integer({ min: 1, max: 160 }) },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(part, async (scalars) => {
      expect(await guess('columnSums', { shapes, scalars })).toMatchObject({ m: 200, n: 150, ld: 200, ...scalars });
    });
    await fc.assert(property, { seed: 2, numRuns: 30, examples: [[{ n: 151 }], [{ n: 1 }], [{ m: 1 }]] });
  });

  test.each([
    ['rowSums', { shapes, scalars: { first: 5 } }, { m: 150, n: 195, ld: 200 }],
    ['rowSums', { shapes, scalars: { first: 400 } }, { m: 148, n: 200, ld: 200 }],
    ['crop', { shapes: { in: [48, 80] }, scalars: { inW: 70 } }, { outW: 80, outH: 48, pitch: 80 }],
    ['columnSums', { scalars: { ld: 200 } }, { m: 200, n: 256 }],
    ['columnSums', { scalars: { ld: 300 } }, { m: 256, n: 256 }],
    ['slices', { scalars: { slicePitch: 2000 } }, { nx: 32, ny: 32, rowPitch: 32 }],
    ['rowPerGroup', { scalars: { cols: 100 } }, { global: [1024], rowBytes: 400 }],
  ])('%s with %j', async (name, known, wanted) => {
    expect(await guess(name, known)).toMatchObject(wanted);
  });

  test.each([
    ['gemm', { a: [30, 56], b: [50, 72] }],
    ['crop', { in: [48, 80] }],
    ['slices', { v: [5, 6, 7] }],
    ['byteStrides', { t: [5, 6, 28] }],
    ['rowPerGroup', { src: [8, 400] }],
    ['halve', { in: [100, 200] }],
    ['scanInPlace', { x: [200] }],
  ])('writing down any guess of %s with %j changes nothing', async (name, given) => {
    const first = await guess(name, { shapes: given });
    const scalars = Object.entries(first).filter(([, value]) => typeof value === 'number');
    for (const known of [{ global: first.global }, ...scalars.map(([key, value]) => ({ scalars: { [key]: value } }))])
      expect(await guess(name, { shapes: given, ...known }), JSON.stringify(known)).toEqual(first);
  });
});

describe('a kernel whose groups would need each other runs as one', () => {
  test.each(['scanInPlace', 'reverseInPlace', 'sortInPlace', 'oneTotal', 'localByGlobalId'])('%s', async (name) => {
    expect(await guess(name)).toMatchObject({ global: [64], local: [64] });
  });

  test.each([
    ['scanInPlace', { shapes: { x: [200] } }, { n: 200, global: [256], local: [256] }],
    ['scanInPlace', { local: [32] }, { n: 32, global: [32] }],
    ['scanInPlace', { global: [512] }, { n: 512, local: [512] }],
    ['reverseInPlace', { shapes: { x: [100] } }, { global: [100], local: [100] }],
    ['oneTotal', { shapes: { in: [5000] } }, { n: 5000, global: [64], local: [64] }],
    ['fixedTile', { scalars: { n: 200 } }, { global: [64], local: [64] }],
    ['oneGroup', { scalars: { n: 200 } }, { global: [256], local: [256] }],
  ])('%s with %j', async (name, known, wanted) => {
    expect(await guess(name, known)).toMatchObject(wanted);
  });

  test('a size that no group holds is kept, with a note', async () => {
    expect(await launchFor(sourceOf('scanInPlace'), { scalars: { n: 5000 } })).toMatchObject({
      global: [5056],
      notes: [{ kind: 'guess-races' }],
    });
  });

  test('groups that keep to their own part stay several', async () => {
    expect(await guess('groupSumsInPlace')).toMatchObject({ global: [1024], local: [64] });
  });
});

import { describe, expect, test } from 'vitest';
import { decodeLanes, encodeValue } from '../../../core/data/encode';
import { emptyScope } from '../../../core/expr/evaluate';
import type { PadData } from '../../../core/pad/schema';
import type { ClType } from '../../../core/types/cl-type';
import { BufferOps, type TypedBuffer } from '../../../native-bridge/worker/data/buffer-ops';
import { dispose } from '../../../native-bridge/opencl/owned';
import { openDevice, particle, typeOf } from './support';

const { session, host, device, make, bytesOf } = openDevice();
const exact = { rtol: 0, atol: 0, ulp: 0 };
const count = 4099;
const asGpu = Object.create(session, {
  type: { value: 'GPU' },
  createBuffer: { value: (bytes: number) => session.createBuffer(bytes) },
});

async function put({ memory, type }: TypedBuffer, index: number, value: any) {
  dispose(await session.queue.write(memory, index * type.sizeBytes, encodeValue(value, type, emptyScope)));
}

describe('helper kernels make the same bytes as the host', () => {
  const cases: [string | ClType, PadData[]][] = [
    ['float', [{ random: [-3, 7], seed: 5 }, { random: [-3e38, 3e38] }, { random: [-1, 0] }, { range: [0.1, 0.7] }]],
    ['half', [{ random: [0, 1], seed: '0xffffffffffffffff' }]],
    ['double', [{ random: [-1e308, 1e308] }, { range: [-1, '1 / 3'] }]],
    ['uint2', [{ random: [0, 2 ** 32] }, { random: [7, 3e9] }, { range: [1e6, -3] }]],
    ['ulong', [{ random: [0, '1 << 64'] }, { random: [5, '1e19'] }, { random: [0, 10] }, { range: ['1 << 63', 3] }]],
    [particle, [{ random: [-200, 200], seed: 9 }]],
  ];
  test.each(cases.map(([type, forms]) => [typeOf(type).name, type, forms] as const))('%s', async (_, type, forms) => {
    for (const form of forms) {
      const [onHost, onDevice] = [await make(type, [count], form), await make(type, [count], form, device)];
      expect([onHost.kinds.at(-1), onDevice.kinds.at(-1)]).toEqual(['write', 'fill']);
      expect((await bytesOf(onDevice)).equals(await bytesOf(onHost)), JSON.stringify(form)).toBe(true);
    }
  });
});

describe('helper kernels find the same as the host', () => {
  const specials = { 5: 'nan', 70: 'inf', 71: '-inf', 900: '-0.0', 4098: 'nan' };
  test.each([
    ['float', [-5, 5], specials],
    ['half', [-5, 5], specials],
    ['double', [-1e300, 1e300], specials],
    ['long', ['LONG_MIN', 'LONG_MAX'], { 5: 'LONG_MAX', 4098: 'LONG_MIN' }],
    ['uchar3', [0, 256], {}],
  ] as const)('%s', async (type, [low, high], planted) => {
    const a = await make(type, [count], { random: [low, high], seed: 1 });
    const b = await make(type, [count], { random: [low, high], seed: 2 });
    for (const [index, value] of Object.entries(planted)) await put(a, Number(index), value);
    if (5 in planted) await put(b, 5, planted[5]);
    const grid = { start: 3, pitch: 64, width: 50, height: 60, cellWidth: 19, cellHeight: 9 };
    const selections = type === 'float' || type === 'long' ? [{}, { minus: b }] : [{ minus: b }];
    for (const selection of selections) {
      const { mean, ...summary } = await host.summarize(a, selection);
      const { mean: deviceMean, ...deviceSummary } = await device.summarize(a, selection);
      expect(deviceSummary).toEqual(summary);
      expect(deviceMean! / mean!).toBeCloseTo(1, 9);
      const bounds = [Number(summary.min) / 2, Number(summary.max), 37, selection] as const;
      expect(await device.histogram(a, ...bounds)).toEqual(await host.histogram(a, ...bounds));
      // Sums depend on the order of their terms.
      const cellsBy = async (ops: typeof host) =>
        Array.from((await ops.cells(a, grid, [0], selection.minus))[0], (value, at) =>
          at % 3 < 2 ? value : value.toPrecision(8),
        );
      expect(await cellsBy(device)).toEqual(await cellsBy(host));
    }
    const c = await make(type, [count], { random: [low, high], seed: 3 });
    for (const tolerance of [exact, { rtol: 0.5, atol: 1, ulp: 0 }, { ...exact, ulp: 3000 }]) {
      expect(await device.compare(a, b, tolerance)).toEqual(await host.compare(a, b, tolerance));
      expect(await device.compare(c, b, tolerance)).toEqual(await host.compare(c, b, tolerance));
    }
    expect(await device.compare(a, a, exact)).toMatchObject({
      passed: true,
      maxAbsoluteError: 0,
      maxRelativeError: 0,
      maxUlpError: 0,
    });
  });
});

test('the kernels give the same when their work is split as on a GPU', async () => {
  using grouped = new BufferOps(asGpu, { toBuild: 0, onceBuilt: 0 });
  const [shape, data] = [[300_001], { random: [-1000, 1000] } satisfies PadData];
  const [a, b] = [await make('int', shape, data, grouped), await make('int', shape, data)];
  for (const index of [77_777, 299_000]) await put(b, index, 5000);
  expect(await grouped.compare(a, b, exact)).toMatchObject({ mismatches: 2, firstMismatch: { index: 77_777 } });
  expect(await grouped.summarize(b)).toEqual(await host.summarize(b));
  expect(await grouped.histogram(b, -900, 900, 256)).toEqual(await host.histogram(b, -900, 900, 256));
  const grid = { start: 5, pitch: 500, width: 499, height: 599, cellWidth: 11, cellHeight: 3 };
  expect(await grouped.cells(b, grid, [0])).toEqual(await host.cells(b, grid, [0]));
});

test('on a GPU, repeated work moves to the device', async () => {
  using ops = new BufferOps(asGpu, { toBuild: 2500, onceBuilt: 100 });
  const kinds = [];
  for (const length of [1000, 1000, 1000, 100, 99])
    kinds.push(...(await make('int', [length], { range: [0, 1] }, ops)).kinds);
  expect(kinds).toEqual(['write', 'write', 'fill', 'fill', 'write']);
});

test('a histogram spans the widest range of doubles', async () => {
  const buffer = await make('double', [8], { expr: '(i - 3.5) * 4e307' });
  for (const ops of [host, device])
    expect((await ops.histogram(buffer, -1.6e308, 1.6e308, 4)).counts).toEqual([2, 2, 2, 2]);
});

test('a summary skips padding and what is not finite', async () => {
  const buffer = await make('float3', [2], { values: [1, 2, 'inf', 'nan', 4, 5] });
  expect(await host.summarize(buffer)).toEqual({
    min: 1,
    max: 5,
    mean: 3,
    nanCount: 1,
    infinityCount: 1,
    firstNanIndex: 1,
  });
  expect(await host.summarize(buffer, { lane: 1 })).toMatchObject({ min: 2, max: 4 });
  expect(await host.summarize(await make('float', [9], { fill: 'nan' }))).toEqual({
    nanCount: 9,
    infinityCount: 0,
    firstNanIndex: 0,
  });
});

test('a value passes within the tolerances or within the ULPs', async () => {
  const wanted = await make('float', [5], { values: [1, 100, 'nan', 0, 'inf'] });
  const got = await make('float', [5], { values: ['1 + 2 * FLT_EPSILON', 101, 'nan', '-0.0', 'inf'] });
  expect(await host.compare(got, wanted, exact)).toMatchObject({
    mismatches: 2,
    maxAbsoluteError: 1,
    maxRelativeError: 0.01,
    maxUlpError: 131072,
    firstMismatch: { index: 0, lane: 0, got: 1.0000002, wanted: 1 },
  });
  expect((await host.compare(got, wanted, { ...exact, ulp: 2 })).firstMismatch?.index).toBe(1);
  expect((await host.compare(got, wanted, { rtol: 0.005, atol: 0.5, ulp: 0 })).passed).toBe(true);
  await put(got, 4, 'FLT_MAX');
  expect((await host.compare(got, wanted, { rtol: 1, atol: 1, ulp: 9 })).maxAbsoluteError).toBe('inf');
});

test('64-bit integers that differ by one do not match', async () => {
  const [a, b] = [await make('ulong', [1], { fill: 'ULONG_MAX' }), await make('ulong', [1], { fill: 'ULONG_MAX - 1' })];
  expect((await host.compare(a, b, exact)).firstMismatch).toMatchObject({
    got: '18446744073709551615',
    wanted: '18446744073709551614',
  });
});

test('work that spans several chunks finds each mismatch in turn', async () => {
  const shape = [3_000_001];
  const [a, b] = [await make('int', shape, { range: [0, 1] }), await make('int', shape, { expr: 'i' })];
  for (const index of [1_048_576, 3_000_000]) await put(a, index, -1);
  expect((await host.compare(a, b, exact)).mismatches).toBe(2);
  const found = await Promise.all([0, 1_048_577, 3_000_001].map((start) => host.findMismatch(a, b, exact, start)));
  expect(found).toEqual([1_048_576, 3_000_000, undefined]);
});

test.each([
  ['short', 7, 3, ['fill']],
  ['float3', [1, 2, 3], 5, ['fill']],
  [particle, { tag: 1, at: [2, 3, 4], id: 5 }, 8, ['write']],
  [particle, 0, 3, ['fill']],
] as const)('fill repeats one element (%#)', async (type, fill: any, length, kinds) => {
  const buffer = await make(type, [length], { fill });
  expect(await bytesOf(buffer)).toEqual(Buffer.concat(Array(length).fill(encodeValue(fill, buffer.type, emptyScope))));
  expect(buffer.kinds).toEqual(kinds);
});

test('a reference of another type is converted, and is otherwise refused', async () => {
  const [reference, got] = [await make('double', [3], { range: [0.1, 1] }), await make('float', [3])];
  await expect(host.compare(got, reference, exact)).rejects.toThrow('same type and size');
  await host.convert(reference, got);
  expect(decodeLanes(await bytesOf(got), got.type, 3)).toEqual([0.1, 1.1, 2.1]);
});

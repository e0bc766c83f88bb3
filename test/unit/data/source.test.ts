import { expect, test } from 'vitest';
import { decodeLanes, encodeValue } from '../../../core/data/encode';
import { imageFormat, rgbaLanes } from '../../../core/data/image';
import { planData, planExpect } from '../../../core/data/source';
import { context, generated, particle, typeOf } from './support';

test.each([
  [{ fill: 'n / 100' }, 'float', [2], [0.1, 0.1]],
  [{ fill: 0.1 }, 'half2', [1], [0.1, 0.1]],
  [
    { fill: { tag: -1, at: [1, 2, 'inf'], id: '9007199254740993' } },
    particle,
    [1],
    [-1, 1, 2, 'inf', '9007199254740993'],
  ],
  [{ values: [1, 2, 3, 4, 5, 'n'] }, 'int3', [2], [1, 2, 3, 4, 5, 10]],
  [{ range: [5, -2] }, 'char2', [2], [5, 3, 1, -1]],
  [{ range: ['ULONG_MAX', -1] }, 'ulong', [2], ['18446744073709551615', '18446744073709551614']],
  [{ expr: 'z * 100 + y * n + x' }, 'int', [2, 1, 3], [0, 1, 2, 100, 101, 102]],
  [{ expr: 'y + z + i / 2' }, 'float', [3], [0, 0.5, 1]],
  [{ expr: 'i * n + lane' }, 'uint2', [2], [0, 1, 10, 11]],
  [{ expr: '(i * 6364136223846793005 + 1) & 0xffff' }, 'ushort', [2], [1, 32558]],
] as const)('%j', (data: any, type, shape, lanes) => {
  expect(
    generated(
      data,
      type,
      [...shape],
      shape.reduce((a: number, b) => a * b, 1),
    ),
  ).toEqual(lanes);
});

test.each([
  [{ fill: 256 }, 'uchar', '256 does not fit uchar'],
  [{ fill: -1 }, 'uint', 'does not fit uint'],
  [{ fill: 0.5 }, 'int', 'not an integer'],
  [{ fill: 'nan' }, 'int', 'does not fit'],
  [{ fill: 2 ** 60 }, 'long', 'past 2^53'],
  [{ fill: 70000 }, 'half', 'too large for half'],
  [{ fill: [1, 2] }, 'float3', 'an array of 3'],
  [{ fill: { tag: 1 } }, particle, 'Add at, id'],
  [{ fill: { tag: 1, at: 0, id: 0, ID: 0 } }, particle, 'no field ID'],
  [{ values: [1, 2] }, 'int', 'needs 3'],
  [{ values: [1, 2, 1e10] }, 'int', 'values[2]'],
  [{ range: [254, 1] }, 'uchar', 'Value 2 of the range'],
  [{ range: [0, 0.5] }, 'int', 'not an integer'],
  [{ range: [0, 'inf'] }, 'float', 'finite'],
  [{ random: [0, 257] }, 'uchar', 'does not fit'],
  [{ random: [1, 1] }, 'float', 'No float'],
  [{ expr: 'i / 2' }, 'int', 'at i = 1'],
  [{ expr: 'm' }, 'int', 'm is not a var'],
  [{ fill: 1, range: [0, 1] }, 'int', 'Keep one'],
  [{ seed: 1 }, 'int', 'goes with "random"'],
  [{ file: 'a.txt' }, 'int', 'ends in .npy'],
] as const)('%j is refused', (data: any, type, message) =>
  expect(() => generated(data, type, [3], 3)).toThrow(message),
);

test('an expectation is exact unless it says otherwise', () => {
  const target = { type: typeOf('float'), shape: [1] };
  expect(planData(undefined, target, context)).toEqual({ kind: 'zeros' });
  expect(planExpect({ file: 'c.npy', rtol: '1 / n' }, target, context)).toEqual({
    source: { kind: 'file', path: '/pad/c.npy' },
    tolerance: { rtol: 0.1, atol: 0, ulp: 0 },
  });
  expect(planExpect({ buffer: 'b' }, target, context).source).toEqual({ kind: 'buffer', name: 'b' });
  expect(() => planExpect({ atol: 1 }, target, context)).toThrow('does not say what is expected');
  expect(() => planExpect({ fill: 0, atol: -1 }, target, context)).toThrow('zero or more');
});

test('floats print with the digits that identify them', () => {
  const printed = (value: string, type: string) =>
    decodeLanes(encodeValue(value, typeOf(type), context.scope), typeOf(type), 1)[0];
  const values = [
    printed('1 / 3', 'half'),
    printed('1 / 3', 'float'),
    printed('FLT_MAX', 'float'),
    printed('1e-45', 'float'),
  ];
  expect(values).toEqual([0.3333, 0.33333334, 3.4028235e38, 1e-45]);
});

test('an image format names its stored pixel', () => {
  expect(imageFormat({ order: 'CL_RGBA', channelType: 'unorm_int8' })).toMatchObject({
    orderCode: 0x10b5,
    channelTypeCode: 0x10d2,
    pixel: { name: 'uchar4' },
  });
  expect(imageFormat({ order: 'RGB', channelType: 'UNORM_SHORT_565' }).pixel.name).toBe('ushort');
  expect(() => imageFormat({ order: 'RGB', channelType: 'FLOAT' })).toThrow('Use RGBA');
  expect(rgbaLanes('CL_sBGRA')).toEqual([2, 1, 0, 3]);
});

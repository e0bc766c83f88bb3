import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generated, particle } from './support';

// Worked out in Python from docs/data.md. These never change: users' saved results depend on them.
test.each([
  ['char', '-128', '128', [-32, 122, -51, 88]],
  ['uchar', '0', '256', [96, 250, 77, 216]],
  ['short', '-1000', '1000', [-244, 956, -397, 691]],
  ['ushort', '0', '65536', [24801, 64121, 19768, 55426]],
  ['int', '-2147483648', '2147483648', [-522077391, 2054799904, -851928247, 1484960109]],
  ['uint', '0', '3000000000', [1135333155, 2935261153, 904934994, 2537232653]],
  [
    'long',
    '-9223372036854775808',
    '9223372036854775808',
    ['-2242305319498750795', '8825298390010576030', '-3659003957427880495', '6377855104208836414'],
  ],
  [
    'ulong',
    '5',
    '10000000000000000000',
    ['3784443850611825633', '9784203843641145567', '3016449980111816897', '8457442179890491857'],
  ],
  ['half', '0', '1', [0.3782, 0.978, 0.3015, 0.845]],
  ['float', '-1', '1', [-0.24311128, 0.9568407, -0.39671007, 0.6914883]],
  ['double', '-1.0', '1.0', [-0.24311122987763506, 0.9568407687282289, -0.39671000397763684, 0.6914884359780981]],
])('seed 1 gives the frozen %s values', (type, low, high, wanted) => {
  const at = (first: number, count: number) =>
    generated({ random: [low, high], seed: 1 }, type, [2 ** 34], count, first);
  expect([...at(0, 3), ...at(2 ** 33 + 5, 1)]).toEqual(wanted);
});

test('padding takes no part in the count of lanes', () => {
  const flat = generated({ random: [0, 1] }, 'float', [12], 12);
  expect(generated({ random: [0, 1] }, 'float3', [4], 4)).toEqual(flat);
  expect(generated({ random: [0, 1] }, 'float4', [3], 2, 1)).toEqual(flat.slice(4));
  expect(generated({ random: [0, 1] }, particle, [1], 1)).toEqual([0, ...flat.slice(1, 4), '0']);
});

test('high is never reached, however narrow the interval', () => {
  expect(new Set(generated({ random: [2048, 2052] }, 'half', [999], 999))).toEqual(new Set([2048, 2050]));
  expect(new Set(generated({ random: [-1, 2] }, 'int', [999], 999))).toEqual(new Set([-1, 0, 1]));
  const property = fc.property(fc.integer({ min: -1e6, max: 1e6 }), fc.integer({ min: 1, max: 3 }), (low, width) =>
    generated({ random: [low, low + width] }, 'float', [99], 99).every(
      (value) => +value >= low && +value < low + width,
    ),
  );
  fc.assert(property, { seed: 1 });
});

test('neighbouring values and neighbouring seeds are independent and uniform', () => {
  const count = 1 << 16;
  const [a, b] = [0, 1].map((seed) => generated({ random: [0, 16], seed }, 'int', [count + 1], count + 1).map(Number));
  for (const other of [a.slice(1), b]) {
    const pairs = Array(256).fill(0);
    for (let k = 0; k < count; k++) pairs[a[k] * 16 + other[k]]++;
    const chiSquared = pairs.reduce((sum, seen) => sum + (seen - 256) ** 2 / 256, 0);
    expect(chiSquared).toBeGreaterThan(190);
    expect(chiSquared).toBeLessThan(330);
  }
});

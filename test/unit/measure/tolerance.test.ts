import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usualTolerance } from '../../../core/measure/agreement';
import { Magnitudes } from '../../../core/measure/magnitudes';
import { seededRandom } from '../../../core/measure/random';
import { numericType } from '../../../core/types/cl-type';

function atolFor(values: number[]): number {
  const magnitudes = new Magnitudes();
  magnitudes.add(Float64Array.from(values));
  return usualTolerance(numericType('float', 4), new Map([['float', magnitudes]])).atol;
}

const many = (count: number, value: (index: number) => number) => Array.from({ length: count }, (_, at) => value(at));

test('integers must match exactly, and what the user asks for wins', () => {
  expect(usualTolerance(numericType('int'), new Map())).toEqual({ rtol: 0, atol: 0, ulp: 0 });
  expect(usualTolerance(numericType('int'), new Map(), { atol: 2 })).toEqual({ rtol: 0, atol: 2, ulp: 0 });
});

test('a sentinel of any size, sign or frequency leaves the tolerance in scale with the other values', () => {
  const sentinels = fc.constantFrom(1e3, -1e4, 1e6, 1e9, -1e30, 3.4e38, 1.7e308, Infinity, -Infinity, NaN);
  const counts = fc.constantFrom(1, 2, 50, 2000);
  const isInScale = (sentinel: number, marked: number, real: number, seed: number) => {
    const random = seededRandom(seed);
    const atol = atolFor([...many(marked, () => sentinel), ...many(real, () => 1 + random())]);
    return atol > 0 && atol <= 2e-4;
  };
  fc.assert(fc.property(sentinels, counts, counts, fc.nat(), isInScale), { seed: 1, numRuns: 300 });
});

test('a few large values among zeros leave the zeros little room', () => {
  expect(atolFor(many(256, (at) => (at ? 0 : 3.4e38)))).toBe(1e-5);
  expect(atolFor(many(256, (at) => (at % 2 ? 0 : -1e9)))).toBe(1e-5);
  expect(atolFor(many(65_536, (at) => (at % 100 ? 0 : 1e9 + at)))).toBe(1e-5);
  // A rectified sum may land just either side of zero.
  expect(atolFor(many(4096, (at) => Math.max(0, 2048 - at)))).toBeGreaterThan(1e-2);
});

test('values of widely mixed scales are held to the smallest', () => {
  const random = seededRandom(1);
  expect(atolFor(many(4096, (at) => (at % 2 ? 1e6 : 1e-3) * random()))).toBeLessThan(2e-7);
  expect(atolFor(many(4096, (at) => (at ? 1e6 * (1 + random()) : 3)))).toBeLessThan(1e-4);
  expect(atolFor(many(256, (at) => (at < 3 ? 1e3 * (at + 1) : 1)))).toBeLessThan(1e-4);
  expect(atolFor(many(4096, () => 10 ** (20 * random() - 10)))).toBeLessThan(1e-11);
});

test('sums that cancel at random keep their room', () => {
  const atols = many(200, (seed) => {
    const random = seededRandom(seed * 7919);
    return atolFor(many(2000, () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())));
  });
  expect(Math.max(...atols)).toBeLessThan(6e-5);
  expect(atols.filter((atol) => atol < 1e-5).length).toBeLessThan(4);
});

test('an output with no finite value but zero has no absolute tolerance', () => {
  expect(atolFor([0, -0, NaN, Infinity])).toBe(0);
});

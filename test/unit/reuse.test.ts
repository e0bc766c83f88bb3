import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reuseEqual } from '../../core/reuse';

const seeded = { seed: 7, numRuns: 500 };

test('reusing equal parts changes no value, and keeps the objects that are equal', () => {
  const before = { same: [{ a: 1 }], other: { b: 1 } };
  const reused = reuseEqual(before, { same: [{ a: 1 }], other: { b: 2 } });
  expect(reused.same).toBe(before.same);
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (one, other) => {
      expect(JSON.stringify(reuseEqual(one, other))).toBe(JSON.stringify(other));
      const plain = structuredClone(one);
      expect(reuseEqual(plain, structuredClone(one))).toBe(plain);
    }),
    seeded,
  );
});

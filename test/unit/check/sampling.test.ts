import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupSizeOf } from '../../../core/check/sampling';

test('a group size that was left out divides the launch, and is no larger than 64', () => {
  expect(groupSizeOf({ global: [1024, 1024] } as any)).toEqual([8, 8]);
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 2 ** 30 }), { minLength: 1, maxLength: 3 }), (global) => {
      const local = groupSizeOf({ global } as any);
      expect(local.map((size, axis) => global[axis]! % size)).toEqual(global.map(() => 0));
      expect(local.reduce((a, b) => a * b)).toBeLessThanOrEqual(64);
    }),
    { seed: 6 },
  );
});

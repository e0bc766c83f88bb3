import fc from 'fast-check';
import { expect, test } from 'vitest';
import { characterColumn, smallestChange, unitColumn } from '../../../core/editing/changes';
import { withLineEndsOf } from '../../../core/editing/line-ends';

const seeded = { seed: 7, numRuns: 500 };

const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r', '\r\n', 'é', '😀', '😁') });
const linesOf = (value: string) => value.split(/\r\n|\r|\n/);

test('columns convert between characters and UTF-16 units', () => {
  expect(unitColumn('é😀x', 3)).toBe(4);
  expect(characterColumn('é😀x', 4)).toBe(3);
});

test('the smallest change gives the new text, and cuts no pair', () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { start, end, text: middle } = smallestChange(before, after);
      expect(before.slice(0, start) + middle + before.slice(end)).toBe(after);
      expect(() => encodeURI(middle)).not.toThrow();
    }),
    seeded,
  );
});

test('lines that were not edited keep their own ends', () => {
  expect(withLineEndsOf('a\r\nb\nc\r\nd', 'a\nnew\nb\nc\nd')).toBe('a\r\nnew\r\nb\nc\r\nd');
  fc.assert(
    fc.property(text, text, (original, other) => {
      expect(withLineEndsOf(original, linesOf(original).join('\n'))).toBe(original);
      expect(linesOf(withLineEndsOf(original, linesOf(other).join('\n')))).toEqual(linesOf(other));
    }),
    seeded,
  );
});

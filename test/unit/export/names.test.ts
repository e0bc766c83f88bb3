import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cString } from '../../../core/export/literals';
import { commentText, fileNames, identifiers } from '../../../core/export/names';

const nasty = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('a', 'A', 'a_2', '..', 'NUL.h', '*/', '??/', '', '-x', 'x.'),
);

test('any names become distinct, plain identifiers and file names', () => {
  fc.assert(
    fc.property(fc.uniqueArray(nasty), (names) => {
      for (const [nameOf, form] of [
        [identifiers('buf'), /^buf_\w*$/],
        [fileNames(), /^(?!nul(\.|$))\w[\w.-]*(?<!\.)$/i],
      ] as const) {
        const made = names.map((name) => nameOf(name));
        for (const name of made) expect(name).toMatch(form);
        expect(new Set(made.map((name) => name.toLowerCase())).size).toBe(names.length);
      }
    }),
    { seed: 9 },
  );
});

test('any text stays inside its string and its comment', () => {
  fc.assert(
    fc.property(nasty, (text) => {
      expect(cString(text)).toMatch(/^"([ !#->@-[\]-~]|\\["\\?n]|\\[0-7]{3})*"$/);
      expect(commentText(text)).not.toMatch(/[*/\\?\n\r]/);
    }),
    { seed: 9 },
  );
});

import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { optionWords, withFlag, withLanguageVersion } from '../../../core/build/standard-options';
import { listOfText, numberOfText, sliderRange, textOfValue, valueOfText } from '../../../core/form/field-text';
import { withLineEndsOf } from '../../../core/editing/line-ends';
import { movePad } from '../../../core/pad/move';
import { editablePad, editSeededPad } from '../../../core/pad/unchecked';
import { relativePath, resolvePath } from '../../../core/paths';
import { reuseEqual } from '../../../core/reuse';
import { characterColumn, smallestChange, unitColumn } from '../../../core/editing/changes';

const seeded = { seed: 7, numRuns: 500 };
const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r', '\r\n', 'é', '😀', '😁') });
const linesOf = (value: string) => value.split(/\r\n|\r|\n/);

describe('text', () => {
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
});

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

describe('paths', () => {
  const parts = fc.array(fc.constantFrom('a', 'b', 'my dir', 'é'), { minLength: 1, maxLength: 4 });

  test.each([
    ['/', posix],
    ['C:\\', win32],
    ['\\\\server\\share\\', win32],
  ])('agree with Node under %s', (root, node) => {
    fc.assert(
      fc.property(parts, parts, (from, to) => {
        const [folder, path] = [node.join(root, ...from), node.join(root, ...to)];
        expect(relativePath(folder, path)).toBe(node.relative(folder, path).replaceAll('\\', '/') || '.');
        expect(resolvePath(folder, relativePath(folder, path))).toBe(path);
      }),
      seeded,
    );
  });

  test('another drive stays absolute', () => expect(relativePath('C:\\a', 'D:\\a\\k.cl')).toBe('D:\\a\\k.cl'));
});

describe('form text', () => {
  test('numbers that JSON would change stay text', () => {
    expect(['12', '1e-3', '9007199254740993', '0x10', '010', '-0', '1e999', 'n / 2'].map(numberOfText)).toEqual([
      12,
      0.001,
      '9007199254740993',
      '0x10',
      '010',
      '-0',
      '1e999',
      'n / 2',
    ]);
    expect(valueOfText('{"id": 18446744073709551615, "at": [1, "n"]}')).toEqual({
      id: '18446744073709551615',
      at: [1, 'n'],
    });
    expect(listOfText('roundUp(n, 16), 8,')).toEqual(['roundUp(n, 16)', 8]);
  });

  test('what is shown reads back as itself, and no text throws', () => {
    const number = fc.oneof(
      fc.integer(),
      fc.double({ min: 1e-30, max: 1e9, noNaN: true }),
      fc.constantFrom('n', 'min(a, b)', 'nan'),
    );
    const value = fc.oneof(number, fc.array(number, { minLength: 2 }), fc.record({ x: number, y: fc.array(number) }));
    fc.assert(
      fc.property(value, (shown) => {
        expect(valueOfText(textOfValue(shown))).toEqual(shown);
      }),
      seeded,
    );
    fc.assert(
      fc.property(fc.string(), (typed) => valueOfText(typed) !== undefined),
      seeded,
    );
  });

  test("a slider's range holds its value", () => {
    const values = fc.oneof(
      fc.integer().map((value) => [value, true] as const),
      fc.float({ noNaN: true, noDefaultInfinity: true }).map((value) => [value, false] as const),
    );
    fc.assert(
      fc.property(values, ([value, isInteger]) => {
        const { min, max, step } = sliderRange(value, isInteger);
        return min <= value && value <= max && step > 0 && (!isInteger || (value - min) % step === 0);
      }),
      seeded,
    );
  });
});

describe('pads', () => {
  test('a moved pad names the same files, and keeps its comments', () => {
    const pad = `{ // note
      "version": 1, "sources": ["k.cl", "lib.cl"], "includePaths": ["/usr/include", "."],
      "launches": { "big": { "buffers": { "a": { "expect": { "file": "data/a.npy" } } } } } }`;
    const moved = movePad(pad, '/p/k.clpad.json', '/p/copy/j.clpad.json', { '/p/k.cl': '/p/copy/j.cl' });
    expect(moved).toContain('// note');
    expect(parse(moved)).toMatchObject({
      sources: ['j.cl', '../lib.cl'],
      includePaths: ['/usr/include', '..'],
      launches: { big: { buffers: { a: { expect: { file: '../data/a.npy' } } } } },
    });
  });

  test('a seed that is one edit behind undoes nothing', () => {
    const seed = [{ path: ['steps'], value: [{ kernel: 'k' }] }];
    const once = editSeededPad('{ "steps": [] }', seed, [{ path: ['steps', 0, 'global'], value: [4] }]);
    const twice = editSeededPad(once, seed, [{ path: ['steps', 0, 'local'], value: [2] }]);
    expect(parse(twice)).toEqual({ steps: [{ kernel: 'k', global: [4], local: [2] }] });
  });

  test('arguments by position become arguments by name', () => {
    const edited = editSeededPad(
      '{ "args": [1, 2] }',
      [{ path: ['args'], value: { a: 1, b: 2 } }],
      [{ path: ['args', 'a'] }],
    );
    expect(parse(edited)).toEqual({ args: { b: 2 } });
  });

  test('a broken or newer pad is not edited', () => {
    expect(['{ "version": 1', '{ "version": 2 }', '[]'].map(editablePad)).toEqual([undefined, undefined, undefined]);
  });

  test('a control changes one option, and leaves quoted values whole', () => {
    const words = optionWords('-DNAME="a b" -w -cl-std=CL1.1')!;
    expect(optionWords(withFlag(words, '-w', false))).toEqual(['-DNAME=a b', '-cl-std=CL1.1']);
    expect(optionWords(withLanguageVersion(words, 'CL2.0'))).toEqual(['-DNAME=a b', '-w', '-cl-std=CL2.0']);
    expect(optionWords('-D"open')).toBeUndefined();
  });
});

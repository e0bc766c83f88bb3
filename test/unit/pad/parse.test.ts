import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../core/outcome';
import { editPad, newPadText } from '../../../core/pad/edit';
import { fileName, padFileOf } from '../../../core/pad/names';
import { parsePad } from '../../../core/pad/parse';

const parse = (text: string) => parsePad('/pads/k.clpad.json', text);
const pad = (rest: string) => `{ "version": 1, "sources": ["k.cl"],\n${rest} }`;

test('comments, trailing commas and CRLF read like a clean pad', () => {
  expect(parse('// mine\r\n{ "version": 1, /* é */ "sources": ["k.cl",],\r\n}')).toEqual({
    version: 1,
    sources: ['k.cl'],
  });
});

test.each([
  ['', /line 1: value expected/],
  ['[]', /a pad is an object/],
  [pad('"vars": { "n": 1 "m": 2 }'), /line 2: comma expected/],
  ['{ "version": 2, "anything": "new" }', /version 2.*Update CLPad/],
  ['{ "sources": ["k.cl"] }', /"version" is missing/],
  ['{ "version": 1 }', /either "sources" or "binary"/],
  [
    pad('"buffers": { "a": { "init": { "randon": [0, 1] } } }'),
    /line 2: unknown key "randon" in "buffers.a.init". Did you mean "random"/,
  ],
  [pad('"steps": [{ "repeat": 2, "steps": [{ "Global": [1] }] }]'), /Did you mean "global"/],
  [pad('"steps": [{ "global": 64 }]'), /"steps\[0\].global" must be an array/],
  [pad('"steps": [{ "global": [1, 2, 3, 4] }]'), /at most 3 entries/],
  [pad('"vars": { "n": true }'), /"vars.n" is not valid: expected a number/],
  [pad('"vars": { "n": 1, "n": 2 }'), /"n" appears twice/],
  [pad('"queue": "any"'), /must be "in-order" or "out-of-order"/],
  [pad(`"vars": ${'['.repeat(100_000)}`), /nest more than 64 deep/],
])('bad pad %# is refused with its cause', (text, message) => expect(() => parse(text)).toThrow(message));

test('any damage gives a pad or a refusal', () => {
  const whole = pad(
    '"buffers": { "a": { "shape": [4], "init": { "fill": [1, {"x": 2}] } } }, "steps": [{ "args": [null], "swap": ["a", "b"] }]',
  );
  const damaged = fc.tuple(fc.nat(whole.length), fc.nat(12), fc.oneof(fc.string(), fc.json()));
  fc.assert(
    fc.property(damaged, ([at, length, insert]) => {
      try {
        return parse(whole.slice(0, at) + insert + whole.slice(at + length)).version === 1;
      } catch (error) {
        return error instanceof Refusal;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('edits keep comments and every other value', () => {
  const names = fc.stringMatching(/^[a-z"\\ é]{1,6}$/);
  fc.assert(
    fc.property(fc.array(fc.tuple(names, fc.option(fc.integer(), { nil: undefined }))), (changes) => {
      const edits = changes.map(([name, value]) => ({ path: ['vars', name], value }));
      const text = editPad(`// keep me\n${newPadText('k.cl').replace('1,', '1, // and me')}`, edits);
      expect(text).toMatch(/keep me.*and me/s);
      expect(parse(text).vars ?? {}).toEqual(Object.fromEntries(changes));
    }),
    { seed: 2 },
  );
});

test('pads are named the same way from Windows paths', () => {
  expect(padFileOf('C:\\my.kernels\\k.cl')).toBe('C:\\my.kernels\\k.clpad.json');
  expect(padFileOf('C:\\my.kernels\\k.PTX')).toBe('C:\\my.kernels\\k.PTX.clpad.json');
  expect(fileName('C:\\my.kernels\\k.cl')).toBe('k.cl');
});

test('edits keep the layout, and the comments beside what they remove', () => {
  const before = `{
  "vars": { "n": 1, "m": 2 }, // sizes
  // gone soon
  "options": "-w",
  "steps": [{ "global": [64] }] // last
}`;
  const edits = [
    { path: ['vars', 'n'] },
    { path: ['vars', 'k'], value: 3 },
    { path: ['options'] },
    { path: ['steps', 0, 'global'], value: [8, 8] },
    { path: ['buffers', 'a', 'shape'], value: ['m'] },
  ];
  const after = `{
  "vars": { "m": 2, "k": 3 }, // sizes
  // gone soon
  "steps": [{ "global": [8, 8] }], // last
  "buffers": {
    "a": { "shape": ["m"] }
  }
}`;
  expect(editPad(before, edits)).toBe(after);
  expect(editPad(before.replaceAll('\n', '\r\n'), edits)).toBe(after.replaceAll('\n', '\r\n'));
});

test('edits mean the same in any layout', () => {
  const gap = fc.constantFrom('', ' ', '\n', ' // c\n', '/* c */', '\n  ');
  const change = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.option(fc.nat(), { nil: undefined }));
  fc.assert(
    fc.property(fc.infiniteStream(gap), fc.boolean(), fc.array(change), (gaps, hasTrailingComma, changes) => {
      const vars = ['{', '"a": 1', ',', '"b": 2', hasTrailingComma ? ',' : '', '}'];
      const before = pad(`"vars": ${vars.map((token) => token + gaps.next().value).join('')}`);
      const after = editPad(
        before,
        changes.map(([name, value]) => ({ path: ['vars', name], value })),
      );
      expect(parse(after).vars).toEqual({ a: 1, b: 2, ...Object.fromEntries(changes) });
      expect(after.match(/\/[/*] c/g)).toEqual(before.match(/\/[/*] c/g));
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a numeric define reaches the compiler as it is spelled', () => {
  const { defines } = parse(pad('"defines": { "A": 2.0, "B": 9007199254740993, "C": 16 }'));
  expect(defines).toEqual({ A: '2.0', B: '9007199254740993', C: 16 });
});

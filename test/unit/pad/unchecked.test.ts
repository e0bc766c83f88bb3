import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { editablePad, editSeededPad } from '../../../core/pad/unchecked';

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

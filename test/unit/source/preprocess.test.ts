import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { tokensOf } from '../../../core/source/lex';
import { preprocess } from '../../../core/source/preprocess';
import { unitOf } from './support';

const words = (tokens) => tokens.map((token) => token.text).join(' ');
const expanded = (...args: Parameters<typeof unitOf>) => words(preprocess(unitOf(...args)).segments.flat());

describe('expansion', () => {
  test.each([
    ['self reference', '#define a a + b\n#define b a\na b', 'a + a a + b'],
    ['a name without a call', '#define f(x) x\nf + f (1)', 'f + 1'],
    ['a call completed after the expansion', '#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)', '2*9*g'],
    [
      'pasting',
      '#define c(a,b) a##b\n#define x(a,b) c(a,b)\n#define N 4\nc(f,N) x(f,N) c(,y) c(1,) c(+,=)',
      'fN f4 y 1 +=',
    ],
    ['empty pastes', '#define t(x,y,z) k x##y##z\nt(,,) t(1,,3) t(,,3)', 'k k 13 k 3'],
    ['strings', '#define s(x) #x\ns( a  "b\\n" +c)', '"a \\"b\\\\n\\" +c"'],
    [
      'variadics',
      '#define p(f, ...) q(f, ##__VA_ARGS__)\n#define n(r...) r\np(1) p(1,2,(3,4)) n(5,6)',
      'q(1) q(1,2,(3,4)) 5,6',
    ],
    ['continuations', '#define lo\\\r\nng 1 \\ \r\n + 2\r\nlong // c \\\nhidden\n$x', '1 + 2 $x'],
    ['directives among arguments', '#define f(a,b) b a\nf(1,\n#ifdef X\n2\n#else\n3\n#endif\n)', '3 1'],
    ['spaces pasted from a web page', '#define\u00a0a\u20031\na\u3000é', '1 é'],
    ['built-ins', '#define N 4\n_Pragma("unroll N") __LINE__ __COUNTER__ __COUNTER__', '#pragma unroll 4 2 0 1'],
    ['an unfinished call', '#define f(a) a\n#define N 2\nf(N; x', 'f(2; x'],
    ['an apostrophe in skipped text', "#if 0\ndon't\n#endif\nx", 'x'],
  ])('%s', (_, text, wanted) => expect(expanded(text)).toBe(words(tokensOf(wanted)).replace('# pragma', '#pragma')));

  test.each([
    '-1 > 0u',
    '(2 + 3 * 4) % 5 == 4 && 7 / -2 == -3',
    '1 || 1 / 0',
    '0 ? 0 : 1 ? 2 : 0',
    "'a' == 97 && '\\n' == 012 && 0x10UL == 16",
    'defined A && defined(A) && !defined B && HAS_A',
    '__has_include("h.h") && !__has_include(<no/such.h>)',
    '(1 << 62) * 4 > 0 && ~0 == -1',
  ])('#if %s', (condition) => {
    const defines = { A: '0', HAS_A: 'defined(A)' };
    expect(expanded(`#if ${condition}\nyes\n#else\nno\n#endif`, { 'h.h': '' }, defines)).toBe('yes');
  });
});

test('positions count code points, and a macro leaves its arguments where they are', () => {
  const [tokens] = preprocess(unitOf('#define f(x) -x\r\n/* 😀é */ f(\\\n  y)')).segments;
  expect(tokens.map(({ text, line, column }) => [text, line, column])).toEqual([
    ['-', 2, 10],
    ['y', 3, 3],
  ]);
});

test('includes, tests and inactive lines are reported', () => {
  const text =
    '#define S(x) #x\n#include \\\n S(g.h)\n#include "g.h"\n#include <o.h>\n#include "o.h"\n#if N\na\n#endif\n#include "no.h"';
  const result = preprocess(unitOf(text, { 'g.h': '#ifndef G\n#define G\ng\n#endif', 'o.h': '#pragma once\no' }));
  expect(words(result.segments.flat())).toBe('g o');
  expect(result.includes.map(({ line, path, computed }) => [line, path, computed])).toEqual([
    [2, '/p/g.h', true],
    [4, '/p/g.h', false],
    [5, '/p/o.h', false],
    [6, '/p/o.h', false],
    [10, undefined, false],
  ]);
  expect(result.inactive).toEqual([{ file: '/p/k.cl', firstLine: 8, lastLine: 8 }]);
  expect(result.undefinedTests.filter((test) => test.asValue).map((test) => test.name)).toEqual(['N']);
  expect([...result.macros.keys()]).toEqual(['S', 'G']);
});

test('a header is read again only when something it depends on changes', () => {
  const headers = { 'a.h': '#include "b.h"\nN', 'b.h': 'b' };
  const run = (text, more = {}) => preprocess(unitOf(`${text}\n#include "a.h"`, { ...headers, ...more })).segments;
  const first = run('#define N 1');
  expect(run('#define OTHER\n#define N 1')[1]).toBe(first[1]);
  expect(words(run('#define N 2').flat())).toBe('b 2');
  expect(words(run('#define N 1\n#define b c').flat())).toBe('c 1');
  expect(words(run('#define N 1', { 'b.h': 'changed' }).flat())).toBe('changed 1');
});

test('endless includes and expansions stop', () => {
  expect(preprocess(unitOf('#include "a.h"', { 'a.h': '#include "a.h"\n#include "a.h"' })).truncated).toBe(true);
  const doubling = Array.from({ length: 60 }, (_, n) => `#define m${n + 1} m${n} m${n}`).join('\n');
  expect(preprocess(unitOf(`${doubling}\nm60`)).truncated).toBe(true);
});

test('any text is accepted, and a replay equals a first reading', () => {
  const piece = fc.constantFrom(
    ...'a b f ( ) , # ## " \' /* */ // \\ ... 1 ? : defined _Pragma __COUNTER__'.split(' '),
    '\n',
    '\n#define a',
    '\n#define f(a,b)',
    '\n#undef',
    '\n#if',
    '\n#else\n',
    '\n#endif\n',
    '\n#include "h.h"\n',
  );
  const text = fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(' '));
  let fresh = 0;
  fc.assert(
    fc.property(text, text, text, (one, two, header) => {
      expanded(`${one}\n#include "h.h"`, { 'h.h': header });
      const replayed = expanded(`${two}\n#include "h.h"`, { 'h.h': header });
      expect(replayed).toBe(expanded(`${two}\n#include "h.h"`, { 'h.h': header + ' '.repeat(++fresh) }));
    }),
    { seed: 1, numRuns: 300 },
  );
});

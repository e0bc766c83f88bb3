import { expect, test } from 'vitest';
import { buildUnit } from '../../../core/source/build-model';
import { isLvalue } from '../../../core/source/check/typer';
import { preprocess } from '../../../core/source/preprocess';
import { typeText } from '../../../core/source/print/print';
import { unitOf } from './support';

/** The last expression of a kernel. */
function lastOf(code: string, defines = {}) {
  const unit = buildUnit(
    unitOf(
      `typedef struct { float4 v; int a[2]; } S; typedef int Row[3]; enum { BIG = 0x80000000, LOOP = LOOP + 1 };
      kernel void k(global const S *s, int i, float4 v, local Row *rows) { ${code}; }`,
      {},
      defines,
    ),
  );
  return { unit, expression: (unit.functions[0].body.statements.at(-1) as any).expression };
}

test.each([
  ['i * 1.0f', 'float', false],
  ['v.x', 'private float', true],
  ['(v + 1).xy', 'float2', false],
  ['s[i].v.hi', 'global const float2', true],
  ['s->a + 1', 'global const int *', false],
  ['rows[1][2]', 'local int', true],
  ['typedef char S; S i; i', 'private char', true],
  ['BIG', 'uint', false],
  ['nothing + 1', undefined, false],
])('%s is %s', (code, type, lvalue) => {
  const { unit, expression } = lastOf(code);
  const found = unit.typeOf(expression);
  expect([found && typeText(found), isLvalue(unit, expression)]).toEqual([type, lvalue]);
});

test.each([
  ['-1 < 0u', 0n],
  ['(uchar)-1', 255n],
  ['const int n = 2 + 1; n * sizeof(S)', 96n],
  ['0 && 1 / 0', 0n],
  ['1 / 0', undefined],
  ['sizeof(s)', undefined],
  ['LOOP', undefined],
])('%s is worth %s', (code, value) => {
  const { unit, expression } = lastOf(code);
  expect(unit.constantOf(expression)?.value).toBe(value);
});

test('a header is parsed again when a name in it becomes a type', () => {
  const kindWith = (before: string) => {
    const unit = buildUnit(unitOf(`${before}\n#include "cast.h"`, { 'cast.h': 'int f(int b) { return (a) - b; }' }));
    return (unit.functions[0].body.statements[0] as any).value.kind;
  };
  expect([kindWith('constant int a = 1;'), kindWith('typedef int a;')]).toEqual(['binary', 'cast']);
});

const nested = (macro: string) => `${`${macro}(`.repeat(40)}"x"${')'.repeat(40)}`;

test.each([
  ['pasting', `#define P(a) Q(a, a)\n#define Q(a, b) a##b\n${nested('P').replace('"x"', 'x')}`, 'P'],
  ['quoting', `#define S(a) T(a a)\n#define T(a) #a\n${nested('S').replace('"x"', 'x'.repeat(999))}`, 'S'],
  ['a table', `constant char t[] = {${'1,'.repeat(2_000_001)}};`, undefined],
])('%s goes over the limit on tokens', (_, text, macro) => {
  const { overflow } = preprocess(unitOf(text));
  expect([overflow.position.file, overflow.macro]).toEqual(['/p/k.cl', macro]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildUnit } from '../../../core/source/build-model';
import { precedence } from '../../../core/source/operators';
import { printItems } from '../../../core/source/print/print';
import { walk } from '../../../core/source/walk';
import { unitOf } from './support';

const prelude = 'typedef float real; typedef float4 quad;\n';
const hidden = new Set(['position', 'start', 'end', 'origin', 'local', 'scalar', 'isFloat']);

/** A tree without its places and bindings, and with its keys in order. */
function bare(node) {
  if (Array.isArray(node)) return node.map(bare);
  if (typeof node !== 'object') return node;
  return Object.fromEntries(
    Object.entries(node).flatMap(([key, value]) =>
      hidden.has(key) || value === undefined ? [] : [[key, bare(value)]],
    ),
  );
}

const node = (kind: string, parts: object = {}) =>
  fc.record({ kind: fc.constant(kind), ...parts }, { noNullPrototype: true });
const maybe = (part) => fc.option(part, { nil: undefined });
const some = (part, minLength = 0) => fc.array(part, { minLength, maxLength: 3 });
const nested = (maxDepth: number, ...choices) => fc.oneof({ maxDepth, depthSize: 'max' }, ...choices);
const name = fc.constantFrom('a', 'b', 'e');
const vectorType = node('named', { name: fc.constantFrom('float2', 'quad') });

const trees = fc.letrec((tie) => {
  const [expression, statement, type] = [tie('expression'), tie('statement'), tie('type')];
  const block = node('block', { statements: some(fc.oneof(statement, tie('declare'))) });
  return {
    type: nested(
      3,
      node('named', {
        name: fc.constantFrom('int', 'real', 'quad', 'struct S'),
        space: maybe(fc.constantFrom('global', 'local')),
        isConst: maybe(fc.constant(true)),
      }),
      node('pointer', { to: type, isRestrict: maybe(fc.constant(true)) }),
      node('array', { element: type, length: maybe(node('name', { name })) }),
    ),
    expression: nested(
      4,
      fc.oneof(node('name', { name }), node('number', { text: fc.constant('1'), value: fc.constant(1) })),
      node('unary', { operator: fc.constantFrom(...'+-!~*&'), operand: expression }),
      node('update', { operator: fc.constantFrom('++', '--'), isPrefix: fc.boolean(), target: expression }),
      node('binary', { operator: fc.constantFrom(...Object.keys(precedence)), left: expression, right: expression }),
      node('assign', { operator: maybe(fc.constantFrom('+', '<<', '&')), target: expression, value: expression }),
      node('conditional', { condition: expression, whenTrue: maybe(expression), whenFalse: expression }),
      node('comma', { left: expression, right: expression }),
      node('call', { callee: fc.constant('f'), args: some(expression) }),
      node('index', { base: expression, index: expression }),
      node('member', { base: expression, name, throughPointer: fc.boolean() }),
      node('cast', { type, operand: expression }),
      node('vector', { type: vectorType, parts: some(expression, 2) }),
      node('sizeof', { operand: fc.oneof(expression, node('type', { type })) }),
      node('list', {
        type,
        items: some(fc.record({ designators: maybe(some(fc.record({ field: name }), 1)), value: expression })),
      }),
    ),
    declare: node('declare', { declarations: fc.tuple(fc.record({ name, type, init: maybe(expression) })) }),
    statement: nested(
      3,
      fc.oneof(
        node('expression', { expression }),
        node('return', { value: maybe(expression) }),
        node('break'),
        node('empty'),
      ),
      block,
      node('if', { condition: expression, whenTrue: statement }),
      // The printer would add braces around an `if` that could take this `else`.
      node('if', { condition: expression, whenTrue: block, whenFalse: statement }),
      node('for', {
        pragmas: maybe(fc.constant(['#pragma unroll 2'])),
        init: maybe(tie('declare')),
        condition: maybe(expression),
        step: maybe(expression),
        body: statement,
      }),
      node('do', { condition: expression, body: statement }),
      node('while', { condition: expression, body: statement }),
      node('switch', {
        value: expression,
        cases: some(fc.record({ value: maybe(expression), statements: some(statement) })),
      }),
      node('label', { label: fc.constant('l'), statement }),
    ),
  };
});

const bodyOf = (text: string) => buildUnit(unitOf(`${prelude}void k() {\n${text}\n}`)).functions[0].body.statements;

test('a printed tree parses back to itself', () => {
  fc.assert(
    fc.property(trees.statement, (tree: any) => {
      expect(bare(bodyOf(printItems([tree]).text))).toEqual([bare(tree)]);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('an else stays with its own if', () => {
  const [outer, other] = bodyOf('if (a) while (b) if (c) x; y;') as any;
  const [reread] = bodyOf(printItems([{ ...outer, whenFalse: other }]).text);
  expect(reread).toMatchObject({ whenFalse: { expression: { name: 'y' } } });
});

test.each([
  ['asm volatile("mov %0, %%laneid;" : "=r"(x));', 'inline assembly'],
  ['int (^twice)(int) = ^(int x) { return 2 * x; };', 'a block'],
  ['switch (x) { case 1 ... 3: break; }', 'a range of cases'],
  ['x = _Generic(x, int: 1);', 'code that it cannot parse'],
  [`x = ${'('.repeat(5000)}1${')'.repeat(5000)};`, 'code that is nested too deeply'],
  [`x = 1${' + 1'.repeat(5000)};`, 'code that is nested too deeply'],
])('code that the tree cannot hold says so, and is printed as it stands: %#', (code, what) => {
  const statements = bodyOf(`${code}\nreturn;`);
  expect(statements).toMatchObject([{ kind: 'unknown', what, position: { line: 3 } }, { kind: 'return' }]);
  expect(printItems(statements).text).toBe(`${code}\nreturn;\n`);
});

const source = `#define AT(row, i) row[(i) * 2]
#define ADD(a, b) a + b
void k(global int *in, int n) {
  n = ADD(n, 1) * AT(in, n - 1) + (n);
}`;
const textOf = ({ position, end }) => source.split('\n')[position.line - 1].slice(position.column - 1, end.column - 1);

test('a node covers its text, or the whole use of the macro that wrote it', () => {
  const seen = [];
  walk(buildUnit(unitOf(source)).functions[0].body, {
    expression: (each) =>
      each.kind !== 'number' && seen.push([textOf(each), each.origin?.name ?? []].flat().join(' from ')),
  });
  expect(seen).toEqual([
    'n = ADD(n, 1) * AT(in, n - 1) + (n)',
    'n',
    'ADD(n, 1) * AT(in, n - 1) + (n)',
    'ADD(n, 1) * AT(in, n - 1) from ADD',
    'n',
    'ADD(n, 1) * AT(in, n - 1)',
    'AT(in, n - 1) from AT',
    'in',
    'AT(in, n - 1) from AT',
    'n - 1',
    'n',
    'n',
  ]);
});

test('a place in printed text leads back to the smallest node over it', () => {
  const printed = printItems(buildUnit(unitOf(source)).items);
  const line = printed.text.split('\n')[1];
  expect(line).toBe('  n = n + 1 * in[(n - 1) * 2] + n;');
  const at = (mark: string) => textOf(printed.nodeAt(2, line.indexOf(mark) + 1));
  expect([at('in'), at('['), at(';')]).toEqual(['in', 'AT(in, n - 1)', 'n = ADD(n, 1) * AT(in, n - 1) + (n);']);
});

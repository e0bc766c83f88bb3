import fc from 'fast-check';
import { expect, test } from 'vitest';
import { enumeratorValue } from '../../../core/source/check/constant';
import { kernelUnit, resolveType } from '../../../core/source/model';
import { printItems } from '../../../core/source/print/print';
import { loadModel } from '../../../native-bridge/common/source/load-model';
import { unitOf } from './support';

const load = async (...args: Parameters<typeof unitOf>) => (await loadModel([unitOf(...args)])).units[0];

const hidden = ['position', 'start', 'end', 'origin', 'local', 'spelling', 'isParameter'];

/** A node as nested brackets, without its positions. */
function show(node): string {
  if (Array.isArray(node)) return node.map(show).join(' ');
  if (typeof node !== 'object') return String(node);
  if (node.kind === 'name' || node.kind === 'number') return String(node.name ?? node.value);
  if (node.kind === 'expression') return show(node.expression);
  if (node.kind === 'type') return show(node.type);
  const parts = Object.entries(node).filter(([key, value]) => !hidden.includes(key) && value && value.length !== 0);
  const shown = parts.map(([key, value]) => (value === true ? key : show(value)));
  return node.kind === 'named' ? shown.slice(1).join(':') : `(${shown.join(' ')})`;
}

test.each([
  ['(a) - b;', '(binary - a b)'],
  ['x = (a[1]) & b;', '(assign x (binary & (index a 1) b))'],
  ['x = (real) - b;', '(assign x (cast real (unary - b)))'],
  ['x = (real)(b) * 2;', '(assign x (binary * (cast real b) 2))'],
  ['v = (float4)(a, b.xy, 0x1p-1f).s0;', '(assign v (member (vector float4 a (member b xy) 0.5) s0))'],
  ['*(__global unsigned const char *)p += 010;', '(assign + (unary * (cast (pointer uchar:global:isConst) p)) 8)'],
  ['n = sizeof(real) + sizeof(n);', '(assign n (binary + (sizeof real) (sizeof n)))'],
  ['local real t[N][2], *q;', '(declare (t (array (array real:local 2) 4)) (q (pointer real:local)))'],
  ['real *real = f(real);', '(declare (real (pointer real) (call f real)))'],
  ['long unsigned a[] = {1, [2] = 3};', '(declare (a (array ulong) (list (1) ((2) 3))))'],
  [
    '__attribute__((opencl_unroll_hint)) for (int i = 0; i < n; ++i) break;',
    '(for (declare (i int 0)) (binary < i n) (update ++ isPrefix i) (break) (opencl_unroll_hint))',
  ],
  ['({ a; });', '(statements (block a))'],
  ['if (a) return; else p->x--;', '(if a (return) (update -- (member p x throughPointer)))'],
  ['switch (a) { case 1: case 2: b; break; default: c; }', '(switch a (1) (2 b (break)) (c))'],
  ['do l: goto l; while (a ? b : true);', '(do (conditional a b 1) (label l (goto l)))'],
])('%s', async (code, wanted) => {
  const unit = await load(`#define N 4\ntypedef float real;\nkernel void k() { ${code} }`);
  expect(show(unit.functions[0].body.statements)).toBe(wanted);
});

test('a unit lists what it declares', async () => {
  const unit = await load(`
    typedef struct __attribute__((packed)) Node { int a : 3; union { float f; uint u; }; } Node;
    enum Mode { A, B = 1 << 3, C, D = sizeof(Node) };
    typedef float quad __attribute__((ext_vector_type(4)));
    typedef global quad *Quads;
    constant int table[] = { ${'1, '.repeat(300)} };
    int helper(void);
    #define KERNEL(name) __kernel __attribute__((reqd_work_group_size(8, 2 * 2, 1))) void name
    KERNEL(k)(Quads q, __read_only image2d_t image, global float (*rows)[4], const uint n) {
    #if 1
      q[0] = 1;
    #endif
    }`);
  const [helper, kernel] = unit.functions;
  expect(helper).toMatchObject({ name: 'helper', isDefinition: false, parameters: [] });
  expect(kernel).toMatchObject({ name: 'k', isKernel: true, position: { line: 9, column: 12 }, end: { line: 13 } });
  expect(show(kernel.parameters)).toBe(
    '(q Quads) (image image2d_t:read) (rows (pointer (array float:global 4))) (n uint:isConst)',
  );
  expect(show(kernel.attributes)).toBe('(reqd_work_group_size 8 (binary * 2 2) 1)');
  expect(kernel.body.statements).toHaveLength(1);
  expect([...unit.enumerators.values()].map((each) => enumeratorValue(unit, each)?.value)).toEqual([
    0n,
    8n,
    9n,
    undefined,
  ]);
  expect(show(unit.tags.get('struct Node').fields)).toBe('(a int 3) ((record isUnion (f float) (u uint)))');
  expect(show(resolveType(unit, resolveType(unit, kernel.parameters[0].type).to))).toBe('float4:global');
  expect(unit.variables.get('table').init.items).toHaveLength(300);
});

test('an unchanged header is not parsed again', async () => {
  const headers = { 'h.h': 'int f() {\n#if 1\nreturn 1;\n#endif\n}\nint g() { return 2; }' };
  const before = await load('#include "h.h"\nkernel void a() {}', headers);
  const after = await load('#include "h.h"\nkernel void b() {}', headers);
  expect(after.functions.map((entry, index) => entry === before.functions[index])).toEqual([true, true, false]);
});

test('a kernel is found in its own unit, after half-typed code', async () => {
  const model = await loadModel([unitOf('kernel void k();'), unitOf('void f() { if (a) { \nkernel void k() {}')]);
  expect(kernelUnit(model, 'k')).toBe(1);
  expect(kernelUnit(model, 'none')).toBeUndefined();
});

test('any tokens give a model', async () => {
  const words =
    'kernel void f ( ) { } [ ] ; , = * . int T typedef struct enum global for if 1 1.5 "s" __attribute__ sizeof';
  const text = fc
    .array(fc.constantFrom(...words.split(' ')), { maxLength: 40, size: 'max' })
    .map((all) => all.join(' '));
  await fc.assert(
    fc.asyncProperty(text, text, async (outside, inside) => {
      const unit = await load(`kernel void k(int a) { ${inside} } ${outside}`);
      expect(printItems(unit.items).text).toContain('kernel void k(int a) {');
    }),
    { seed: 1, numRuns: 300 },
  );
});

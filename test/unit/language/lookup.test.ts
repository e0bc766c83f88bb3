import fc from 'fast-check';
import { expect, test } from 'vitest';
import { builtIns } from '../../../core/language/built-ins/table';
import { callAt, completeAt, symbolAt } from '../../../core/language/lookup';
import { outlineOf } from '../../../core/language/outline';
import { loadModel } from '../../../native-bridge/common/source/load-model';
import { unitOf } from '../source/support';

const header = `#define TILE (2 * HALF)
#define HALF 8
typedef struct { float3 dir; union { int id; uint bits; }; } Ray;
struct Node { struct Node *next; Ray rays[2]; };
enum Mode { OFF, ON = 4 };
// Blends two values.
float blend(float a, float b, int mode) { return a; }
#define FIRST nodes[0]
`;

/** Asks at the `‸`. */
async function ask(question, marked: string) {
  const lines = marked.slice(0, marked.indexOf('‸')).split('\n');
  const model = await loadModel([unitOf(marked.replace('‸', ''), { 'h.h': header })]);
  return question(model, model.units[0], {
    file: '/p/k.cl',
    line: lines.length,
    column: Array.from(lines.at(-1)).length + 1,
  });
}

const inKernel = (code: string) =>
  `#include "h.h"\nkernel void k(global struct Node *nodes, global float *out) {\n  float8 wide;\n  { int hidden; }\n  ${code}\n  int later;\n}`;
const names = async (code: string) => (await ask(completeAt, inKernel(code))).symbols.map(({ name }) => name);

test.each([
  ['nodes[0].‸', 'next rays'],
  ['nodes->next->rays[1].‸', 'dir id bits'],
  ['out[0] = FIRST.rays[0].dir.‸', 'x y z xy xyz s0 s1 s2 lo hi even odd'],
  ['if (out) (*nodes).ne‸', 'next'],
  ['wide.lo.hi.‸', 'x y xy s0 s1 lo hi even odd'],
  ['vload2(0, out).s‸', 's0 s1'],
  ['for (int i = 0; i < 4; i++) { Ray r; r.‸ }', 'dir id bits'],
  ['for (Ray *r = 0; r; r++) {\n out[0] = blend(r->‸\n}', 'dir id bits'],
  ['((global Ray *)out)->‸', 'dir id bits'],
  ['struct ‸', 'Node'],
  ['unknown.‸', ''],
  ['// wi‸', ''],
  ['/* 😀\n wi‸ */', ''],
  ['out[0] = 1.‸', ''],
  ['printf("wi‸");', ''],
])('completes %j', async (code, wanted) => expect((await names(code)).join(' ')).toBe(wanted));

test('completion offers what is in scope, the nearest first', async () => {
  const all = await names('‸');
  expect(all.slice(0, 3)).toEqual(['nodes', 'out', 'wide']);
  expect(all).toEqual(expect.arrayContaining(['TILE', 'blend', 'Ray', 'ON', 'get_global_id']));
  expect(all).not.toContain('hidden');
  expect(all).not.toContain('later');
  expect(await names('/* 😀 */ get_gl‸')).toContain('get_global_id');
  expect(await names('ggid‸')).toContain('get_global_id');
  expect(await names('forg‸')).toContain('forgrid');
});

test.each([
  ['ble‸nd(1, 2, 3);', 'float blend(float a, float b, int mode)', 'Blends two values.', '/p/h.h:7:7'],
  ['‸TILE;', '#define TILE (2 * HALF)', 'Expands to (2 * 8)', '/p/h.h:1:9'],
  ['ON‸;', 'ON = 4', undefined, '/p/h.h:5:18'],
  ['nodes->ra‸ys;', 'Ray rays[2]', undefined, '/p/h.h:4:38'],
  ['o‸ut;', 'global float *out', undefined, '/p/k.cl:2:56'],
  ['{ int out; o‸ut; }', 'int out', undefined, '/p/k.cl:5:9'],
  ['wide.s0‸12;', 'float3 s012', undefined, undefined],
])('describes %j', async (code, declaration, description, place) => {
  const symbol = await ask(symbolAt, inKernel(code));
  const { position } = symbol;
  expect([symbol.declarations[0], symbol.description, position && Object.values(position).join(':')]).toEqual([
    declaration,
    description,
    place,
  ]);
});

test('an include leads to its file', async () => {
  expect((await ask(symbolAt, '#include "h‸.h"')).position.file).toBe('/p/h.h');
});

test.each([
  ['blend(min(1, 2), (3 + ‸', 'float b'],
  ['blend(1, out[2], clamp(1, 2, ‸', 'gentype high'],
  ['blend(1, 2, out[‸', 'int mode'],
  ['printf("%d, %d", 1, 2‸', '...'],
])('helps with the call %j', async (code, parameter) => {
  const { signatures, activeSignature, activeParameter } = await ask(callAt, inKernel(code));
  const { label, parameters } = signatures[activeSignature];
  expect(label.slice(...parameters[activeParameter])).toBe(parameter);
});

test("the outline lists one file's own names", async () => {
  const [unit] = (await loadModel([unitOf(inKernel(''), { 'h.h': header })])).units;
  const listed = (file) =>
    outlineOf(unit, file).entries.map(({ name, children }) => [name, ...children.map((child) => child.name)].join(':'));
  expect(listed('/p/h.h')).toEqual([
    'TILE',
    'HALF',
    'Ray:dir:id:bits',
    'struct Node:next:rays',
    'enum Mode:OFF:ON',
    'blend',
    'FIRST',
  ]);
  expect(outlineOf(unit, '/p/k.cl').entries).toMatchObject([{ name: 'k', kind: 'kernel', firstLine: 2, lastLine: 7 }]);
});

test('every built-in has a name, a declaration and a finished description', () => {
  for (const { name, declarations, description } of builtIns().values()) {
    expect(name).toMatch(/^\w+$/);
    expect(declarations.every((declaration) => declaration.includes(name))).toBe(true);
    expect(description).toMatch(/^[^{}$]{6,}\.$/);
    expect(description).not.toMatch(/%\d/);
  }
});

test('any question may be asked anywhere in half-typed code', async () => {
  const text = inKernel('for (int i = 0; i < TILE; i++) out[i] = blend(nodes->rays[i].dir.x, wide.s7, ON);');
  const offset = fc.nat(text.length);
  await fc.assert(
    fc.asyncProperty(offset, fc.nat(30), fc.constantFrom(completeAt, symbolAt, callAt), async (at, cut, question) => {
      await expect(ask(question, `${text.slice(0, at)}‸${text.slice(at + cut)}`)).resolves.not.toBeNull();
    }),
    { seed: 1, numRuns: 200 },
  );
});

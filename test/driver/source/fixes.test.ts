import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Fix } from '../../../core/outcome';
import { editPad, newPadText } from '../../../core/pad/edit';
import { padFileOf } from '../../../core/pad/names';
import { fixture, folderWith, testDevice, useWorkbench } from '../support';

const workbench = useWorkbench();
const caseOf = (name: string) => readFileSync(fixture(`cases/${name}/k.cl`), 'utf8');
const kernel = (body: string) => `kernel void k(global int *out) { ${body} }`;

function apply(file: string, { padEdits, textEdits = [] }: Fix) {
  const pad = padFileOf(file);
  if (padEdits) writeFileSync(pad, editPad(existsSync(pad) ? readFileSync(pad, 'utf8') : newPadText(file), padEdits));
  for (const edit of textEdits.toSorted((a, b) => b.line - a.line || b.column - a.column)) {
    const lines = readFileSync(edit.file, 'utf8').split('\n');
    const characters = Array.from(lines[edit.line - 1]);
    characters.splice(edit.column - 1, edit.endColumn - edit.column, edit.text);
    writeFileSync(edit.file, lines.with(edit.line - 1, characters.join('')).join('\n'));
  }
}

describe.each([testDevice, 'Oclgrind'])('on %s', (device) => {
  /** The first file is the source. */
  async function open(files: Record<string, string>, settings?: object) {
    const [name] = Object.keys(files);
    const file = folderWith({
      ...files,
      ...(settings && { 'k.clpad.json': { version: 1, sources: [name], ...settings } }),
    })(name);
    const build = async () => (await workbench.build({ file, device })).build;
    const { diagnostics, succeeded } = await build();
    return { file, build, diagnostics, succeeded, fixable: diagnostics.find(({ fixes }) => fixes) };
  }

  async function expectFixed({ file, build, fixable }) {
    apply(file, fixable.fixes[0]);
    const after = await build();
    expect(after.diagnostics.filter(({ severity }) => severity !== 'note')).toEqual([]);
    expect(after.kernels).toHaveLength(1);
  }

  test.each([
    [
      'Enable cl_khr_fp64 instead',
      { 'k.cl': `#pragma OPENCL EXTENSION cl_amd_fp64 : enable\n${kernel('int a$b = 1; out[0] = a$b;')}` },
    ],
    ['Remove the pragma', { 'k.cl': `#pragma OPENCL EXTENSION cl_amd_media_ops3: enable\r\n${kernel('')}` }],
    ['Change to counter', { 'k.cl': kernel('/* é */ int counter = 1; out[0] = countr;') }],
    [
      'Define T=float, an empty API and BLOCK_SIZE=32 in the pad',
      {
        'k.cl': `T one(T x);\nAPI int two() { return 2; }\n${kernel('local T t[BLOCK_SIZE]; t[0] = 1; out[0] = t[0];')}`,
        'host.cpp': '#include <vector>\n#define BLOCK_SIZE 32 // threads',
      },
    ],
    [
      'Define SINGLE=1 in the pad',
      {
        'k.cl': `#ifdef SINGLE\n#define FP float\n#elif DOUBLE\n#define FP double\n#endif\n${kernel('FP x = 1; out[0] = x;')}`,
      },
    ],
    ['Define WIDTH=4 in the pad', { 'k.cl': `#if WIDTH == 4\n${kernel('')}\n#else\n#error unsupported\n#endif` }],
    ['Define OP_ADD=1 and N=16 in the pad', { 'k.cl': `#ifdef OP_ADD\n${kernel('out[0] = N;')}\n#endif` }],
    [
      'Add ../inc and ../lib to the include paths',
      {
        'p/src/k.cl': `#include "a.h"\n${kernel('out[0] = B;')}`,
        'p/inc/a.h': '#include "x/b.h"',
        'p/lib/x/b.h': '#define B 1',
      },
    ],
    [
      'Define STATIC=1, Q(x)=Q_TEXT(x), Q_TEXT(x)=#x and FOLDER=. in the pad',
      { 'k.cl': `#ifdef STATIC\n#include Q(FOLDER/a.h)\n#endif\n${kernel('out[0] = A;')}`, 'a.h': '#define A 1' },
    ],
    ['Comment out the #include', { 'k.cl': `#include "only_for_an_editor.h"\n${kernel('')}` }],
    [
      'Put ../common.opencl, part1.opencl and part2.opencl in front',
      {
        'p/level3/k.opencl': `R"(\n${kernel('real x = second(1); out[0] = x;')}\n)"`,
        'p/level3/part2.opencl': 'R"(\nINLINE real second(real x) { return first(x) + WG; }\n)"',
        'p/level3/part1.opencl': 'R"(\n#define WG 8\nINLINE real first(real x) { return x; }\n)"',
        'p/level3/other.opencl': 'typedef int real;\nkernel void other() {}',
        'p/common.opencl': 'R"(\ntypedef float real;\n#define INLINE static inline\n)"',
      },
    ],
    ['Link with lib.cl', { 'k.cl': caseOf('link-unresolved'), 'lib.cl': 'int nowhere(int v) { return v; }' }],
  ])('%s', async (title, files) => {
    const opened = await open(files);
    expect(opened.fixable?.fixes[0].title).toBe(title);
    await expectFixed(opened);
  });

  test('doubles cut to float are an error with a fix', async ({ skip }) => {
    const opened = await open({ 'k.cl': `// Licence\nR"(\n${caseOf('fp64-pragma')})"` }, { options: '-cl-std=CL1.1' });
    skip(opened.diagnostics.length === 0, 'This compiler keeps the doubles.');
    expect(opened.fixable).toMatchObject({ severity: 'error', line: 3, fixes: [{ title: 'Enable cl_khr_fp64' }] });
    await expectFixed(opened);
  });

  test('halves get their pragma, or a statement that the device has none', async ({ skip }) => {
    const opened = await open({ 'k.cl': kernel('half h = out[0]; out[1] = h;') });
    skip(opened.succeeded, 'This compiler needs no pragma.');
    if (opened.fixable) await expectFixed(opened);
    else expect(opened.diagnostics[0].message).toContain('This device has no half arithmetic');
  });

  test('a newer language version is offered only where it works', async ({ skip }) => {
    const older = await open(
      { 'k.cl': `static int f() { return 1; }\n${kernel('out[0] = f();')}` },
      { options: '-w -cl-std=CL1.1' },
    );
    expect(older.fixable.fixes[0].padEdits).toEqual([{ path: ['options'], value: '-w -cl-std=CL1.2' }]);
    await expectFixed(older);

    const opened = await open({ 'k.cl': caseOf('cl-std') });
    skip(opened.succeeded, 'This compiler has work-group functions by default.');
    if (opened.fixable) await expectFixed(opened);
    else expect(opened.diagnostics[0].message).toContain('No -cl-std value gives it on this device');
  });

  test('an operation that only the optimiser makes is avoided', async ({ skip }) => {
    const opened = await open({ 'k.cl': kernel('uint x = out[0]; out[0] = x << 5 | x >> 27;') });
    skip(opened.succeeded, 'This device has it.');
    await expectFixed(opened);
  });

  test('a bare inline that does not link is made static', async ({ skip }) => {
    const opened = await open({ 'k.cl': caseOf('bare-inline') }, { options: '-cl-opt-disable' });
    skip(opened.succeeded, 'This compiler links it.');
    expect(opened.fixable).toMatchObject({ line: 2, column: 69, fixes: [{ title: 'Make cube static' }] });
    await expectFixed(opened);
  });

  test.each([[['k.cl']], [['k.cl', 'other.cl']]])(
    'an unresolved symbol is shown at its first use, building %j',
    async (sources) => {
      const { diagnostics } = await open(
        { 'k.cl': caseOf('link-unresolved'), 'other.cl': 'int other() { return 1; }' },
        { sources },
      );
      expect(diagnostics[0]).toMatchObject({
        severity: 'error',
        line: 2,
        column: 43,
        message: expect.stringContaining("'nowhere' is undefined"),
      });
    },
  );

  // Oclgrind's linker aborts on this.
  test.skipIf(device === 'Oclgrind')("a header's function that two sources define is made static", async () => {
    const files = {
      'k.cl': `#include "h.h"\n${kernel('out[0] = f();')}`,
      'b.cl': '#include "h.h"',
      'h.h': 'int f() { return 1; }',
    };
    const opened = await open(files, { sources: ['k.cl', 'b.cl'] });
    expect(opened.fixable.message).toContain("'f' is defined in both k.cl and b.cl");
    await expectFixed(opened);
  });

  test('a macro that #if reads as 0 is noted, unless the code expects that', async () => {
    const { diagnostics } = await open({ 'k.cl': `#if FAST\n#endif\n#if defined(N) && N > 1\n#endif\n${kernel('')}` });
    expect(diagnostics).toMatchObject([
      { severity: 'note', line: 1, column: 5, fixes: [{ title: 'Define FAST=1 in the pad' }] },
    ]);
  });
});

import { expect, test } from 'vitest';
import { bodySnippets, programSnippets } from '../../../core/language/snippets';
import { folderWith, jobFor, useWorkbench } from '../support';

const workbench = useWorkbench();

test('every snippet builds as it is inserted', async () => {
  const text = ({ declarations }, index) => declarations[0].replace('void name(', `void name${index}(`);
  const body = bodySnippets().map(text).join('\n');
  const source = `${programSnippets().map(text).toReversed().join('\n')}\nkernel void pieces(int n) {\n${body}\n}`;
  const { build } = await workbench.build(jobFor(source, undefined, { device: 'Oclgrind' }));
  expect(build.diagnostics).toEqual([]);
  expect(build.kernels).toHaveLength(5);
});

test('a definition is found in another source, and help survives a half-typed pad', async () => {
  const path = folderWith({
    'k.cl': 'int twice(int v);\nkernel void k(global int *out) { out[0] = twice(1); }',
    'lib.cl': '\nint twice(int v) { return 2 * v; }',
    'loose.h': '#define LOOSE 1',
    'k.clpad.json': { version: 1, sources: ['k.cl', 'lib.cl'] },
  });
  const file = path('k.cl');
  const at = { job: { file }, file, line: 2, column: 44 };
  expect((await workbench.symbolAt(at)).position).toEqual({ file: path('lib.cl'), line: 2, column: 5 });
  const broken = { file, unsaved: { [path('k.clpad.json')]: '{ "version": ' } };
  expect((await workbench.symbolAt({ ...at, job: broken })).position).toEqual({ file, line: 1, column: 5 });
  expect((await workbench.outlineOf({ job: { file }, file: path('loose.h') })).entries).toMatchObject([
    { name: 'LOOSE' },
  ]);
});

test('format follows the nearest .clang-format, and names a bad one', async () => {
  const path = folderWith({
    'a/.clang-format': '# Ours\r\nBasedOnStyle: LLVM\r\nIndentWidth: 8\r\n',
    'b/.clang-format': 'IndentWidth: wide',
  });
  const text = '#include "z.h"\n#include "a.h"\nkernel void k(global float4*v){int i=0;v[i]=(float4)(1,2,3,4);}';
  const format = (name: string) => workbench.formatSource({ file: path(name), text, tabSize: 4, insertSpaces: true });
  expect(await format('k.cl')).toEqual({
    status: 'ok',
    text: '#include "z.h"\n#include "a.h"\nkernel void k(global float4 *v) {\n    int i = 0;\n    v[i] = (float4)(1, 2, 3, 4);\n}',
  });
  expect((await format('a/deeper/k.cl')).text).toContain('\n        int i = 0;');
  expect(await format('b/k.cl')).toMatchObject({
    status: 'invalid-input',
    message: expect.stringContaining(path('b/.clang-format')),
  });
});

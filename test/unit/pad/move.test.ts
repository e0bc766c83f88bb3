import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parseOptions } from '../../../core/build/options';
import { keepIncludes, movePad } from '../../../core/pad/move';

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

const movedDown = (pad: object) => parse(movePad(JSON.stringify(pad), '/p/k.clpad.json', '/p/sub/k.clpad.json'));

test('paths inside options move too, and nothing else in them does', () => {
  const { options } = movedDown({ options: '-Iinc -I "my dir" -I/usr/include -include pre.h -D -Ix -DNAME="a b" -w' });
  expect(parseOptions(options)).toEqual({
    includePaths: ['../inc', '../my dir', '/usr/include'],
    prelude: ['../pre.h'],
    defines: [
      { name: '-Ix', value: '1' },
      { name: 'NAME', value: 'a b' },
    ],
    flags: ['-w'],
  });
  for (const kept of ['-DNAME="a b"   -w', '-I"open']) expect(movedDown({ options: kept }).options).toBe(kept);
});

test('a path written on Windows moves', () => {
  expect(movedDown({ sources: ['sub\\k.cl', 'C:\\lib\\l.cl'] }).sources).toEqual(['k.cl', 'C:\\lib\\l.cl']);
});

test('a source with includes keeps its old folder, first and once', () => {
  const kept = (includePaths: string[] | undefined, source: string, oldFolder = '/p') =>
    parse(keepIncludes(JSON.stringify({ includePaths }), '/p/sub/k.clpad.json', source, oldFolder)).includePaths;
  expect(kept(undefined, '#include "a.h"')).toEqual(['..']);
  expect(kept(['../inc', '..'], '#if 0\n# include NAME\n#endif')).toEqual(['..', '../inc']);
  expect(kept(undefined, '// #include "a.h"')).toBeUndefined();
  expect(kept(undefined, '#include "a.h"', '/p/sub')).toBeUndefined();
});

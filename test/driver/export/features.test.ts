import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clpad, folderWith, jobFor, testDevice, useWorkbench } from '../support';
import { expectSameResults, exportTo, hosts, runExported } from './support';

const workbench = useWorkbench();

test('every kind of argument and data', async () => {
  const source = `
    typedef struct { char c; float3 v; long big[2]; double d; } Mixed;
    typedef union { float f; uchar bytes[4]; } Either;
    kernel void normalize(global Mixed *mixed, global ulong *wide, global half *halves, global float *absent,
        constant short4 *ramp, local int *room, Mixed m, Either e, ulong u, long l, float3 v, uchar2 small, float odd) {
      int i = get_global_id(0) - 2;
      room[i] = ramp[i].w;
      mixed[i].c += m.c + small.y + room[i] + e.bytes[3];
      mixed[i].v += m.v * v + (absent ? 1 : 0);
      mixed[i].big[1] = m.big[0] ^ l;
      mixed[i].d = m.d * odd;
      wide[i] += u;
      vstore_half(vload_half(i, halves) * 3, i, halves);
    }
    kernel void layers(read_only image2d_array_t stack, read_only image1d_t line, read_only image3d_t solid,
        write_only image2d_t flat, sampler_t s) {
      int2 p = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(flat, p, read_imagef(stack, (int4)(p, 2, 0)) + read_imagef(line, s, p.x / 3.0f) + read_imagef(solid, (int4)(p, 1, 0)));
    }`;
  const image = { order: 'rgba', channelType: 'CL_FLOAT' };
  const args = {
    absent: null,
    room: { count: 4 },
    m: { c: -3, v: [0.1, 1e30, -0], big: ['9007199254740993', 1], d: 0.1 },
    e: { f: -2.5 },
    u: '18446744073709551000',
    l: '-9223372036854775808',
    v: [1, 2, 3],
    small: [1, 25],
    odd: '-inf',
  };
  await expectSameResults(
    workbench,
    jobFor(source, {
      buffers: {
        mixed: { shape: [4], init: { range: [0, 1] } },
        wide: { shape: [4], init: { fill: 7 }, expect: { fill: '18446744073709551007' } },
        halves: { shape: [4], init: { range: [2047, 2] }, expect: { buffer: 'floats', ulp: 1 } },
        floats: { type: 'float', shape: [4], init: { range: [6141, 6] } },
        ramp: { shape: [4], access: 'read', init: { range: [5, -1] } },
        stack: { shape: [3, 2, 4], image, init: { random: [0, 1] } },
        line: { shape: [4], image, init: { range: [0, 0.1] } },
        solid: { shape: [2, 2, 4], image, init: { range: [0, 1] } },
        flat: { shape: [2, 4], image },
        second: { shape: [2, 4], image },
        linear: { type: 'float4', shape: [8] },
      },
      steps: [
        { kernel: 'normalize', global: [4], local: [4], offset: [2], args },
        { kernel: 'layers', global: [4, 2], args: { s: { normalized: true, addressing: 'repeat', filter: 'linear' } } },
        { copy: ['flat', 'linear'] },
        { copy: ['linear', 'second'] },
        { copy: ['second', 'flat'] },
      ],
    }),
  );
});

test('loops stay loops, with their counters, swaps and wait lists', async () => {
  const launch = (id: string, after: string[], add: string, global = '4') => ({
    id,
    after,
    kernel: 'k',
    global: [global],
    args: { add },
  });
  const job = jobFor(
    'kernel void k(global const uint *a, global uint *b, float add) { int i = get_global_id(0); b[i] = a[i] * 3 + (uint)(8 * add); }',
    {
      queue: 'out-of-order',
      buffers: {
        a: { shape: [4], init: { range: [1, 1] } },
        b: { shape: [4], init: { fill: 9 } },
        c: { type: 'uint', shape: [4] },
      },
      steps: [
        {
          id: 'outer',
          repeat: 4,
          var: 'p',
          steps: [
            {
              repeat: 'p',
              var: 'q',
              after: ['regular'],
              id: 'uneven',
              steps: [launch('one', ['one'], 'p * p + q / 4'), { swap: ['a', 'b'] }],
            },
            {
              repeat: 2,
              var: 'q',
              after: ['uneven'],
              id: 'regular',
              steps: [launch('two', ['two'], '2 * p + q', '4 - q'), { swap: ['a', 'b'] }],
            },
          ],
        },
        { id: 'turned', after: ['outer'], swap: ['a', 'b'] },
        { after: ['turned'], copy: ['b', 'c'] },
      ],
    },
  );
  const [c, python] = await expectSameResults(workbench, job);
  expect(c?.main.match(/= launch\(/g)).toHaveLength(2);
  expect(c?.main).toContain('copy(buf_b, buf_c, AFTER(done_outer));');
  expect(python?.main).toContain('for turn2 in range(turn):');
});

test('names, paths and defines stay text', async () => {
  const names = ['int', 'class', 'a b', 'A_B', '*/ "x" \\ ??/\n%s é😀', '../up', 'con', 'errno'];
  const path = folderWith({
    'first "one".h': '#pragma once\n#define FIRST 5\n',
    'x y/util.h': '#include "../other/util.h"\n#define UTIL (OTHER + 1)\n',
    'other/util.h': '#define OTHER 2\n',
    'defines.h': '#define MINE 3\n',
    'my */??= kernel.cl': `\uFEFF#include "util.h"\r\n#include "../defines.h"\r\nkernel void k(global int *out) {
      constant char *text = TEXT; out[0] = FIRST + UTIL + MINE + TWICE(4) + sizeof TEXT + text[2] + QUOTE; }`,
    'k.clpad.json': {
      version: 1,
      sources: ['my */??= kernel.cl'],
      prelude: ['first "one".h'],
      includePaths: ['x y'],
      defines: { TEXT: '"a \\"b\\" */ $HOME \\\\"', 'TWICE(x)': '(2 * (x))' },
      options: `-cl-mad-enable -D "QUOTE='%'"`,
      nvidia: { maxRegisters: 40 },
      buffers: Object.fromEntries(names.map((name) => [name, { shape: [2], init: { random: [0, 99] } }])),
      steps: names.map((name) => ({ kernel: 'k', global: [1], args: [name] })),
    },
  });
  for (const { folder, output, main } of await expectSameResults(workbench, {
    file: path('k.clpad.json'),
    device: testDevice,
  })) {
    for (const name of names) expect(output).toContain(`${name}: `);
    expect(main).toContain('-cl-nv-maxrregcount=40');
    expect(readdirSync(join(folder, '..'))).toEqual(['exported here']);
  }
});

const plusOne = 'kernel void k(global float *a) { a[get_global_id(0)] += 1; }';
const padFor = (wanted: object) => ({
  buffers: { a: { shape: [4], init: { values: [0, 1, 'nan', 'inf'] }, expect: wanted } },
  steps: [{ kernel: 'k', global: [4] }],
});

test.each(hosts)('%s fails on a wrong result, a missing device and a broken kernel', async (host) => {
  const job = jobFor(plusOne, padFor({ values: [1.0000001, 2.000001, 'nan', 'inf'], ulp: 1 }));
  const folder = await exportTo(workbench, job, host);
  expect(await runExported(host, folder)).toEqual({
    code: 1,
    output: expect.stringMatching(/a\[1\] is 2.*\na has 1 wrong/),
  });
  expect(await runExported(host, folder, ['no such'])).toEqual({ code: 2, output: expect.stringContaining('device') });
  appendFileSync(join(folder, 'kernels/k.cl'), 'misspelt x;');
  expect(await runExported(host, folder)).toEqual({ code: 2, output: expect.stringContaining('misspelt') });
});

test('clpad export replaces its own files, and never the user’s', async () => {
  const { file } = jobFor(plusOne, padFor({ fill: 1 }));
  const path = folderWith({ 'notes.txt': 'mine' });
  const exportAs = (host: string) => clpad(['export', file, '--host', host, '--output', path(), '--json']);
  expect((await exportAs('c')).json.exported.files).toEqual(['kernels/k.cl', 'data/a.bin', 'main.c']);
  expect((await exportAs('pyopencl')).code).toBe(0);
  appendFileSync(path('main.c'), '/* my change */');
  const { code, json } = await exportAs('c');
  expect([code, json.status]).toEqual([2, 'invalid-input']);
  expect(json.message).toContain('your own work: main.c.');
  expect(readFileSync(path('main.c'), 'utf8')).toContain('my change');
  expect(readFileSync(path('notes.txt'), 'utf8')).toBe('mine');
});

// Check with the emulator as the chosen device.
import { describe, expect, test } from 'vitest';
import { clpad, folderWith, emulatorJob, useWorkbench } from '../support';

const workbench = useWorkbench();

const padFor = (n = 128, extra: object = {}) => ({
  buffers: { a: { shape: [n], init: { range: [0, 1] } }, b: { shape: [n] } },
  steps: [{ kernel: 'k', global: [n], local: [64] }],
  ...extra,
});
const kernel = (body: string) =>
  `kernel void k(global float *a, global float *b) {\nint i = get_global_id(0), l = get_local_id(0);\n${body}\n}`;
const check = (body: string, pad: object = padFor(), full = false) =>
  workbench.check({ job: emulatorJob(kernel(body), pad), full });

describe('each fault is one finding at its line', () => {
  test.each([
    ['a read past the end', 'b[i] = a[i + 2];', 'out-of-bounds', 3, /126 reads a\[128\].*128 elements.*index is 129/],
    ['a write before the start', 'b[i - 1] = 1;', 'out-of-bounds', 3, /0 writes b\[-1\], before the start/],
    ['a read whose value is unused', 'float x = a[i + 1];\nb[i] = 1;', 'out-of-bounds', 3, /reads a\[128\]/],
    ['a wide read across the end', 'b[i] = vload4(0, a + i).x;', 'out-of-bounds', 3, /125 reads a\[128\]/],
    ['a local overrun', 'local float t[63];\nt[l] = 1;\nb[i] = 1;', 'out-of-bounds', 4, /byte 252 of a local array/],
    ['a private overrun', 'float t[4];\nt[l % 5] = 1;\nb[i] = 1;', 'out-of-bounds', 4, /private array, past the end/],
    ['a row overrun', 'float t[2][4];\nt[0][l % 5] = 1;\nb[i] = 1;', 'out-of-bounds', 4, /index 4 of an array of 4/],
    ['a misaligned read', 'b[i] = ((global float4 *)(a + 1))->x;', 'misaligned-access', 3, /0 reads at an address/],
    ['writes of different values', 'if (i < 64) b[0] = i;', 'data-race', 3, /writes b\[0\].*writes it/],
    ['a race between groups', 'if (l == 0) a[5] += 1 + i * 0;', 'data-race', 3, /a\[5\].*different groups/],
    ['an unset variable', 'float x;\nif (l) x = 1;\nb[i] = x;', 'uninitialized', 5, /0 writes an uninit.* b\[0\]/],
    ['a branch on an unset value', 'int x;\nif (x) b[i] = 1;', 'uninitialized', 4, /in a condition/],
    ['unset local memory', 'local float t[64];\nb[i] = t[l];', 'uninitialized', 4, /uninitialised value/],
    ['an unset lane', 'float3 v;\nv.xy = 1;\nvstore3(v, 0, b);', 'uninitialized', 5, /uninitialised value to b/],
    ['a skipped barrier', 'if (l < 8) barrier(CLK_LOCAL_MEM_FENCE);', 'barrier-divergence', 3, /Only 8 of the 64/],
    ['two barriers', 'if (l < 8) barrier(1);\nelse barrier(1);', 'barrier-divergence', 4, /different one at line 3/],
  ])('%s', async (_, body, kind, line, message) => {
    const report = await check(body);
    expect(report.status).toBe('findings');
    expect(report.run?.findings).toMatchObject([{ kind, line, message: expect.stringMatching(message) }]);
  });

  test('a race shows both sides, also with no group size given', async () => {
    const body = 'local float t[64];\nt[l] = a[i];\nb[i] = t[63 - l];';
    const { run } = await check(body, padFor(128, { steps: [{ kernel: 'k', global: [128] }] }));
    expect(run?.findings).toHaveLength(1);
    expect(run?.findings[0]).toMatchObject({
      kind: 'data-race',
      count: 128,
      sites: [
        { action: 'writes', line: 4, workItem: [expect.any(Number)] },
        { action: 'reads', line: 5, workItem: [expect.any(Number)] },
      ],
    });
  });

  test('places are the user’s, through preludes, includes and linking, whatever the options', async () => {
    const path = folderWith({
      'first.h': '#define LAST 1\n',
      'my headers/get.h': '\n/* é→ */ inline float get(global float *a, int i) { return a[i + LAST]; }\n',
      'put.cl': 'void put(global float *b, int i) {\n  b[i + 1] = 0;\n}',
      'k.cl': `#include "my headers/get.h"\nvoid put(global float *b, int i);\n${kernel('get(a, i); put(b, i);')}`,
      'k.clpad.json': { version: 1, sources: ['k.cl', 'put.cl'], prelude: ['first.h'], options: '-O3', ...padFor() },
    });
    const { run } = await workbench.check({ job: { file: path('k.cl'), device: 'Oclgrind' } });
    expect(run?.findings).toMatchObject([
      { buffer: 'a', file: path('my headers/get.h'), line: 2, column: 60 },
      { buffer: 'b', file: path('put.cl'), line: 2, column: 12 },
    ]);
  });

  test('a flood of one report hides no other', async () => {
    const body = 'float x = 0;\nfor (int j = 0; j < 64; j++) x += a[128 + j];\nif (i == 127) b[128] = 0;';
    const { run } = await check(body);
    expect(run?.findings.map(({ buffer }) => buffer)).toEqual(['a', 'b']);
  });

  test('an ordinary run on the emulator finds stray accesses, again and again', async () => {
    for (const n of [2048, 1024, 128]) {
      const report = await workbench.run(emulatorJob(kernel(`b[i] = a[i + ${n}];`), padFor(n)));
      expect(report.run?.findings).toMatchObject([{ kind: 'out-of-bounds', buffer: 'a', line: 3, count: n }]);
      expect(report.run?.driverOutput).toBe('');
    }
  });
});

describe('a large launch', () => {
  const n = 2 ** 17;

  test('is sampled, says so, and skips expect', async () => {
    const pad = padFor(n);
    Object.assign(pad.buffers.b, { expect: { range: [0, 1] } });
    const report = await check('b[i] = a[i];', pad);
    expect(report).toMatchObject({
      status: 'incomplete',
      check: { partial: true, checkedGroups: 2, totalGroups: n / 64 },
    });
    expect(report.check?.coverage).toContain('"expect" was skipped');
    expect(report.run).toMatchObject({ notes: [] });
    expect(report.run?.buffers.b?.comparison).toBeUndefined();
  });

  test('shows a fault in a middle group only to a full check', async () => {
    const body = 'if (i == 70000) b[-1] = 0;';
    expect((await check(body, padFor(n))).status).toBe('incomplete');
    expect(await check(body, padFor(n), true)).toMatchObject({ status: 'findings', check: { partial: false } });
  });

  test('with buffers too large for the race detector still shows races and overruns', async () => {
    const body = 'local float t[64];\nt[l] = a[i];\nb[i + 1] = t[63 - l];';
    const { run } = await check(body, padFor(2 ** 22));
    expect(run?.findings.map(({ kind }) => kind)).toEqual(['data-race', 'out-of-bounds']);
  });

  test('makes no finding of what follows from skipped groups', async () => {
    const source = `kernel void mirror(global int *to) { to[get_global_id(0)] += get_global_size(0) - get_global_id(0); }
      kernel void scatter(global const int *to, global int *out) { int i = get_global_id(0); out[to[(i + 999) % ${n}] - 1] = i; }
      kernel void copy(global const int *out, global int *last) { last[get_global_id(0) + 1] = out[500]; }`;
    const report = await workbench.check({
      job: emulatorJob(source, {
        buffers: { to: { shape: [n], init: { fill: 0 } }, out: { shape: [n] }, last: { shape: [n] } },
        steps: ['mirror', 'scatter', 'copy'].map((name) => ({ kernel: name, global: [n], local: [64] })),
      }),
    });
    expect(report.run?.findings).toMatchObject([{ kind: 'out-of-bounds', buffer: 'last' }]);
  });

  test('of many turns is sampled at its first and last', async () => {
    const launch = { kernel: 'k', global: [64], args: { at: 'turn' } };
    const report = await workbench.check({
      job: emulatorJob('kernel void k(global int *b, int at) { b[get_global_id(0) + at / 4999] = at; }', {
        buffers: { b: { shape: [64] } },
        steps: [{ repeat: 5000, var: 'turn', steps: [launch] }],
      }),
    });
    expect(report).toMatchObject({ status: 'findings', check: { partial: true, checkedGroups: 2 } });
  });

  test('that outlasts the limit keeps its findings, and the next check works', async () => {
    const job = (body: string, timeoutSeconds: number) => emulatorJob(kernel(body), padFor(), { timeoutSeconds });
    const flood = await workbench.check({ job: job('while (a[0] == 0) b[-1] = 0;', 4) });
    expect(flood).toMatchObject({ status: 'findings', check: { partial: true } });
    expect((await workbench.check({ job: job('while (a[0] == 0) {}', 1.5) })).status).toBe('timeout');
    expect((await check('b[i] = a[i];')).status).toBe('ok');
  });
});

test('clpad check counts instructions, and exits with 2 after a sample that found nothing', async () => {
  const { file } = emulatorJob(kernel('b[i] = a[i];\nif (i == 0) printf("hello\\n");'), padFor(2 ** 17));
  const { code, json } = await clpad(['check', file, '--device', 'oclgrind', '--json']);
  expect(code).toBe(2);
  expect(json).toMatchObject({ status: 'incomplete', device: { type: 'Emulator' }, partial: true, printf: 'hello\n' });
  expect(json.instructions[0].counts).toContainEqual({ name: 'store global', count: 128, bytes: 512 });
});

// What Check on a device does beyond one small launch: more passes, other sources, and the emulator's part.
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canHaveIntelRuntime } from '../../../scripts/setup/intel.mjs';
import { intelOnly } from '../../drivers';
import { clpad, folderWith, headOf, isNvidia, jobFor, testDevice, useWorkbench } from '../support';

const events: any[] = [];
const workbench = useWorkbench({ onEvent: (event) => events.push(event) });
const hasEmulator = !process.env.CLPAD_TEST_DEVICE;

const padFor = (n = 64, extra: object = {}) => ({
  buffers: { b: { shape: [n], init: { fill: 0 } } },
  steps: [{ kernel: 'k', global: [n], local: [32] }],
  ...extra,
});
const kernel = (body: string, before = '') =>
  `${before} kernel void k(global int *b) { int i = get_global_id(0), l = get_local_id(0);\n${body}\n}`;
const check = (body: string, pad = padFor(), before = '') =>
  workbench.check({ job: jobFor(kernel(body, before), pad) });
const briefly = ({ findings }: any) => findings.map(({ kind, line, count }) => [kind, line, count]);

describe('a large launch', () => {
  const n = 2 ** 18;
  const body = 'b[i] = 1;\nif (l == 31 && i + 1 < get_global_size(0)) b[i + 1] = 2;\nif (i == 170000) b[-1] = 0;';
  const found = [
    ['data-race', 2, n / 32 - 1],
    ['out-of-bounds', 4, 1],
  ];

  test('is checked whole, in as much memory again as it writes, and gives no time', async () => {
    const report = await check(body, padFor(n));
    expect(briefly(report.run)).toEqual(found);
    expect(report).toMatchObject({
      check: { partial: false, checkedGroups: n / 32, shadowBytes: 4 * n },
      run: { events: [] },
    });
  });

  test('takes several passes where there is less room', async () => {
    const { file } = jobFor(kernel(body), padFor(n));
    const { json } = await clpad(['check', file, '--device', testDevice, '--json'], {
      env: { CLPAD_CHECK_BYTES: String(3 * n) },
    });
    expect([briefly(json), json.shadowBytes]).toEqual([found, 3 * n]);
  });
});

test('every turn of every step is checked, and names follow swaps', async () => {
  const source =
    'kernel void k(global const int *a, global int *b, int at) { b[get_global_id(0) + (at == 31)] = a[0] + 1; }';
  const steps = [{ repeat: 50, var: 'turn', steps: [{ global: [4], args: { at: 'turn' } }, { swap: ['a', 'b'] }] }];
  const report = await workbench.check({
    job: jobFor(source, { buffers: { a: { shape: [4], init: { fill: 0 } }, b: { shape: [4] } }, steps }),
  });
  expect(report.run?.findings).toMatchObject([{ kind: 'out-of-bounds', buffer: 'a', count: 1 }]);
});

test('more barriers than a word counts at first make no race, and hide none', async () => {
  const body = `local int t[32];
    for (int j = 0; j <= 1 << 15; j++) { if (j % (1 << 15) == 0 && l == (j > 0)) t[0] = j; barrier(CLK_LOCAL_MEM_FENCE); }
    t[1] = l;`;
  expect(briefly((await check(body, padFor(32))).run)).toEqual([['data-race', 4, 1]]);
});

test('one buffer in two arguments is one memory, and a cast does not hide a write', async () => {
  const source = `kernel void k(global const int *a, global int *b, global const int *c) { int i = get_global_id(0);
    b[i] = a[63 - i];
    ((global int *)c)[0] = i; }`;
  const buffers = { b: { shape: [64], init: { range: [0, 1] } }, c: { shape: [1], init: { fill: 0 } } };
  const { run } = await workbench.check({
    job: jobFor(source, { buffers, steps: [{ global: [64], args: { a: 'b' } }] }),
  });
  expect(run?.findings).toMatchObject([
    { kind: 'data-race', buffer: 'b' },
    { kind: 'data-race', buffer: 'c' },
  ]);
});

test('a helper that is given two buffers has a finding and a count for each', async () => {
  const source = `void put(global int *p, int at) { p[at] = at; p[1] = at; }
    kernel void k(global int *a, global int *b) { put(a, get_global_id(0) + 2); put(b, get_global_id(0) + 2); }`;
  const buffers = { a: { shape: [9] }, b: { shape: [6] } };
  const { run } = await workbench.check({ job: jobFor(source, { buffers, steps: [{ global: [8] }] }) });
  expect(run?.findings.map(({ kind, buffer, count }) => [kind, buffer, count])).toEqual([
    ['out-of-bounds', 'a', 1],
    ['out-of-bounds', 'b', 4],
    ['data-race', 'a', 1],
    ['data-race', 'b', 1],
  ]);
});

test("places are the user's, through preludes, includes and linking", async () => {
  const path = folderWith({
    'first.h': '#define LAST 1\n',
    'my headers/get.h': '\n/* é→ */ inline int get(global int *a, int i) { return a[i + 63 + LAST]; }\n',
    'put.cl': 'void put(global int *b, int i) {\n  b[i + 1] = 0;\n}',
    'k.cl': `#include "my headers/get.h"\nvoid put(global int *b, int i);\n${kernel('put(b, i + get(b, i));')}`,
    'k.clpad.json': { version: 1, sources: ['k.cl', 'put.cl'], prelude: ['first.h'], options: '-Werror', ...padFor() },
  });
  const { run } = await workbench.check({ job: { file: path('k.cl'), device: testDevice } });
  expect(run?.findings).toMatchObject([
    { file: path('my headers/get.h'), line: 2, column: 56 },
    { file: path('put.cl'), line: 2, column: 3 },
  ]);
});

test("the branches are those that the device's compiler takes", async () => {
  const body =
    '#if defined(__has_builtin) && __has_builtin(__builtin_expect) && !__has_builtin(none) && __clang_major__ >= 3\nb[i] = 5;\n#else\n__asm__("");\n#endif';
  const report = await check(body);
  expect([headOf(report, 'b')[0], report.run?.notes]).toEqual([5, []]);
});

test('a missed call that only the source shows is still a finding', async () => {
  const { run } = await check('local int t[1];\nif (l == 5) async_work_group_copy(t, b, 1, 0);');
  expect(run?.findings).toMatchObject([{ kind: 'undefined-behaviour', line: 3 }]);
});

test('a search that leaves its buffer ends, although its loop has a barrier', async () => {
  const { run } = await check('for (int j = 0; b[j] != 1; j++) barrier(CLK_LOCAL_MEM_FENCE);');
  expect(run?.findings).toMatchObject([{ kind: 'out-of-bounds', line: 2 }]);
});

test('OpenCL C 1.1 is checked too', async () => {
  expect(briefly((await check('b[i + 1] = 1;', padFor(64, { options: '-cl-std=CL1.1' }))).run)).toEqual([
    ['out-of-bounds', 2, 1],
  ]);
});

test('a size that was a guess is also tried with a group partly filled', async () => {
  const source = `kernel void k(global float *out, int count) { local float t[64];
    if (get_global_id(0) < count) t[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < count) out[get_global_id(0)] = t[63 - get_local_id(0)]; }`;
  const { run } = await workbench.check({ job: jobFor(source) });
  expect(run?.findings).toMatchObject([
    { kind: 'uninitialized', line: 4, message: expect.stringMatching(/^With count = /) },
  ]);
});

describe('OpenCL C 2.0', () => {
  const onIntel = canHaveIntelRuntime && hasEmulator;
  async function checkNewer(source: string) {
    const { file } = jobFor(source, padFor(64, { options: '-cl-std=CL2.0' }));
    const { json } = await clpad(['check', file, '--device', onIntel ? 'Intel' : testDevice, '--json'], {
      env: onIntel ? intelOnly : {},
    });
    expect(json.device.type, json.message).not.toBe('Emulator');
    return json;
  }

  test.runIf(onIntel || isNvidia)('generic pointers and program variables are followed', async () => {
    const before = 'global int shared = 5; void put(int *p, int at) { p[at] = at; }';
    const json = await checkNewer(
      kernel(
        'local int t[32]; int own[2]; put(l % 2 ? (int *)t : own, l % 2 ? l + 2 : 1); put(b, i);\nb[i] = shared++;',
        before,
      ),
    );
    expect(json.findings).toMatchObject([
      { line: 1, message: expect.stringContaining('31 writes t[33]') },
      { line: 3, message: expect.stringMatching(/writes shared/) },
    ]);
  });

  test.runIf(onIntel)('a sub-group barrier orders only its sub-group, and halves and atomics are right', async () => {
    const body = `local int t[32], u[32]; local half h[32]; local atomic_int n;
      t[l] = l; h[l] = (half)l * (half)2; if (l == 0) atomic_init(&n, 0);
      u[l] = l;
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      int sum = t[l ^ 1] + h[l ^ 1] + u[l ^ 16];
      work_group_barrier(CLK_LOCAL_MEM_FENCE);
      b[i] = work_group_reduce_add(sum) + atomic_fetch_add(&n, 1) + atomic_load(&n);`;
    const before = '_Pragma("OPENCL EXTENSION cl_khr_fp16 : enable") __attribute__((intel_reqd_sub_group_size(8)))';
    expect(briefly(await checkNewer(kernel(body, before)))).toEqual([['data-race', 4, 64]]);
  });
});

describe.runIf(hasEmulator)('the emulator', () => {
  test("adds unset private values after the device's answer", async () => {
    events.length = 0;
    const report = await check('int x;\nif (l) x = 1;\nb[i] = x;\nif (i == 99999) b[-1] = 0;', padFor(2 ** 17));
    const [early] = events.filter(({ kind }) => kind === 'checked');
    expect(early.report).toMatchObject({ check: { awaitsEmulator: true }, run: { findings: [{ line: 5 }] } });
    expect(report).toMatchObject({
      device: { type: 'CPU' },
      check: { partial: false },
      run: { findings: [{ line: 5 }, { kind: 'uninitialized', line: 4 }] },
    });
    expect(
      (await workbench.readPage({ runId: report.run!.runId, buffer: 'b', view: 'after', start: 0, count: 1 })).status,
    ).toBe('ok');
  });

  test('does not doubt the values that follow from a stray read', async () => {
    const { run } = await check('int x[1]; x[0] = b[i - 64];\nb[i] = x[0];');
    expect([briefly(run), run?.notes.filter(({ kind }) => kind.startsWith('possible'))]).toEqual([
      [['out-of-bounds', 2, 64]],
      [],
    ]);
  });

  const unfollowed = 'b[i] = ((int[]){ 1, 2 })[i % 2];';

  test('takes over what the recorder cannot follow, and a sample is incomplete', async () => {
    const small = await check(unfollowed);
    expect(small).toMatchObject({
      status: 'ok',
      device: { type: 'Emulator' },
      run: { notes: [{ kind: 'emulated', line: 2 }] },
    });
    expect(await check(unfollowed, padFor(2 ** 17))).toMatchObject({ status: 'incomplete', check: { partial: true } });
  });

  test('need not be installed', async () => {
    // PoCL runs the system's linker.
    const linkerOnly = folderWith();
    symlinkSync('/usr/bin/ld', linkerOnly('ld'));
    const without = async (source: string) => {
      const env = { PATH: linkerOnly() };
      const { code, json } = await clpad(['check', jobFor(source, padFor()).file, '--json'], { env });
      return [code, json.status, json.message ?? json.notes[0].message];
    };
    const advice = expect.stringContaining('apt install oclgrind');
    expect(await without(kernel('int x[1]; x[0] = 1; b[i] = x[0];'))).toEqual([0, 'ok', advice]);
    expect(await without(kernel('__asm__("");'))).toEqual([
      2,
      'incomplete',
      expect.stringMatching(/k\.cl:2.*inline assembly.*apt install/),
    ]);
  });
});

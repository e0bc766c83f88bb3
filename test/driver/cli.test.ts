import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { clpad, folderWith, testDevice } from './support';

const path = folderWith({
  'k.cl':
    '#include "gain.h"\nkernel void k(global int *out, int bias, int2 v) { int i = get_global_id(0); out[i] = GAIN * i + bias + v.y + EXTRA; }',
  'my lib/gain.h': '#define GAIN 3',
  'two.cl':
    'kernel void first(global int *a) { a[0] = 1; } kernel void second(global int *b) { printf("\\x1b[2Jhi\\n"); b[0] = 2; }',
  'bad.cl': 'kernel void k(global int *out) {\n  out[0] = nope;\n}',
  'typo.clpad.json': '{\n  "version": 1,\n  "sources": ["two.cl"],\n  "bufers": {}\n}',
  'slow.cl':
    'kernel void k(global volatile int *a) { for (uint i = 0; i < 1 << 27; i++) for (int j = 0; j < 9; j++) a[0] += 1; }',
});
const run = (...args: string[]) => clpad([...args, '--device', testDevice], { cwd: path() });

test('run takes the shared flags, prints one document and saves buffers', async () => {
  const flags = [
    '--global',
    '4',
    '--local',
    '2',
    '--set',
    'bias=10',
    '--set',
    'v=0,100',
    '-I',
    'my lib',
    '--options',
    '-DEXTRA=1000',
  ];
  const { json, code } = await run('run', 'k.cl', ...flags, '--save', 'out=results/out.csv', '--json');
  expect(code).toBe(0);
  expect(json).toMatchObject({
    status: 'ok',
    build: {
      log: expect.any(String),
      diagnostics: [],
      kernels: [{ name: 'k', args: [{ name: 'out', type: 'int*' }, { name: 'bias' }, { name: 'v' }] }],
    },
    buffers: { out: { type: 'int', shape: [4], head: [1110, 1113, 1116, 1119] } },
    findings: [],
    notes: [],
    printf: '',
  });
  expect(json.message).toBeUndefined();
  expect(json.events).toContainEqual(
    expect.objectContaining({ kind: 'kernel', name: 'k', durationNs: expect.any(Number) }),
  );
  expect(readFileSync(path('results/out.csv'), 'utf8')).toMatch(/1110\s+1113\s+1116\s+1119/);
});

test("a kernel's output cannot steer the terminal", async () => {
  const { stdout, code } = await run('run', 'two.cl', '--kernel', 'second', '--global', '1');
  expect([code, stdout.includes('[2Jhi'), stdout.includes('\x1b')]).toEqual([0, true, false]);
});

test('a build error is placed, for people and in JSON', async () => {
  expect(await run('build', 'bad.cl')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('bad.cl:2:12: error:'),
  });
  const { json } = await run('build', 'bad.cl', '--json');
  expect(json.build.diagnostics[0]).toMatchObject({ file: path('bad.cl'), line: 2, column: 12, severity: 'error' });
});

test.each([
  [['run', 'missing.cl'], /Cannot read .*missing\.cl: there is no such file/],
  [['run', 'my lib'], /it is a folder/],
  [['run', 'two.cl'], /several kernels.*(first, second|second, first)/],
  [['build', 'two.cl', '--kernel', 'third'], /no kernel "third"/],
  [['run', 'two.cl', '--kernel', 'secnd'], /Did you mean "second"/],
  [['run', 'two.cl', '--kernel', 'first', '--global', 'lots'], /--global.*lots/],
  [['run', 'two.cl', '--kernel', 'first', '--set', 'm=1'], /--set m: the launch has no var/],
  [['run', 'two.cl', '--kernel', 'first', '--save', 'z=z.npy'], /no buffer "z"/],
  [['run', 'two.cl', '--timeout', 'soon'], /--timeout takes a number/],
  [['run', 'two.cl', '--no-such-flag'], /unknown option/],
  [['run', 'typo.clpad.json'], /line 4: unknown key "bufers"\. Did you mean "buffers"/],
])('%j is invalid input', async (args, message) => {
  const { json, code, stderr } = await run(...args, '--json');
  expect([code, json.status, json.message, stderr]).toEqual([2, 'invalid-input', expect.stringMatching(message), '']);
});

test('the time limit covers the command line', async () => {
  expect(await run('run', 'slow.cl', '--global', '1', '--timeout', '0.8', '--json')).toMatchObject({
    code: 3,
    json: { status: 'timeout', findings: [], buffers: {} },
  });
});

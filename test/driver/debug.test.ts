// Debug on a real device, against values worked out here.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { DebugRequest } from '../../core/contract/debug';
import type { Job } from '../../core/contract/job';
import { debugJson } from '../../core/debug/json';
import { watchProblems } from '../../core/debug/remarks';
import { readTrace, type Step, type Trace } from '../../core/debug/trace';
import { valueText } from '../../core/debug/values';
import { variablesAt } from '../../core/debug/variables';
import { linesNeverRun, stepFrom, turnsAround } from '../../core/debug/view';
import { rusticlOnly } from '../drivers';
import { clpad, fixture, jobFor, testDevice, useWorkbench } from './support';

const workbench = useWorkbench();
const file = fixture('debug/trace.cl');
const job: Job = { file, device: testDevice, explicit: true };
const [flow, types, scan, lengthy] = [0, 1, 2, 3];

// Every request has the same watches, so that one build serves them all.
const watches = [
  { line: 11, expression: 'sum + clamped(a, 1)' },
  { line: 51, expression: 'tile[l + 2]' },
  { line: 51, expression: '8 / (l - gap)' },
  { line: 63, expression: 'k' },
  { line: 21, expression: 'p', isLenient: true },
  { line: 12, expression: 'sum++', isLenient: true },
  { line: 21, expression: 'fill(row, 1, 0)', isLenient: true },
  { line: 12, expression: 'summ', isLenient: true },
  { line: 3, expression: 'n', isLenient: true },
  { line: 41, expression: 'grid[1]' },
];

async function debug(request: DebugRequest, own = job) {
  const report = await workbench.debug({ job: own, request: { watches: own === job ? watches : [], ...request } });
  expect(report.status === 'ok' ? 'ok' : report.message).toBe('ok');
  const result = report.debug!;
  const trace = readTrace(result.trace);
  return { result, trace, json: debugJson(result, trace, request.barrier) };
}

const assignments = ({ json }: Awaited<ReturnType<typeof debug>>) => json.trace.map(({ name, value }) => [name, value]);
const lineOf = (step?: Step) => step?.point.position.line;
const stepsOn = (trace: Trace, line: number) =>
  trace.steps.filter(({ point: { position } }) => position.file === file && position.line === line);
const variables = (trace: Trace, step: Step) =>
  Object.fromEntries(variablesAt(trace, step).map((each) => [each.variable.name, valueText(each, trace.pointers)]));

/** The kernel `flow`. */
function flowOnHost(id: number) {
  const made: [string, unknown][] = [];
  const set = <Value>(name: string, value: Value) => (made.push([name, value]), value);
  set('i', id);
  set('other', 100);
  if (id >= 14) return made;
  for (const [name, value] of [
    ['held', id],
    ['i', 100],
    ['other', id],
    ['once', id],
  ] as const)
    set(name, value);
  let sum = set('sum', 2 * id);
  for (let a = set('a', 0); a < 3; a = set('a', a + 1)) {
    for (let b = set('b', 0); b < a;) {
      const value = id * (b = set('b', b + 1));
      sum = set('sum', sum + (value > 7 ? 7 : set('kept', value)));
    }
    if (a === id) break;
  }
  if (id % 3 === 0) sum = set('sum', 0 - sum);
  sum = set('sum', id % 3 === 2 ? 0 : sum + set('bonus', 1000));
  for (let k = set('k', 0); k < 2; k = set('k', k + 1)) set(`to[${k}]`, sum + k);
  set('p', `out[${id}]`);
  set('row[1]', sum);
  set('p[0]', sum + 1);
  return made;
}

test('a trace follows macros, headers, linked sources, returns, a switch and nested loops', async () => {
  for (const id of [0, 1, 2, 3, 4, 13, 14])
    expect(assignments(await debug({ launch: flow, item: [id] }))).toEqual(flowOnHost(id));
  const { result, trace, json } = await debug({ launch: flow, item: [4] });
  expect(json.trace.find(({ name }) => name === 'kept')).toMatchObject({ file: fixture('debug/shapes.h'), line: 8 });
  expect([...linesNeverRun(result.trace, file)].filter((line) => line < 24)).toEqual([15, 17]);
  const [call] = stepsOn(trace, 20);
  expect(variables(trace, call).row).toBe('?');
  const after = stepFrom(trace, call, 'over', 1)!;
  expect(variables(trace, after)).toEqual({
    out: 'out[0]',
    n: '14',
    i: '100',
    other: '4',
    sum: '1023',
    row: '{1023, 1024, ?}',
  });
  const inside = stepFrom(trace, call, 'into', 1)!;
  expect(variables(trace, inside)).toEqual({ to: 'row[0]', count: '2', first: '1023' });
  expect([stepFrom(trace, inside, 'out', 1), stepFrom(trace, after, 'over', -1)]).toEqual([after, call]);
});

test('every type is written as head writes it', async () => {
  const answer = await debug({ launch: types, item: [1] });
  expect(assignments(answer).slice(0, 4).join(' ')).toBe('i,1 now,1 now,2 was,1');
  expect(answer.json.watches[9].values[1].value).toEqual([13, 44]);
  expect(Object.fromEntries(assignments(answer))).toMatchObject({
    c: -4,
    uc: 250,
    s: -300,
    us: 65535,
    u: 4e9,
    l: '-9007199254740993',
    ul: '18446744073709551615',
    z: '1',
    flag: 1,
    f: 0.1,
    odd: 'inf',
    'v.wx': [9, 8],
    wide: Array(16).fill(1),
    'm.tags[1]': 7,
    'grid[1][0]': 13,
    q: 'grid[1][1]',
    '*q': 44,
    none: 'NULL',
  });
  expect(variables(answer.trace, answer.trace.steps.at(-1)!)).toMatchObject({
    v: '(8, 2, 3, 9)',
    m: '{at: (0.5, 0.5, 0.5), tags: {1, 7}, whole: 258, bytes: {2, 1, 0, 0}}',
    grid: '{{1, 2}, {13, 44}}',
  });
});

test('watches cover the group, say what they cannot read, and refuse side effects', async () => {
  const { result, json } = await debug({ launch: scan, item: [11] });
  const valuesOf = (watch: number, id: number) =>
    json.watches[watch].values.flatMap(({ item, value, problem }) => (item[0] === id ? (problem ?? value) : []));
  expect(valuesOf(0, 12)).toEqual([24, 25, 32]);
  expect(valuesOf(0, 14)).toEqual([]);
  expect(valuesOf(1, 9)).toEqual([11, 21, 38]);
  expect(valuesOf(1, 14)).toEqual(Array(3).fill('out of bounds'));
  expect(valuesOf(2, 10)).toEqual([8, 'divides by zero', -4]);
  expect(watchProblems(result.watches[1])).toEqual([expect.stringContaining('6 times, first in work-item 14')]);
  expect(result.findings).toEqual([]);
  expect([json.watches[4].line, valuesOf(4, 9)]).toEqual([22, ['out[9]']]);
  expect(result.watches.slice(5, 9).map(({ problem }) => problem)).toEqual([
    expect.stringContaining('It would change sum'),
    expect.stringContaining('fill may change memory'),
    expect.stringContaining('Did you mean sum?'),
    expect.stringContaining('The nearest is on line 5'),
  ]);
});

test('a watch over the whole launch is read as buffers are', async () => {
  const { map } = (await debug({ launch: flow, map: { watch: 0, visit: 2 } })).result;
  expect(map?.reached).toBe(12);
  expect(map?.visits.result.head).toEqual([1, 2, ...Array(12).fill(3), 0, 0]);
  const page = await workbench.readPage({
    runId: map!.runId,
    buffer: map!.values.name,
    view: 'after',
    start: 0,
    count: 16,
  });
  const wanted = Array.from({ length: 16 }, (_, id) => (id < 2 || id >= 14 ? 0 : 2 * id + Math.min(id, 7) + 1));
  expect(page.status === 'ok' && [...new Int32Array(page.bytes.slice().buffer)]).toEqual(wanted);
});

test('local memory at a barrier shows what changed, and what was never written', async () => {
  const { json } = await debug({ launch: scan, item: [11], barrier: 2 });
  expect(json.local).toMatchObject({
    line: 50,
    barriers: 6,
    arrays: [
      { name: 'extra', values: [0, -1, null, null], changed: [] },
      { name: 'tile', values: [8, 17, 19, 21, 23, 25, 27, 29], changed: [1, 2, 3, 4, 5, 6, 7] },
    ],
  });
});

test('the writes to a cell are listed in order, and each leads to its step', async () => {
  const writesTo = async (buffer: string, index: number) => (await debug({ writes: { buffer, index } })).json.writes;
  expect(await writesTo('out', 4)).toMatchObject([
    { kernel: 'flow', line: 22, item: [4, 0, 0], value: 1024 },
    { kernel: 'scan', line: 55, item: [4, 0, 0], value: 10 },
  ]);
  const sums = (await writesTo('total', 0)).map(({ value }) => Number(value));
  expect([sums.length, Math.max(...sums)]).toEqual([2, 120]);
  expect(await writesTo('total', 1)).toEqual([]);
  const writes = { buffer: 'total', index: 0 };
  const { trace } = await debug({ launch: scan, item: [15], writes, seek: { kind: 'write', ordinal: 0 } });
  expect(lineOf(trace.hit)).toBe(56);
});

test('a long loop keeps a window of turns, which moves, and the variables stay right after it', async () => {
  const first = await debug({ launch: lengthy, item: [1] });
  const [loop] = first.trace.loops;
  expect([loop.count, loop.turns.length, loop.hasGap]).toEqual([20_000, first.result.turnsKept, true]);
  expect(variables(first.trace, stepsOn(first.trace, 66)[0])).toMatchObject({ sum: '199990000', last: '{0, 5000}' });
  const many = variablesAt(first.trace, stepsOn(first.trace, 66)[0]).find(({ variable }) => variable.name === 'many');
  expect(many?.known[4096]).toBe(0);
  expect(linesNeverRun(first.result.trace, file).has(64)).toBe(false);

  const moved = watches.map((watch) => ({ ...watch, visit: 12_345 }));
  const { trace, json } = await debug({
    launch: lengthy,
    item: [1],
    watches: moved,
    seek: { kind: 'visit', watch: 3, visit: 12_345 },
  });
  expect([lineOf(trace.hit), turnsAround(trace.hit!)[0].number]).toEqual([63, 12_345]);
  expect(variables(trace, trace.hit!)).toMatchObject({
    k: '12345',
    sum: String((12_344 * 12_345) / 2),
    last: '{0, 5000}',
  });
  expect(json.watches[3].values).toContainEqual({ item: [1, 0, 0], visit: 12_345, value: 12_345 });
});

const nanSource = `kernel void roots(global float *y) {
  int i = get_global_id(0);
  float root = sqrt(9.0f - i);
  y[i] = root + 1;
}
kernel void mirror(global float *y, global float *z) {
  z[get_global_id(0)] = y[15 - get_global_id(0)];
}`;

test('a NaN in an output leads to the line and item that made it', async () => {
  const steps = ['roots', 'mirror'].map((kernel) => ({ kernel, global: [16], local: [4] }));
  const own = jobFor(
    nanSource,
    { buffers: { y: { shape: [16] }, z: { shape: [16] } }, steps },
    { overrides: { options: '-cl-std=CL2.0' } },
  );
  const { result, trace } = await debug({ seek: { kind: 'non-finite', buffer: 'z', index: 0, isNan: true } }, own);
  expect([result.launch.kernel, result.item, lineOf(trace.hit)]).toEqual(['roots', [10, 0, 0], 3]);
});

const straySource = `int share(int a, int b) { return a / b; } kernel void k(global int *out, global const int *in) {
  int x = get_global_id(0), y = get_global_id(1);
  int at = y * 8 + share(x, 1);
  int far = at == 21 ? 1 << 28 : at; for (int k = 0; k < 3; k++)
  if (k == 2) out[far] = in[at];
}`;

test('clpad debug finds an item, and traces it up to a stray access that would crash', async () => {
  const buffers = { out: { shape: [32] }, in: { shape: [32], init: { range: [100, 1] } } };
  const own = jobFor(straySource, { buffers, steps: [{ kernel: 'k', global: [8, 4], local: [4, 2] }] });
  const watched = ['--watch', '4:at', '--watch', '4:share(8, x - 4)'];
  const flags = ['--when', '5:far > 99 && k == 2', ...watched, '--writes', 'out[20]', '--device', testDevice];
  const { code, json } = await clpad(['debug', own.file, ...flags, '--json']);
  expect([code, json.item]).toEqual([1, [5, 2, 0]]);
  expect(json.trace.at(-2)).toEqual({ file: own.file, line: 5, name: 'out[268435456]', value: 121 });
  expect(json.findings).toMatchObject([{ kind: 'out-of-bounds', line: 5 }]);
  expect(json.watches[0]).toMatchObject({ line: 4, expression: 'at', type: 'int' });
  expect(json.watches[1].values.slice(0, 2)).toMatchObject([{ value: null, problem: 'divides by zero' }, { value: 8 }]);
  expect(json.watches[0].values.map(({ value }) => value)).toEqual([20, 21, 22, 23, 28, 29, 30, 31]);
  expect(json.writes).toMatchObject([{ kernel: 'k', line: 5, item: [4, 2, 0], value: 120 }]);

  const refusals: [DebugRequest, string][] = [
    [{ item: [8, 0] }, 'goes from (0, 0) to (7, 3)'],
    [{ watches: [{ line: 5, expression: 'at = 3' }] }, 'To compare, write =='],
    [{ watches: [{ line: 3, expression: 'at' }] }, 'Use the next line'],
    [{ watches: [{ line: 5, expression: 'at); out[0] = (1' }] }, 'not an expression'],
    [{ writes: { buffer: 'out', index: 32 } }, 'from 0 to 31'],
  ];
  for (const [request, words] of refusals)
    expect(await workbench.debug({ job: own, request })).toMatchObject({
      status: 'invalid-input',
      message: expect.stringContaining(words),
    });
});

test('the recorded outputs are compared with those of a plain run', async () => {
  const steps = [{ kernel: 'k', global: [64], args: { a: 1 } }];
  const own = jobFor('kernel void k(global float *y, float a) { y[get_global_id(0)] = a; }', {
    buffers: { y: { shape: [64] } },
    steps,
  });
  // No kernel is changed by recording on every device, so the plain run gets another argument.
  async function differencesWith(a: string) {
    const { runId, written: buffers } = (await debug({}, own)).result;
    return (await workbench.runAfterDebug({ job: { ...own, overrides: { set: { a } } }, runId, buffers })).differences;
  }
  expect(await differencesWith('1')).toEqual([]);
  expect(await differencesWith('1.0000001')).toMatchObject([
    { message: expect.stringMatching(/y\[0\] is 1 here, and 1.0000001 .* fuse/) },
  ]);
  expect(await differencesWith('2')).toMatchObject([{ buffer: 'y', message: expect.stringContaining('race') }]);
});

test.skipIf(process.env.CLPAD_TEST_DEVICE)("rusticl's compiler takes the recorded kernel", async () => {
  const own = jobFor('kernel void k(global int *y) { y[get_global_id(0)] = 7; }', { steps: [{ global: [4] }] });
  const { json } = await clpad(['debug', own.file, '--writes', 'y[2]', '--device', 'llvmpipe', '--json'], {
    env: rusticlOnly,
  });
  expect(json).toMatchObject({ trace: [{ name: 'y[0]', value: 7 }], writes: [{ item: [2, 0, 0], value: 7 }] });
});

test('work-items still go their own ways after a conditional barrier', async () => {
  const buffers = Object.fromEntries(Array.from('abcd', (name) => [name, { shape: [16], init: { fill: 0 } }]));
  const steps = ['inside', 'returning', 'calling'].map((kernel) => ({
    kernel,
    global: [16],
    local: [8],
    args: { n: 16 },
  }));
  const own = jobFor(readFileSync(fixture('debug/branches.cl'), 'utf8'), { buffers, steps });
  const answer = await debug({ item: [3] }, own);
  expect(assignments(answer).slice(-2)).toEqual([
    ['a[3]', 1],
    ['b[3]', 5],
  ]);
  const { runId, written } = answer.result;
  expect((await workbench.runAfterDebug({ job: own, runId, buffers: written })).differences).toEqual([]);
});

test.skipIf(process.env.CLPAD_TEST_DEVICE)('an atomic that gives no old value still shows what it wrote', async () => {
  const source = `kernel void k(global atomic_int *a) {
  int wanted = 7;
  atomic_init(a, 3);
  atomic_store(a, wanted);
  atomic_compare_exchange_strong(a, &wanted, wanted + 2);
}`;
  const own = jobFor(source, { steps: [{ global: [1] }] }, { overrides: { options: '-cl-std=CL3.0' } });
  const { json } = await debug({ writes: { buffer: 'a', index: 0 } }, own);
  expect(json.writes.map(({ value }) => value)).toEqual([3, 7, 9]);
});

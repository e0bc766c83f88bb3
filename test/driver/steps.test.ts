import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { headOf, jobFor, runtimes, useWorkbench } from './support';

const workbench = useWorkbench({ isLongLived: true });

const source = `
kernel void add(global const int *from, global int *to, int amount) { int i = get_global_id(0); to[i] = from[i] + amount; }
kernel void bump(global int *a, int by) { a[get_global_id(0)] += by; }
kernel void stray(global int *a, int at) { a[at] = 7; }`;
const ints = (init?: object) => ({ type: 'int', shape: [4], init });
const add = (from: string, to: string, more = {}) => ({ kernel: 'add', global: [4], args: [from, to, 1], ...more });
const kinds = ({ run }: any) => run.events.map(({ kind }: any) => kind).filter((kind: string) => kind !== 'read');

test('a loop with a swap ping-pongs, and every run starts afresh', async () => {
  const job = jobFor(source, {
    buffers: { a: ints({ range: [0, 10] }), b: ints() },
    steps: [
      { repeat: 3, var: 't', steps: [{ kernel: 'add', global: [4], args: ['a', 'b', 't + 1'] }, { swap: ['a', 'b'] }] },
      { copy: ['a', 'kept'] },
    ],
  });
  for (let turn = 0; turn < 2; turn++) {
    const report = await workbench.run(job);
    expect([headOf(report, 'a'), headOf(report, 'b'), headOf(report, 'kept')]).toEqual([
      [6, 16, 26, 36],
      [3, 13, 23, 33],
      [6, 16, 26, 36],
    ]);
  }
  const continued = await workbench.run({ ...job, continueRun: true });
  expect(headOf(continued, 'a')).toEqual([12, 22, 32, 42]);
  const before: any = await workbench.readPage({
    runId: continued.run!.runId,
    buffer: 'a',
    view: 'before',
    start: 0,
    count: 4,
  });
  expect(Buffer.from(before.bytes).readInt32LE(4)).toBe(16);
  expect(headOf(await workbench.run(job), 'a')).toEqual([6, 16, 26, 36]);
});

test('a changed scalar neither builds nor uploads again, and a changed file does upload', async () => {
  const job = jobFor(source, {
    buffers: { a: { init: { file: 'a.csv' } } },
    steps: [{ kernel: 'bump', global: [2], args: { by: 1 } }],
  });
  writeFileSync(join(dirname(job.file), 'a.csv'), '1\n2\n');
  expect(kinds(await workbench.run(job))).toEqual(['write', 'kernel']);
  const again = await workbench.run({ ...job, overrides: { set: { by: '5' } } });
  expect([headOf(again, 'a'), kinds(again), again.build!.stages[0].reused]).toEqual([[6, 7], ['copy', 'kernel'], true]);
  writeFileSync(join(dirname(job.file), 'a.csv'), '30\n40\n');
  expect(headOf(await workbench.run(job), 'a')).toEqual([31, 41]);
});

test('on an out-of-order queue, "after" becomes a wait list, and its lack a finding', async () => {
  const settings = (after?: string[]) => ({
    queue: 'out-of-order',
    buffers: { a: ints({ fill: 1 }), b: ints(), c: ints() },
    steps: [add('a', 'b', { id: 'first' }), add('b', 'c', { after })],
  });
  const ordered = await workbench.run(jobFor(source, settings(['first'])));
  expect(headOf(ordered, 'c')).toEqual([3, 3, 3, 3]);
  const { events } = ordered.run!;
  const [first, second] = events.filter(({ kind }) => kind === 'kernel');
  expect(second.after).toContain(events.indexOf(first));
  expect(await workbench.run(jobFor(source, settings()))).toMatchObject({
    status: 'findings',
    run: { findings: [{ kind: 'missing-dependency', buffer: 'b' }] },
  });
});

test('expect passes and fails, also against a buffer of another type', async () => {
  const run = (wanted: object) =>
    workbench.run(
      jobFor(source, {
        buffers: {
          a: ints({ range: [0, 1] }),
          b: { ...ints(), expect: wanted },
          wide: { type: 'long', shape: [4], init: { range: [1, 1] } },
        },
        steps: [add('a', 'b')],
      }),
    );
  expect(headOf(await run({ buffer: 'wide' }), 'b')).toEqual([1, 2, 3, 4]);
  expect(await run({ values: [1, 2, 9, 4] })).toMatchObject({
    status: 'wrong-result',
    message: expect.stringContaining('b[2]: got 3, wanted 9'),
  });
});

test.each([
  [-3, 'before the start', '-3'],
  [1000, 'past the end', '1,000'],
])('a write at %i is found, and the next run is clean', async (at, side, index) => {
  const job = (at: number) =>
    jobFor(source, {
      buffers: { a: { ...ints(), access: 'write' } },
      steps: [{ kernel: 'stray', global: [1], args: { at } }],
    });
  expect(await workbench.run(job(at))).toMatchObject({
    status: 'findings',
    message: `1 element written ${side} of a, which has 4: as far as index ${index}. Check finds the line.`,
  });
  expect(headOf(await workbench.run(job(1)), 'a')).toEqual([0, 7, 0, 0]);
});

test('every kind of value arrives exactly', async () => {
  const kernel = `kernel void k(global long *out, global int *none, constant half *h, ulong big, char3 c, float f, double2 d) {
    out[0] = big; out[1] = c.z; out[2] = isinf(f); out[3] = d.y; out[4] = none == 0; out[5] = vload_half(0, h) * 4; }`;
  const args = { none: null, big: '0x7ffffffffffffff1', c: [1, 2, -3], f: 'inf', d: [0, '2 * n'] };
  const buffers = { out: { shape: [6] }, h: { init: { values: [0.75] } } };
  const report = await workbench.run(jobFor(kernel, { vars: { n: 21 }, buffers, steps: [{ global: [1], args }] }));
  expect(headOf(report)).toEqual(['9223372036854775793', '-3', '1', '42', '1', '3']);
});

test('images of each rank go through samplers, copies and swaps', async () => {
  const kernel = `
    kernel void flat(read_only image2d_t from, write_only image2d_t to, sampler_t s) {
      int2 p = (int2)(get_global_id(0), get_global_id(1)); write_imagef(to, p, read_imagef(from, s, p + (int2)(1, 0))); }
    kernel void others(read_only image1d_t line, read_only image3d_t cube, global uint *out) {
      out[0] = read_imageui(line, 2).x; out[1] = read_imageui(cube, (int4)(1, 0, 1, 0)).x; }`;
  const image = (channelType: string, shape: number[]) => ({
    image: { order: 'RGBA', channelType },
    shape,
    init: { range: [0, 1] },
  });
  const report = await workbench.run(
    jobFor(kernel, {
      buffers: {
        from: image('UNORM_INT8', [1, 2]),
        to: image('UNORM_INT8', [1, 2]),
        line: image('UNSIGNED_INT32', [3]),
        cube: image('UNSIGNED_INT16', [2, 1, 2]),
        out: { shape: [2] },
        bytes: { type: 'uchar', shape: [8] },
      },
      steps: [
        { kernel: 'flat', global: [2, 1], args: { s: { addressing: 'clamp' } } },
        { swap: ['from', 'to'] },
        { copy: ['from', 'bytes'] },
        { kernel: 'others', global: [1] },
      ],
    }),
  );
  expect([headOf(report, 'from'), headOf(report, 'bytes'), headOf(report)]).toEqual([
    [4, 5, 6, 7, 0, 0, 0, 0],
    [4, 5, 6, 7, 0, 0, 0, 0],
    [8, 12],
  ]);
});

test('notes point at the first NaN and at output never written', async () => {
  const kernel =
    'kernel void k(global float *out, global float *idle, int never) { int i = get_global_id(0); out[i] = i < 5 ? i : NAN; if (never) idle[i] = 1; }';
  const report = await workbench.run(
    jobFor(kernel, {
      buffers: { out: { shape: [2, 4] }, idle: { shape: [8] } },
      steps: [{ global: [8], args: { never: 0 } }],
    }),
  );
  expect(report).toMatchObject({
    status: 'ok',
    run: {
      notes: [
        { kind: 'first-nan', message: expect.stringContaining('out[1, 1]') },
        { kind: 'never-written', buffer: 'idle' },
      ],
    },
  });
});

describe('buffers that steps share', () => {
  const add = 'kernel void k(global const int *a, global int *b) { b[get_global_id(0)] = a[get_global_id(0)] + 1; }';
  const shapesOf = async (settings: object) => {
    const report = await workbench.run(jobFor(add, settings));
    expect(report).toMatchObject({ status: 'ok' });
    return Object.values(report.run!.buffers).map(({ shape, guessed }) => `${shape}${guessed ? '?' : ''}`);
  };

  test('are guessed large enough for every step and turn', async () => {
    expect(await shapesOf({ steps: [{ global: [4] }, { global: [64] }] })).toEqual(['64?', '64?']);
    const growing = { repeat: 3, var: 't', steps: [{ global: ['4 << t'] }, { swap: ['a', 'b'] }] };
    expect(await shapesOf({ steps: [growing, { copy: ['a', 'kept'] }] })).toEqual(['16?', '16?', '16?']);
  });

  test("take their size from a partner's data", async () => {
    const buffers = { data: { init: { values: [1, 2, 3] } } };
    expect(await shapesOf({ buffers, steps: [{ copy: ['data', 'a'] }, {}] })).toEqual(['3', '3?', '3']);
  });

  test('swap whatever their access, and with no init are zeros in a check', async () => {
    const job = jobFor('kernel void k(global const int *a, global int *b) { b[0] = a[0] + a[1] + 1; }', {
      buffers: { a: { shape: [2], access: 'read' }, b: { shape: [2], access: 'write' } },
      steps: [{ repeat: 3, steps: [{ global: [1] }, { swap: ['a', 'b'] }] }],
    });
    expect(headOf(await workbench.check({ job }), 'a')).toEqual([3, 0]);
  });
});

test("a CSV's first line that may be a value is not dropped silently", async () => {
  const job = jobFor('kernel void k(global const float *a) {}', { buffers: { a: { init: { file: 'a.csv' } } } });
  const notesFor = async (heading: string) => {
    writeFileSync(join(dirname(job.file), 'a.csv'), `${heading}\n2.5\n3.5\n`);
    return (await workbench.run(job)).run!.notes.map(({ kind }) => kind);
  };
  expect([await notesFor('about 1.5'), await notesFor('x12')]).toEqual([['skipped-heading'], []]);
});

test("arguments may have the names of JavaScript's own properties", async () => {
  const job = jobFor('kernel void k(global int *constructor, int valueOf) { constructor[0] = valueOf; }');
  expect(headOf(await workbench.run({ ...job, overrides: { set: { valueOf: '3' } } }), 'constructor')).toEqual([3]);
});

test.skipIf(runtimes.length < 2)(
  'a save is not lost to the change of spare worker that follows a job on another device',
  async () => {
    const job = jobFor(source, { steps: [{ kernel: 'bump', global: [1] }] });
    await workbench.build({ ...job, device: 'Oclgrind' });
    // Fresh text, so that the build outlasts the pause before the spare changes.
    const unsaved = { [job.file]: `${source}\nconstant double salt = ${Math.random()};` };
    const report = await workbench.saveProgram({ job: { ...job, unsaved }, format: 'binary', path: `${job.file}.bin` });
    expect(report.status).toBe('ok');
  },
);

import { expect, test } from 'vitest';
import { encodeNpyHeader } from '../../core/data/formats/npy';
import { editPad } from '../../core/pad/edit';
import { numericType } from '../../core/types/cl-type';
import { givenKernels } from '../unit/guess/given-kernels';
import { clpad, folderWith, jobFor, testDevice, useWorkbench } from './support';

const workbench = useWorkbench();

const matrix = {
  a: { shape: [150, 200], init: { expr: 'x + y' } },
  x: { shape: [150], init: { fill: 1 } },
  y: { shape: [200], expect: { expr: '150 * i + 11175' } },
};

test.each([{}, { m: '200' }, { m: '200', n: '150' }])('a right kernel matches with %j set', async (set) => {
  const report = await workbench.run(jobFor(givenKernels.columnSums, { buffers: matrix }, { overrides: { set } }));
  expect(report.status).toBe('ok');
  expect(report.run.buffers.y.guesses).toBeUndefined();
});

test('a mismatch lists the guesses behind it, and no others', async () => {
  const source = `kernel void make(global float *t, float gain) { t[get_global_id(0)] = gain; }
    kernel void apart(global float *u, float unrelated) { u[get_global_id(0)] = unrelated; }
    kernel void add(global const float *t, global const float *b, global float *y, float bias) {
      int i = get_global_id(0);
      y[i] = t[i] + b[i] + bias;
    }`;
  const steps = [{ kernel: 'make', global: [8] }, { kernel: 'apart' }, { kernel: 'add', args: { bias: 1 } }];
  const { file } = jobFor(source, { buffers: { t: { shape: [8] }, y: { shape: [8], expect: { fill: 0 } } }, steps });
  const { json } = await clpad(['run', file, '--device', testDevice, '--json']);
  expect(json.status).toBe('wrong-result');
  expect(json.buffers.y.guesses).toEqual([
    { name: 'gain of make', path: 'steps[0].args.gain', value: 2 },
    { name: 'global of add', path: 'steps[2].global', value: [8] },
    { name: 'shape of b', path: 'buffers.b.shape', value: [8] },
    { name: 'init of b', path: 'buffers.b.init', value: { random: [0, 1], seed: 2 } },
  ]);
  expect(json.message).toContain('It depends on these guesses: gain of make = 2; global of add = [8];');
});

function npy(scalar: 'float' | 'double' | 'uchar' | 'int', shape: number[], data: ArrayBufferView) {
  return Buffer.concat([encodeNpyHeader({ type: numericType(scalar), shape }), new Uint8Array(data.buffer)]);
}

function runWith(source: string, buffers: object, files = {}) {
  const pad = { version: 1, sources: ['k.cl'], buffers };
  const file = folderWith({ 'k.cl': source, 'k.clpad.json': pad, ...files })('k.cl');
  return workbench.run({ file, device: testDevice, explicit: true });
}

const halves = Array.from({ length: 800 }, (_, index) => index + 0.5);

test.each([
  ['a.npy', npy('float', [8, 100], Float32Array.from(halves))],
  ['a.npy', npy('double', [8, 100], Float64Array.from(halves))],
  ['a.csv', halves.map((value, index) => value + (index % 100 === 99 ? '\n' : ',')).join('')],
])('bytes that the kernel casts to float take floats from %s (%#)', async (file, contents) => {
  const { status, run } = await runWith(
    givenKernels.rowPerGroup,
    { src: { init: { file } }, dst: { expect: { expr: '2 * i + 1' } } },
    { [file]: contents },
  );
  expect(status).toBe('ok');
  expect(run).toMatchObject({ notes: [], buffers: { dst: { type: 'float', shape: [8, 100] } } });
});

test('cast bytes are shown as floats, and stay floats when the form sets their shape', async () => {
  const { run, form } = await runWith(givenKernels.rowPerGroup, {});
  expect(run.buffers.dst).toMatchObject({ type: 'float', shape: [16, 1024] });
  expect(run.buffers.dst.head[0]).toBeCloseTo(2 * Number(run.buffers.src.head[0]));
  const { seed, shape } = form.buffers[0];
  const { buffers } = JSON.parse(editPad('{}', [...seed, { path: shape.path, value: [3, 5] }]));
  expect((await runWith(givenKernels.rowPerGroup, buffers)).run.buffers.dst).toMatchObject({ shape: [3, 5] });
});

test('bytes stay bytes where the pad counts them, the file holds them, or the kernel does not cast them', async () => {
  const counted = await runWith(givenKernels.rowPerGroup, { src: { shape: [2, 40], init: { fill: 0 } } });
  expect(counted.run.buffers).toMatchObject({ src: { type: 'char' }, dst: { type: 'float', shape: [2, 10] } });
  expect(counted.run.notes).toContainEqual(expect.objectContaining({ kind: 'reinterpreted', buffer: 'src' }));
  const raw = { 'a.npy': npy('uchar', [2, 40], new Uint8Array(80)) };
  const held = await runWith(givenKernels.rowPerGroup, { src: { init: { file: 'a.npy' } } }, raw);
  expect(held.run.buffers.src).toMatchObject({ type: 'char', shape: [2, 40] });
  const wide = { 'a.npy': npy('int', [3], Int32Array.of(1, 2, 3)) };
  const plain = await runWith(
    'kernel void k(global uchar *a) { a[get_global_id(0)]++; }',
    { a: { init: { file: 'a.npy' } } },
    wide,
  );
  expect(plain.run.buffers.a).toMatchObject({ type: 'uchar', head: [2, 3, 4] });
});

test.each(['scanInPlace', 'reverseInPlace', 'sortInPlace', 'oneTotal', 'localByGlobalId', 'groupSumsInPlace'])(
  'the guessed launch of %s has no race',
  async (name) => {
    const report = await workbench.check({
      job: jobFor(givenKernels[name], undefined, { device: 'Oclgrind' }),
      full: true,
    });
    expect([report.status, report.run.findings]).toEqual(['ok', []]);
  },
);

import { expect, test } from 'vitest';
import { scalars } from '../../../core/types/cl-type';
import { clpad, isNvidia, jobFor, useWorkbench } from '../support';

const workbench = useWorkbench();

// `one` and `zero` are arguments, so that the compiler keeps the write.
const onAny = ['max(v, one)', 'min(v, one)', 'clamp(v, zero, one)', 'v > 60 ? (T)60 : v', '-v', 'zero', 'x[at]'];
const operations = {
  float: [...onAny, 'fmax(v, zero)', 'fmin(v, one)', 'fabs(v)', 'v * one', 'v + zero', 'v < 0 ? zero : v', 'floor(v)'],
  unsigned: [...onAny, 'v | one', 'v & ~one', 'v | (one << 6)', 'v & ~(one << 6)', 'v + one'],
  signed: [...onAny, 'max(v, zero)', 'v | one', 'v & ~one', 'abs(v)', 'v < 0 ? zero : v'],
};

/** Does each operation to a buffer of its own, at these indices, and gives those that were not noticed. */
async function unnoticed(type: string, all: string[], first: number, count: number, place = (y: string) => `${y}[at]`) {
  const names = all.map((_, index) => `y${index}`);
  const element = type === 'S' ? 'float' : type;
  const source = `typedef struct { char c; float f; } S; typedef ${element} T;
    kernel void k(global const ${type} *x, T zero, T one, int first, ${names.map((name) => `global ${type} *${name}`).join()}) {
      int at = first + get_global_id(0);
      ${names.map((name, index) => `{ T v = ${place(name)}; ${place(name)} = ${all[index]}; }`).join('\n')}
    }`;
  const buffers = Object.fromEntries(['x', ...names].map((name) => [name, { shape: [100] }]));
  const steps = [{ kernel: 'k', global: [count], local: [1], args: { zero: 0, one: 1, first } }];
  const { run, message } = (await workbench.run(jobFor(source, { buffers, steps }))) as any;
  expect(run, message).toBeDefined();
  return all.filter((_, index) => !run.findings.some(({ buffer }: any) => buffer === names[index]));
}

test.each(['char', 'uchar', 'short', 'uint', 'long', 'float', 'double'] as const)(
  'any operation shows on a few elements of %s, on either side',
  async (type) => {
    const { family } = scalars[type];
    expect(await unnoticed(type, operations[family], 100, 7)).toEqual([]);
    expect(await unnoticed(type, operations[family], -7, 7)).toEqual([]);
  },
);

test('arithmetic shows on one element, and on a field', async () => {
  const arithmetic = ['fmax(v, zero)', 'fmin(v, one)', 'fabs(v)', 'v * one', 'v + zero', '-v', 'clamp(v, zero, one)'];
  expect(await unnoticed('float', [...arithmetic, 'x[at]'], 100, 1)).toEqual([]);
  expect(await unnoticed('S', arithmetic, -1, 1, (y) => `${y}[at].f`)).toEqual([]);
  expect(await unnoticed('int', ['max(v, zero)', 'abs(v)', 'v | one', 'v & 255', 'x[at]'], 100, 1)).toEqual([]);
});

test('halves are guarded as halves', async () => {
  const source = 'kernel void k(global half *y) { vstore_half(fmax(vload_half(100, y), 0), 100, y); }';
  const report = await workbench.run(jobFor(source, { buffers: { y: { shape: [100] } }, steps: [{ global: [1] }] }));
  expect(report.run?.findings).toMatchObject([{ kind: 'out-of-bounds', buffer: 'y' }]);
});

test.skipIf(isNvidia).each([
  [67_000_000, 'findings', []],
  [2 ** 26 - 1, 'findings', [/a write before its start would not be noticed/]],
  [2 ** 26, 'ok', [/a write outside it would not be noticed/]],
])('near the largest buffer, guards take the room that %i ints leave', async (n, status, notes) => {
  const source = `kernel void k(global int *y, int n) { y[0] = 1; y[min(n, (1 << 26) - 1)] = 7; }`;
  const { file } = jobFor(source, { buffers: { y: { shape: [n] } }, steps: [{ global: [1], args: { n } }] });
  const { json } = await clpad(['run', file, '--device', 'portable', '--json'], { env: { POCL_MEMORY_LIMIT: '1' } });
  expect(json.status).toBe(status);
  expect(json.notes.map(({ message }: any) => message)).toEqual(notes.map((each) => expect.stringMatching(each)));
});

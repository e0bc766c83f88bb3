import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixture, folderWith, headOf, isNvidia, jobFor, runtimes, testDevice, useWorkbench } from '../support';

const workbench = useWorkbench();
const sample = (name: string) => readFileSync(fixture(`advice/${name}`), 'utf8');
const kernel = (body: string, parameters = 'global int *out') => `kernel void k(${parameters}) { ${body} }`;

async function errorsOf(text: string, { name = 'k.cl', device = testDevice } = {}) {
  const { build } = await workbench.build({ file: folderWith({ [name]: text })(name), device });
  return build.diagnostics.filter(({ severity }) => severity === 'error');
}

const titlesOf = (errors) => [...new Set(errors.flatMap(({ fixes = [] }) => fixes.map(({ title }) => title)))];

describe.each(runtimes)('on %s', (device) => {
  test('a global variable gets the language version that the device takes without listing it', async ({ skip }) => {
    const errors = await errorsOf(sample('ticket.cl'), { device });
    skip(errors.length === 0, 'This compiler has them by default.');
    expect(titlesOf(errors)).toContain('Build with -cl-std=CL2.0');
    const overrides = { global: ['4'], options: '-cl-std=CL2.0' };
    const report = await workbench.run(jobFor(sample('ticket.cl'), undefined, { device, overrides }));
    expect(headOf(report).toSorted()).toEqual([0, 1, 2, 3]);
  });

  test.each([
    ['square.cl', 'This is C++ for OpenCL (template)'],
    ['quoted.cl', 'written as C string lines'],
    ['host.py', 'This is a Python program'],
    ['template.cl', '${T} is a placeholder'],
  ])('%s is named for what it is', async (name, wanted) => {
    const errors = await errorsOf(sample(name), { name, device });
    expect(errors).toMatchObject([{ line: 1, message: expect.stringContaining(wanted) }]);
    expect(titlesOf(errors)).toEqual([]);
  });

  test.skipIf(isNvidia)('PTX is said to need NVIDIA', async () => {
    const errors = await errorsOf(sample('bare.cl'), { device });
    expect(errors).toMatchObject([{ line: 3, message: expect.stringContaining("PTX, which only NVIDIA's compiler") }]);
    expect(titlesOf(errors)).toEqual([]);
  });
});

test('the emulator offers OpenCL C 2.0, and takes 3.0 for it', async () => {
  const overrides = { global: ['8', '8'], local: ['4', '4'] };
  const check = (options?: string) =>
    workbench.check({ job: jobFor(sample('linear-id.cl'), { options }, { overrides, device: 'Oclgrind' }) });
  expect(titlesOf((await check()).build.diagnostics)).toEqual(['Build with -cl-std=CL2.0']);
  for (const version of ['2.0', '3.0'])
    expect(headOf(await check(`-cl-std=CL${version}`), 'v')).toEqual(Array(16).fill(1));
});

test('a version that compiles and then does not link is not offered', async () => {
  const errors = await errorsOf(kernel('out[0] = work_group_reduce_add(1);'), { device: 'Oclgrind' });
  expect(errors).toMatchObject([{ message: expect.stringContaining('the emulator cannot run or check this program') }]);
  expect(titlesOf(errors)).toEqual([]);
});

test('a wrapping macro is defined away', async () => {
  const [{ fixes }] = await errorsOf(sample('stringify.cl'));
  expect(fixes[0].padEdits).toEqual([{ path: ['defines', 'STRINGIFY(...)'], value: '__VA_ARGS__' }]);
  const pad = {
    defines: { 'STRINGIFY(...)': '__VA_ARGS__' },
    buffers: { v: { type: 'int', shape: [4], init: { fill: 2 } } },
  };
  expect(headOf(await workbench.run(jobFor(sample('stringify.cl'), pad)), 'v')).toEqual([3, 3, 3, 3]);
});

test.each([
  ['__global__ void k(float *out) { out[threadIdx.x] = 1; }', 'This is CUDA'],
  ['#version 450\nvoid main() {}', 'This is a shader'],
  [`namespace a { int f() { return 1; } }\n${kernel('')}`, 'This is C++ for OpenCL (namespace)'],
  [`void f(float &x) { x = 1; }\n${kernel('')}`, 'This is C++ for OpenCL (float &x)'],
  [kernel('out[0] = %(alpha)s;'), '%(alpha)s is a placeholder'],
  [kernel('', 'global {{ dtype }} *out'), '{{ dtype }} is a placeholder'],
  [`Try this:\n\`\`\`c\n${kernel('')}\n\`\`\``, 'This is Markdown'],
  ['void f() { cl_context context = clCreateContext(0); }', 'This is a host program'],
])('%j: %s', async (text, wanted) => {
  expect(await errorsOf(text)).toMatchObject([{ message: expect.stringContaining(wanted) }]);
});

test.each([
  ['kernal void k(global int *out) {}', ['Change to kernel']],
  [kernel('retrun;'), ['Change to return']],
  [kernel('flaot x = 1;'), ['Change to float']],
  [kernel('SUM += 1; TABLE[0] = POINT.x; out[0] = j;'), []],
  [kernel('for (int I = 0; I < 2; I++) {} out[I] = 1;'), []],
  [kernel('out[0].mass = 1;', 'global Particle *out'), []],
  [kernel('out[0] = A B C;'), []],
  [kernel('int template = 1, grid[1][1] = {{template < 2}}; out[0] = grid[0][0] %N;'), ['Define N=16 in the pad']],
  [kernel('out[0].z = 1;', 'global VEC *out'), ['Define VEC=float4 in the pad']],
  [kernel('out[n] = 1;', 'global int *out, T n'), ['Define T=int in the pad']],
])('%j is offered %j', async (text, wanted) => expect(titlesOf(await errorsOf(text))).toEqual(wanted));

test('an exploding macro is refused, and the next build works', async () => {
  const doubling = Array.from({ length: 30 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join('');
  const report = await workbench.build(jobFor(`#define M0 1 +\n${doubling}${kernel('out[0] = M30 1;')}`));
  expect(report).toMatchObject({ status: 'build-failed', line: 32, message: expect.stringContaining('Expanding M30') });
  expect(await errorsOf(kernel(''))).toEqual([]);
});

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { settingsOfBuild } from '../../core/nvidia/assembler';
import { linesOf } from '../../core/nvidia/listing';
import { costsBySource } from '../../core/nvidia/listing-view';
import { parsePtx } from '../../core/nvidia/ptx';
import { parseSass } from '../../core/nvidia/sass';
import { findTool } from '../../native-bridge/common/process/find-tools';
import { clpad, fixture, folderWith, jobFor, root, useWorkbench } from './support';

const workbench = useWorkbench();
const mixedFile = fixture('nvidia/recorded/mixed.cl');
const mixed = readFileSync(mixedFile, 'utf8');
const tiny = 'kernel void k(global float *a) { a[get_global_id(0)] *= 2; }';
async function build(job, arch = 'sm_90') {
  const analysis = await workbench.analyse({ job, arch, wants: ['linked'] });
  return { ...analysis, linkedPtx: analysis.linked?.ptx };
}
const offline = (file, ...flags) => clpad(['build', file, '--target', 'sm_90', ...flags]);

test('mixed.cl has its signatures and the report from ptxas', async () => {
  const { code, json } = await offline(mixedFile, '--json');
  expect(code).toBe(0);
  expect(json.build.nvidia).toEqual({ compiler: 'offline', arch: 'sm_90' });
  const [matmul, pressure, scratch] = json.build.kernels;
  expect(matmul).toMatchObject({ requiredGroupSize: [16, 16, 1], resources: { localBytes: 2048, barriers: 1 } });
  expect(pressure.resources.registers).toBeGreaterThan(64);
  expect(pressure.maxGroupSize).toBeLessThan(1024);
  expect(scratch.args.map(({ kind, type, name }) => `${kind} ${type} ${name}`)).toEqual([
    'buffer float* data',
    'buffer int* index',
    'local float* tmp',
  ]);
  expect(json.occupancy.matmul).toMatchObject({ groupSize: 256, activeGroups: 8, groupSizeFrom: 'required' });
  expect(json.advice).toMatchObject([{ kind: 'private-array', kernel: 'scratch', file: mixedFile, line: 39 }]);
});

test('every architecture that ptxas knows builds', async () => {
  const { targets, missing } = await workbench.offlineTargets();
  expect(missing).toEqual([]);
  expect(targets).toEqual(expect.arrayContaining(['sm_80', 'sm_90']));
  for (const arch of targets) expect((await build(jobFor(tiny), arch)).build.log).toContain(`for '${arch}'`);
  expect(await build(jobFor(tiny), 'sm_12')).toMatchObject({
    status: 'invalid-input',
    message: expect.stringContaining('sm_90'),
  });
});

test('the spills found in the SASS add up to what ptxas reports, and a private array is no spill', async () => {
  const job = jobFor(mixed, { nvidia: { maxRegisters: 32 } });
  const { build: built, linkedPtx } = await build(job);
  const sass = parseSass((await workbench.disassemble({ ptx: linkedPtx, ...settingsOfBuild('sm_90', built) })).sass);
  const spillBytes = (kernel, opcode) =>
    linesOf(sass, kernel)
      .filter(({ operation }) => operation?.marks.includes('spill') && operation.opcode.startsWith(opcode))
      .reduce((sum, { operation }) => sum + Number(/\d+/.exec(operation.opcode)?.[0] ?? 32) / 8, 0);
  for (const { name, resources } of built.kernels)
    expect([spillBytes(name, 'STL'), spillBytes(name, 'LDL')]).toEqual([
      resources.spillStoreBytes,
      resources.spillLoadBytes,
    ]);

  const pressure = linesOf(sass, 'pressure');
  expect(costsBySource(pressure).get(job.file).get(29).marks.spill).toBeGreaterThan(50);
  const peak = Math.max(...pressure.map(({ liveRegisters = 0 }) => liveRegisters));
  expect(peak).toBeGreaterThan(24);
  expect(peak).toBeLessThanOrEqual(32);
});

test('includes, preludes, defines, several sources and unsaved text, under awkward names', async () => {
  const path = folderWith({
    'k é.cl': 'broken on disk',
    'other.cl': 'real twice(real x) { return x * GAIN; }',
    'pre.cl': '\uFEFFtypedef float real;',
    'my "lib"/h.h': '// gain\r\nstatic real square(real x) {\r\n  return sqrt(x);\r\n}',
    'p.clpad.json': {
      version: 1,
      sources: ['k é.cl', 'other.cl'],
      prelude: ['pre.cl'],
      includePaths: ['my "lib"'],
      defines: { GAIN: 3 },
    },
  });
  const text = '#include "h.h"\nreal twice(real);\nkernel void k(global real *a) {\n  a[0] = twice(square(a[1]));\n}';
  const report = await build({ file: path('p.clpad.json'), unsaved: { [path('k é.cl')]: text } });
  expect(report.build.kernels[0].args).toMatchObject([{ type: 'real*', element: { name: 'float' } }]);
  expect(report.build.nvidia.ptx).toContain('0f40400000');
  const { sass } = await workbench.disassemble({ ptx: report.linkedPtx, arch: 'sm_90' });
  for (const listing of [parsePtx(report.linkedPtx), parseSass(sass)]) {
    const costs = costsBySource(linesOf(listing, 'k'));
    expect(costs.get(path('k é.cl')).get(4).marks.global).toBe(2);
    expect(costs.get(path('my "lib"/h.h')).has(3)).toBe(true);
    expect(costs.get(path('other.cl')).has(1)).toBe(true);
  }
});

test('each inlined copy of a line is traced to its own call', async () => {
  const path = folderWith({
    'inner.h': 'static float inner(float x) {\n  return native_exp2(x);\n}',
    'outer.h': '#include "inner.h"\nstatic float outer(float x) { return inner(x); }',
    'k.cl': '#include "outer.h"\nkernel void k(global float *a) {\n  a[0] = outer(a[1]);\n  a[2] = inner(a[3]);\n}',
  });
  const { linkedPtx, build: built } = await build({ file: path('k.cl') });
  expect(built.nvidia.ptx).not.toMatch(/\.loc\s|\.file|debug|info_string/);
  const { sass } = await workbench.disassemble({ ptx: linkedPtx, arch: 'sm_90' });
  const trails = (listing) =>
    listing.lines
      .filter(({ operation }) => /ex2/i.test(operation?.opcode ?? ''))
      .map(({ origins }) => origins.map(({ file, line }) => `${basename(file)}:${line}`).join(' '));
  expect(trails(parsePtx(linkedPtx))).toEqual(['inner.h:2 outer.h:2 k.cl:3', 'inner.h:2 k.cl:4']);
  // ptxas's own line table does not tell two copies of a line apart where it interleaves them.
  expect(trails(parseSass(sass))).toContain('inner.h:2 k.cl:4');
});

test("errors are at the user's position, and a function that is never defined is one", async () => {
  const job = jobFor('kernel void k(global int *a) {\n  /* é */ a[0] = nope;\n}');
  const report = await build(job);
  expect(report).toMatchObject({ status: 'build-failed', file: job.file, line: 2, column: 18 });
  expect(report.build.log).not.toContain('clpad_');
  const unresolved = await build(jobFor('int nope(int); kernel void k(global int *a) { a[0] = nope(1); }'));
  expect(unresolved).toMatchObject({ status: 'build-failed', message: expect.stringContaining('nope') });
});

test('the native built-ins that libclc lacks are supplied', async () => {
  const native = await build(
    jobFor(
      'kernel void k(global float4 *a) { a[get_global_offset(0)] = native_powr(native_sin(a[1]), native_exp(a[2])); }',
      { defines: { x: 1 }, options: '-Wall -Werror -cl-std=CL3.0' },
    ),
  );
  expect(native.build.diagnostics).toEqual([]);
  expect(native.build.nvidia.ptx).toContain('sin.approx.f32');
});

test('a double literal is named, with its fix, unless double precision is meant', async () => {
  const job = jobFor(`kernel void k(global float *a, global double *d) {
  a[0] = a[1] * 0.1 + 2.5f; // not double 0.3
  d[0] = a[2] * 0.1;
  a[3] = (double)a[4] * 0.1;
  a[5] = a[6] * 0.1f;
  a[7] = a[8] * M_PI;
}`);
  const { json } = await offline(job.file, '--json');
  expect(json.advice).toMatchObject([
    {
      kind: 'double-literal',
      line: 2,
      fixes: [{ title: 'Write 0.1f', textEdits: [{ line: 2, column: 20, text: 'f' }] }],
    },
    { kind: 'double-literal', line: 6, fixes: [{ title: 'Write M_PI_F' }] },
  ]);
});

test('Stop, the time limit and a newer build each end a build', async () => {
  const slow = jobFor(
    `#define A(x) x x x x x x x x\nkernel void k(global float *a) { A(A(A(A(A(a[0] = sin(a[1] + a[0]);))))) }`,
  );
  expect((await build({ ...slow, timeoutSeconds: 0.3 })).status).toBe('timeout');
  const stopped = build(slow);
  setTimeout(() => workbench.stop(), 200);
  expect((await stopped).status).toBe('cancelled');
  const both = await Promise.all([build(slow), build(jobFor(tiny))]);
  expect(both.map(({ status }) => status)).toEqual(['cancelled', 'ok']);
});

describe('the command line', () => {
  const path = folderWith({ 'k.cl': tiny });
  const save = async (form, ...flags) => {
    const output = path(`new/k${flags.length}.${form}`);
    expect((await offline(path('k.cl'), '--emit', form, '--output', output, ...flags)).code).toBe(0);
    return { output, text: readFileSync(output, 'latin1') };
  };

  test.each([
    ['ptx', '.entry k('],
    ['sass', 'STG'],
    ['binary', '\x7fELF'],
  ])('saved %s names a local path only when asked', async (form, sign) => {
    const [bare, linked] = await Promise.all([save(form), save(form, '--line-info')]);
    expect(bare.text).toContain(sign);
    expect(bare.text).not.toMatch(/k\.cl|clpad[-_]/);
    expect(linked.text).toContain(path());
    if (form === 'ptx')
      execFileSync(findTool('ptxas', [`${root}/.tools/cuda/bin`]), ['-arch=sm_90', bare.output, '-o', path('k.cubin')]);
  });

  test('a source is never overwritten', async () => {
    expect((await offline(path('k.cl'), '--emit', 'ptx', '--output', path('k.cl'))).code).toBe(2);
    expect(readFileSync(path('k.cl'), 'utf8')).toBe(tiny);
  });

  test.each(['clang', 'libclc', 'ptxas', 'nvdisasm'])('without %s it says how to install it', async (tool) => {
    const args = [
      'build',
      path('k.cl'),
      '--target',
      'sm_90',
      '--emit',
      'sass',
      '--output',
      path('none.sass'),
      '--json',
    ];
    const { code, json } = await clpad(args, { env: { [`CLPAD_${tool.toUpperCase()}`]: path('nothing') } });
    expect([code, json.status]).toEqual([2, 'unavailable']);
    expect(json.message).toMatch(/^[^\n]*Install it with[^\n]*$/);
  });

  test('occupancy', async () => {
    const ask = (arch, registers) =>
      clpad([
        'occupancy',
        '--arch',
        arch,
        '--registers',
        registers,
        '--local-bytes',
        '0',
        '--group-size',
        '256',
        '--json',
      ]);
    const [good, unknown, bad] = await Promise.all([ask('sm_90', '74'), ask('sm_99', '74'), ask('sm_90', 'many')]);
    expect(good.json).toMatchObject({
      status: 'ok',
      activeGroups: 3,
      activeWarps: 24,
      maxWarps: 64,
      limiters: ['registers'],
    });
    expect([unknown.code, bad.code]).toEqual([2, 2]);
    expect(unknown.json.message).toContain('unknown');
  });
});

test('a long program keeps its inlining and its live registers', async () => {
  const job = jobFor(`#define TEN(x) x x x x x x x x x x
static uint mix(uint v) { return v * 7 ^ v >> 3; }
kernel void k(global uint *a) {
  uint v = a[0];
  TEN(TEN(TEN(v = mix(v); v = mix(v);)))
  a[0] = v;
}`);
  const { build: built, linkedPtx } = await build(job);
  expect(built.kernels[0].args[0].name).toBe('a');
  expect(built.nvidia.ptx).not.toMatch(/\.loc\s/);
  const costs = costsBySource(parsePtx(linkedPtx).lines).get(job.file);
  expect([costs.get(2).instructions, costs.get(5).instructions]).toEqual([6000, 6000]);
  const { sass } = await workbench.disassemble({ ptx: linkedPtx, arch: 'sm_90' });
  expect(sass.match(/\/\/ live \d+/g).length).toBeGreaterThan(4000);
});

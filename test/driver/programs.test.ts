import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { folderWith, headOf, isNvidia, jobFor, runtimes, testDevice, useWorkbench } from './support';

const workbench = useWorkbench();
const store = (value: string) => `kernel void k(global int *out) { out[0] = ${value}; }\n`;
const single = { buffers: { out: { shape: [1] } }, steps: [{ global: [1] }] };
const pad = (settings: object = {}) => ({ version: 1, sources: ['k.cl'], ...single, ...settings });

describe.each(runtimes)('on %s', (device) => {
  const run = (file: string, extra = {}) => workbench.run({ file, device, explicit: true, ...extra });

  test('includes work with any path, and follow the disk and the editor', async () => {
    const folder = `it's "größe" 日本`;
    const path = folderWith({
      [`${folder}/k.cl`]: `#include <a b.h>\n#include "sub\\c.h"\n#if __has_include("sub/c.h") && !__has_include("no.h")\n${store('A + C')}#endif`,
      [`${folder}/k.clpad.json`]: pad({ includePaths: ['../lib é'] }),
      [`${folder}/sub/c.h`]: '#pragma once\n#include "../sub/c.h"\nenum { C = 20 };',
      'lib é/a b.h': Buffer.from('\ufeff#define A 1\r\n', 'utf16le'),
    });
    const file = path(`${folder}/k.cl`);
    const first = await run(file);
    expect(headOf(first)).toEqual([21]);
    expect(first.files!.headers.sort()).toEqual([path(`${folder}/sub/c.h`), path('lib é/a b.h')]);
    writeFileSync(path('lib é/a b.h'), '#define A 2');
    expect(headOf(await run(file))).toEqual([22]);
    expect(headOf(await run(file, { unsaved: { [path('lib é/a b.h')]: '#define A 3' } }))).toEqual([23]);
    const broken = await run(file, { unsaved: { [path('lib é/a b.h')]: '\n/* 𝑥é */ int f() { return nope; }' } });
    expect(broken).toMatchObject({ file: path('lib é/a b.h'), line: 2, column: 27 });
  });

  test('a computed include may name another file each time it is reached', async () => {
    const path = folderWith({
      'k.cl': `#define S(x) #x\n#define Q(x) S(x)\n#define PART one.h\n#include "pick.h"\n#undef PART\n#define PART two.h\n#include "pick.h"\n${store('ONE + TWO')}`,
      'pick.h': '#include Q(PART) // computed',
      'one.h': '#define ONE 1',
      'two.h': '#define TWO 20',
      'k.clpad.json': pad(),
    });
    expect(headOf(await run(path('k.cl')))).toEqual([21]);
  });

  test('a raw string wrapper and #line leave positions alone', async () => {
    const wrapped = (value: string) =>
      `// R"( in a comment\nconst char *source = R"CL(\n#line 500 "other.cl"\n${store(value)})CL";\n`;
    expect(headOf(await workbench.run(jobFor(wrapped('7'), single, { device })))).toEqual([7]);
    expect(await workbench.run(jobFor(wrapped('nope'), single, { device }))).toMatchObject({ line: 4, column: 43 });
  });

  test('no-break spaces from a web page are spaces, except in a string', async () => {
    const pasted = `#define N 1\n${store('N + sizeof(" ")')}`.replaceAll(' ', '\u00a0');
    expect(headOf(await workbench.run(jobFor(pasted, single, { device })))).toEqual([4]);
  });

  test('an unclosed brace is marked at the end of the file', async () => {
    const { build } = await workbench.build(
      jobFor('kernel void k(global int *out) {\n  out[0] = 1;\n', undefined, { device }),
    );
    expect(build!.diagnostics[0]).toMatchObject({ severity: 'error', line: 2, file: expect.stringMatching(/k\.cl$/) });
  });

  test('defines with spaces, braces and quotes arrive intact', async () => {
    const source = `constant int table[] = TABLE; constant char word[] = WORD; ${store('table[1] + sizeof(word) + TWICE(SUM)')}`;
    const settings = {
      ...single,
      defines: { TABLE: '{ 1, 100 }', 'TWICE(x)': '(2 * (x))' },
      options: `-D 'WORD="a b"' -DSUM="3 + 2"`,
    };
    expect(headOf(await workbench.run(jobFor(source, settings, { device })))).toEqual([114]);
  });

  test('the option that a driver refuses is named', async () => {
    const report = await workbench.build(
      jobFor(store('1'), { options: '-cl-mad-enable -cl-no-such-thing -w' }, { device }),
    );
    expect(report).toMatchObject({
      status: 'build-failed',
      message: expect.stringContaining('the option -cl-no-such-thing.'),
    });
  });

  test('only changed units are compiled again', async () => {
    const path = folderWith({
      'k.cl': `int f(void);\n${store('f()')}`,
      'f.cl': 'int f(void) { return 1; }',
      'k.clpad.json': pad({ sources: ['k.cl', 'f.cl'] }),
    });
    await run(path('k.cl'));
    const report = await run(path('k.cl'), { unsaved: { [path('f.cl')]: 'int f(void) { return 2; }' } });
    expect(headOf(report)).toEqual([2]);
    expect(report.build!.stages.map(({ reused }) => reused)).toEqual([true, false, false]);
  });

  test('names that match built-ins, and kernels with no arguments, are listed as written', async () => {
    const source =
      'typedef float real; kernel void none() {} kernel void normalize(global real *dot, int step, int a$b) {}';
    const { build } = await workbench.build(
      jobFor(
        device === 'Oclgrind' || /nvidia/i.test(device) ? source.replace('normalize', 'norm') : source,
        undefined,
        { device },
      ),
    );
    const kernel = build!.kernels.find(({ args }) => args.length > 0)!;
    expect(kernel.name).toMatch(/^norm/);
    expect(kernel.args).toMatchObject([
      { name: 'dot', element: { scalar: 'float' } },
      { name: 'step' },
      { name: 'a$b' },
    ]);
  });

  test('a program with no kernels says so', async () => {
    const report = await workbench.run(jobFor('int f(void) { return 1; }', undefined, { device }));
    expect(report).toMatchObject({
      status: 'invalid-input',
      message: expect.stringContaining('no kernels were found'),
    });
  });
});

test.runIf(isNvidia)('saved PTX can be edited and run again', async () => {
  const path = folderWith()('k.ptx');
  await workbench.saveProgram({ job: jobFor(store('12345'), single), format: 'ptx', path });
  const ptx = readFileSync(path, 'utf8');
  const run = (text: string) =>
    workbench.run({ file: path, device: testDevice, explicit: true, unsaved: { [path]: text } });
  expect(headOf(await run(ptx.replace('12345', '54321')))).toEqual([54321]);
  const line = ptx.split('\n').findIndex((text) => text.includes('12345')) + 1;
  expect(await run(ptx.replace('12345', '%nope'))).toMatchObject({ status: 'build-failed', file: path, line });
});

test('a log of any length comes whole', async () => {
  const warnings = Array.from({ length: 3000 }, (_, index) => `#warning number ${index}\n`).join('');
  const { build } = await workbench.build(jobFor(warnings + store('1')));
  expect(build!.diagnostics).toHaveLength(3000);
  expect(build!.log).toContain('number 2999');
});

test.each([
  '-Xclang -load',
  '-fplugin=x.so',
  '-o out',
  '-MF deps',
  '@flags',
  '-Wp,-MD,x',
  '-cl-std=CL1.2/x',
  '-save-temps',
  '-mllvm',
])('the option %s never reaches a compiler', async (options) => {
  const report = await workbench.build(jobFor(store('1'), { options }));
  expect(report).toMatchObject({ status: 'invalid-input', message: expect.stringContaining('is not allowed') });
  expect(report.build).toBeUndefined();
});

test('building and running write nothing beside the source', async () => {
  const path = folderWith({ 'k.cl': store('1') });
  headOf(await workbench.run({ file: path('k.cl'), device: testDevice }));
  expect(readdirSync(path())).toEqual(['k.cl']);
});

test.skipIf(runtimes.length < 2)('building everywhere tells which devices fail', async () => {
  const reports = await workbench.buildEverywhere(
    jobFor(`#ifndef POCL_DEVICE_ADDRESS_BITS\n#error not here\n#endif\n${store('1')}`),
  );
  const statusOn = (platform: string) => reports.find(({ device }) => device!.platform.includes(platform));
  expect(statusOn('Portable')).toMatchObject({ status: 'ok' });
  expect(statusOn('Oclgrind')).toMatchObject({ status: 'build-failed', message: expect.stringContaining('not here') });
});

test.skipIf(runtimes.length < 2)('a device with no PTX says why, and writes nothing', async () => {
  const path = folderWith()('k.ptx');
  const report = await workbench.saveProgram({ job: jobFor(store('1')), format: 'ptx', path });
  expect(report).toMatchObject({
    status: 'invalid-input',
    message: expect.stringContaining("Only NVIDIA's driver makes PTX"),
  });
  expect(existsSync(path)).toBe(false);
});

test('a binary keeps a working launch for each of its kernels', async () => {
  const job = jobFor(`kernel void rows(global int *out, int n) { out[get_global_id(1) * n + get_global_id(0)] = 1; }
    kernel void spread(global int *out) { out[3 * get_global_id(0)] = 2; }`);
  const path = `${job.file}.bin`;
  await workbench.saveProgram({ job, format: 'binary', path });
  const run = async (kernel: string) => headOf(await workbench.run({ ...job, file: path, overrides: { kernel } }));
  expect([(await run('rows'))[0], (await run('spread'))[3]]).toEqual([1, 2]);
});

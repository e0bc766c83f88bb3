// Each folder of test/fixtures/cases gives what its expect.md says.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixture, folderWith, headOf, isNvidia, runtimes, useWorkbench } from './support';

const workbench = useWorkbench();

describe.each(runtimes)('on %s', (device) => {
  /** The pad is given as unsaved text, so that the fixtures stay as they are. */
  function job(name: string, { global = 4, local, args, ...settings }: any = {}, source = 'k.cl') {
    const file = fixture(`cases/${name}/${source}`);
    const step = { kernel: 'k', global: [global], local: local && [local], args };
    const pad = {
      version: 1,
      sources: [source.split('/').at(-1)],
      buffers: { out: { shape: [global] } },
      steps: [step],
      ...settings,
    };
    return { file, device, explicit: true, unsaved: { [file.replace(/\.cl$/, '.clpad.json')]: JSON.stringify(pad) } };
  }
  const run = (...args: Parameters<typeof job>) => workbench.run(job(...args));

  test('arg-info-typedef', async () => {
    const args = { gain: 1.5, n: 2, ray: { tag: 0, dir: [0, 0, 3], id: 4 }, span: { lo: 0, hi: 5 }, mode: 1 };
    const report = await run('arg-info-typedef', { global: 1, args, buffers: { out: { shape: [6] } } });
    expect(headOf(report)).toEqual([1.5, 2, 3, 4, 5, 1]);
    const types = Object.fromEntries(
      report.build!.kernels[0].args.map((arg: any) => [arg.name, arg.valueType ?? arg.element]),
    );
    expect(types).toMatchObject({
      gain: { scalar: 'float' },
      ray: { sizeBytes: 48, fields: [{ offsetBytes: 0 }, { offsetBytes: 16 }, { offsetBytes: 32 }] },
      span: { sizeBytes: 16 },
      mode: { sizeBytes: 4 },
      extra: { scalar: 'float' },
      rows: { kind: 'array', length: 4 },
      v: { width: 4 },
    });
  });

  test('bare-inline', async () => expect(headOf(await run('bare-inline'))).toEqual([0, 1, 8, 27]));

  test('binary-reload', async () => {
    const path = folderWith()('new folder/k.bin');
    const { saved } = await workbench.saveProgram({
      job: job('binary-reload', { args: { bias: 10 } }),
      format: 'binary',
      path,
    });
    expect(saved).toMatchObject({ path, padFile: `${path}.clpad.json` });
    const opened = await workbench.build({ file: path, device });
    expect(opened.build!.stages).toEqual([]);
    expect(opened.form!.steps[0]).toMatchObject({ args: [{ arg: { name: 'out' } }, { field: { resolved: 10 } }] });
    expect(await workbench.run({ file: path, device })).toMatchObject({
      message: expect.stringContaining('only when you ask'),
    });
    expect(headOf(await workbench.run({ file: path, device, explicit: true }))).toEqual([10, 11, 14, 19]);

    const pad = readFileSync(saved!.padFile, 'utf8').replace(/"platform": ".*?"/, '"platform": "Elsewhere"');
    const foreign = await workbench.run({ file: path, device, explicit: true, unsaved: { [saved!.padFile]: pad } });
    expect(foreign).toMatchObject({
      status: 'build-failed',
      message: expect.stringMatching(/was made for .*Elsewhere/),
    });
  });

  test('binary-reload: under any name, with what was typed, and with sizes that are still guesses', async () => {
    const path = folderWith({ 'k.cl': readFileSync(fixture('cases/binary-reload/k.cl')) });
    const source = { file: path('k.cl'), device, overrides: { set: { bias: '10' } } };
    const save = (name: string) => workbench.saveProgram({ job: source, format: 'binary', path: path(name) });
    const reopen = (overrides: object) => workbench.run({ file: path('k.out'), device, explicit: true, overrides });
    expect((await save('k.out')).status).toBe('ok');
    expect(headOf(await reopen({ global: ['4'] }))).toEqual([10, 11, 14, 19]);
    expect(await reopen({ defines: { N: '2' } })).toMatchObject({ message: expect.stringMatching(/already compiled/) });
    for (const name of ['k', 'other.cl']) expect((await save(name)).status).toBe('invalid-input');
  });

  test.each(['k.cl', 'utf16.cl'])('bom: %s, also after a prelude', async (source) => {
    expect(headOf(await run('bom', { prelude: ['../no-final-newline/pre.cl'] }, source))).toEqual([40, 41, 42, 43]);
  });

  test('cached-log', async () => {
    const builds = [await workbench.build(job('cached-log')), await workbench.build(job('cached-log'))];
    await workbench.liveResources({ release: true });
    for (const { build } of [...builds, await workbench.build(job('cached-log'))]) {
      expect(build!.diagnostics).toMatchObject([
        { severity: 'warning', line: 1, message: expect.stringContaining('must show') },
      ]);
    }
  });

  test('crlf-nonascii', async () => {
    for (const source of ['k.cl', 'latin1.cl'])
      expect(headOf(await run('crlf-nonascii', {}, source))).toEqual([0, 2, 4, 6]);
    const bad = await run('crlf-nonascii', { prelude: ['../no-final-newline/pre.cl'] }, 'bad.cl');
    expect(bad).toMatchObject({
      status: 'build-failed',
      file: fixture('cases/crlf-nonascii/bad.cl'),
      line: 2,
      column: 21,
    });
    expect(bad.build!.log).toContain(fixture('cases/crlf-nonascii/bad.cl'));
    expect(bad.build!.log).not.toContain('clpad_');
  });

  test('first-launch', async () => {
    const report = await run('first-launch', { global: 4096 });
    [0, 1, 4, 9].forEach((index, root) => expect(headOf(report)[index]).toBeCloseTo(root, 5));
    expect(report.run!.events.filter(({ kind }) => kind === 'kernel')).toMatchObject([
      { durationNs: report.run!.kernelNs },
    ]);
  });

  test('fp64-pragma', async () =>
    expect(headOf(await run('fp64-pragma', { global: 2 }))).toEqual([1, 1.0000000000009095]));

  test.skipIf(isNvidia || /intel/i.test(device))('fp64-pragma, with doubles cut to float', async () => {
    const report = await run('fp64-pragma', { global: 2, options: '-cl-std=CL1.1' });
    expect(report).toMatchObject({ status: 'findings', run: { buffers: { out: { head: [1, 1] } }, notes: [] } });
    expect(report.run!.findings).toMatchObject([
      { kind: 'doubles-cut', line: 1, message: expect.stringMatching(/cut .* to a float.*cl_khr_fp64/) },
    ]);
  });

  test('include-space', async () =>
    expect(headOf(await run('include-space', {}, 'my kernels/k.cl'))).toEqual([0, 7, 14, 21]));

  test('link-headers', async () => {
    const report = await run('link-headers', { sources: ['k.cl', 'mix.cl'], defines: { UNUSED: 1 } });
    expect(headOf(report)).toEqual([1, 4, 7, 10]);
    expect(report.build!.stages.map(({ kind }) => kind)).toEqual(['compile', 'compile', 'link']);
    expect(report.build!.kernels[0].args).toMatchObject([{ name: 'out' }]);
    if (isNvidia) expect(report.build!.kernels[0].resources!.registers).toBeGreaterThan(0);

    const path = folderWith()('mix.cllib');
    expect(
      await workbench.saveProgram({ job: job('link-headers', {}, 'mix.cl'), format: 'library', path }),
    ).toMatchObject({ status: 'ok' });
    expect(headOf(await run('link-headers', { libraries: [path] }))).toEqual([1, 4, 7, 10]);
    const unasked = await workbench.build({
      ...job('link-headers', { libraries: [path], defines: { OTHER: 1 } }),
      explicit: false,
    });
    expect(unasked.build!.stages.map(({ kind }) => kind)).toEqual(['compile']);
  });

  test.each([[['k.cl']], [['k.cl', '../link-headers/mix.cl']]])('link-unresolved: %j', async (sources) => {
    expect(await run('link-unresolved', { sources })).toMatchObject({
      status: 'build-failed',
      message: expect.stringContaining('nowhere'),
    });
  });

  test('local-arg', async () => {
    expect(headOf(await run('local-arg', { global: 8, local: 4 }))).toEqual([3, 2, 1, 0, 7, 6, 5, 4]);
    const withBytes = (bytes: number) => run('local-arg', { global: 8, local: 4, args: { stage: { bytes } } });
    expect(await withBytes(2 ** 30)).toMatchObject({
      status: 'launch-failed',
      message: expect.stringContaining('of local memory'),
    });
    expect(await withBytes(0)).toMatchObject({
      status: 'invalid-input',
      message: expect.stringContaining('at least 1'),
    });
  });

  test('no-final-newline', async () =>
    expect(headOf(await run('no-final-newline', { prelude: ['pre.cl'] }))).toEqual([0, 3, 6, 9]));

  test('printf', async () => {
    const { run: result } = await run('printf', { global: 2, buffers: {} });
    // NVIDIA's own printf drops the text in front of a vector.
    if (isNvidia) expect(result!.printf).toContain('big=5000000001');
    else {
      expect(result!.printf.trim().split('\n').sort()).toEqual([
        'item 0 v=0,0 big=5000000000',
        'item 1 v=1,-1 big=5000000001',
        // PoCL 3.1 passes a 64-byte vector to its printf wrongly on processors newer than its LLVM.
        device === 'Oclgrind' ? 'wide 1,2,3,4,5,6,7,8' : expect.stringMatching(/^wide (\d+,){7}\d+$/),
      ]);
    }
  });

  test('tail-overrun', async () => {
    const report = await run('tail-overrun', { global: 12, local: 4, buffers: { out: { shape: [10] } } });
    expect(report).toMatchObject({ status: 'findings', run: { findings: [{ kind: 'out-of-bounds', buffer: 'out' }] } });
    if (device !== 'Oclgrind')
      expect(report.run!.findings[0].message).toContain('2 elements written past the end of out');
    expect(headOf(await run('tail-overrun', { global: 10 }))).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  test('uneven-group', async () => {
    const settings = { global: 10, local: 4, args: { n: 10 } };
    const refused: any = await run('uneven-group', settings);
    expect(refused).toMatchObject({
      status: 'launch-failed',
      message: expect.stringContaining('10 is not a multiple of the group size 4'),
    });
    expect(refused.fixes[0].padEdits).toEqual([{ path: ['steps', 0, 'global'], value: [12] }]);
    expect(headOf(await run('uneven-group', { ...settings, global: 12, buffers: { out: { shape: [10] } } }))).toEqual(
      Array(10).fill(4),
    );
    if (device === 'Oclgrind') {
      expect(headOf(await run('uneven-group', { ...settings, options: '-cl-std=CL2.0' }))).toEqual([
        4, 4, 4, 4, 4, 4, 4, 4, 2, 2,
      ]);
    }
  });
});

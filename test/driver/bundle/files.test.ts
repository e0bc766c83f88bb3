// What is read from the user's folder, and what is written to it.
import { spawnSync } from 'node:child_process';
import { existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { editPad } from '../../../core/pad/edit';
import { findDrivers } from '../../../native-bridge/workbench/supervisor/drivers';
import { folderWith, headOf, jobFor, root, testDevice, useWorkbench } from '../support';

const workbench = useWorkbench({ isLongLived: true });
const adding = (amount: number) => `kernel void k(global int *out) { out[get_global_id(0)] += ${amount}; }`;
const four = { buffers: { out: { shape: [4], init: { fill: 0 } } }, steps: [{ kernel: 'k', global: [4] }] };

test('only what is really included is listed or exported', async () => {
  const at = folderWith({
    'pad/k.cl': `/*\n#include "../private/notes.txt"\n*/\n#ifdef NEVER\n#include "../private/notes.txt"\n#endif\n#include "a.h"\n${adding(1)}`,
    'pad/a.h': '',
    'private/notes.txt': 'secret',
  });
  const job = { file: at('pad/k.cl'), device: testDevice };
  const { files, exported } = await workbench.exportHost({ job, host: 'c', path: at('out') });
  expect(files!.headers).toEqual([at('pad/a.h')]);
  expect(exported!.files).toEqual(['kernels/k.cl', 'kernels/a.h', 'data/out.bin', 'main.c']);
  expect(readFileSync(at('out/kernels/k.cl'), 'utf8')).toBe(readFileSync(at('pad/k.cl'), 'utf8'));
});

test('a header that is missing is named as it was written', async () => {
  const { message } = (await workbench.build(jobFor(`#include "../nowhere/none.h"\n${adding(1)}`))) as any;
  expect(message).toContain("'../nowhere/none.h' file not found");
});

test("a run never continues from another pad's buffers", async () => {
  const [first, second] = [jobFor(adding(1000), four), jobFor(adding(1), four)];
  await workbench.run(first);
  expect(await workbench.run({ ...second, continueRun: true })).toMatchObject({ status: 'invalid-input' });
  await workbench.run(second);
  expect(headOf(await workbench.run({ ...second, continueRun: true }))).toEqual([2, 2, 2, 2]);
});

test('history keeps the text that ran, however soon the file changes', async () => {
  const job = jobFor(adding(5), four);
  await workbench.run(job);
  writeFileSync(job.file, adding(6));
  const entries = async () => ((await workbench.listHistory({ file: job.file })) as any).entries;
  await vi.waitFor(async () => expect(await entries()).toHaveLength(1), 10_000);
  const { contents } = (await workbench.readHistory({ file: job.file, id: (await entries())[0].id })) as any;
  expect(contents.texts[job.file]).toBe(adding(5));
});

test("a binary is never saved over the program's own data", async () => {
  const pad = { version: 1, sources: ['k.cl'], buffers: { out: { init: { file: 'in.bin' } } } };
  const at = folderWith({ 'k.cl': adding(1), 'k.clpad.json': JSON.stringify(pad), 'in.bin': 'datadata' });
  const job = { file: at('k.cl'), device: testDevice };
  const { message } = await workbench.saveProgram({ job, format: 'binary', path: at('in.bin') });
  expect([message, readFileSync(at('in.bin'), 'utf8')]).toEqual([expect.stringContaining('would replace'), 'datadata']);
});

describe('saving a binary again', () => {
  const source = 'kernel void k(global int *out, int n) { out[get_global_id(0)] = n; }';
  const settings = (n: number) => ({ version: 1, sources: ['k.cl'], vars: { n }, ...four });
  function saving() {
    const at = folderWith({ 'k.cl': source });
    const device = testDevice;
    return {
      pad: at('k.bin.clpad.json'),
      async save(n: number) {
        writeFileSync(at('k.clpad.json'), JSON.stringify(settings(n)));
        const { saved } = await workbench.saveProgram({
          job: { file: at('k.cl'), device },
          format: 'binary',
          path: at('k.bin'),
        });
        return {
          note: saved!.note ?? '',
          value: headOf(await workbench.run({ file: at('k.bin'), device, explicit: true }))[0],
        };
      },
    };
  }

  test("takes the source's new settings where its pad was left alone", async () => {
    const { save } = saving();
    await save(1);
    expect(await save(2)).toEqual({ note: expect.not.stringContaining('kept'), value: 2 });
  });

  test.each([
    ['edited', []],
    ['edited, and from a release that did not mark its settings', [{ path: ['savedLaunches'] }]],
  ])('keeps those of a pad that was %s', async (_, edits) => {
    const { pad, save } = saving();
    await save(1);
    writeFileSync(pad, editPad(readFileSync(pad, 'utf8'), [{ path: ['vars', 'n'], value: 7 }, ...edits]));
    for (const n of [1, 2]) expect(await save(n)).toEqual({ note: expect.stringContaining('kept'), value: 7 });
  });
});

test.skipIf(!existsSync('/dev/full')).each([[[]], [['--json']]])(
  'a command fails when its output cannot be written: %j',
  (flags) => {
    const command = [
      join(root, 'dist/cli/clpad.cjs'),
      'occupancy',
      '--arch',
      'sm_90',
      '--registers',
      '32',
      '--group-size',
      '64',
      ...flags,
    ];
    expect(spawnSync(process.execPath, command).status).toBe(0);
    const { status, stderr } = spawnSync(process.execPath, command, {
      stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
    });
    expect([status, String(stderr)]).toEqual([2, expect.stringContaining('Cannot write the output: the disk is full')]);
  },
);

test('an empty or relative entry of PATH supplies no library', () => {
  const at = folderWith({ 'bin/oclgrind': '', 'lib/liboclgrind-rt.so': '' });
  const emulatorOn = (PATH: string) => findDrivers({ PATH }).find(({ isEmulator }) => isEmulator)?.library;
  expect(emulatorOn(at('bin'))).toBe(at('lib/liboclgrind-rt.so'));
  expect(emulatorOn(`:.:${relative(process.cwd(), at('bin'))}`)).toBeUndefined();
});

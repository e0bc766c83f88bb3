import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { launchOf } from '../../core/nvidia/kernel-launch';
import { examples, rightExamples } from './examples';
import { testDevice, useWorkbench } from './support';

const workbench = useWorkbench();

describe.each(rightExamples)('$id', ({ id, file }) => {
  test('runs cleanly, with nothing guessed, and matches what it expects', async () => {
    const { status, build, run, ...report } = await workbench.run({ file, device: testDevice });
    expect(status, (report as any).message).toBe('ok');
    expect(build?.diagnostics).toEqual([]);
    expect(run?.notes).toEqual([]);
    for (const kernel of build!.kernels) expect(launchOf(kernel, report.form).dynamicLocalBytes).not.toBeNaN();
    const buffers = Object.values(run?.buffers ?? {});
    expect(buffers.some(({ comparison }) => comparison?.passed)).toBe(true);
    expect(buffers.some(({ guessed }) => guessed)).toBe(false);
    expect(existsSync(join(dirname(file), 'picture.png'))).toBe(true);
  });

  if (id === 'race') {
    test('has one race, which its comment mends', async () => {
      const { run } = await workbench.check({ job: { file } });
      expect(run?.findings).toMatchObject([{ kind: 'data-race', sites: [{ line: 16 }, { line: 13 }] }]);
      const mended = readFileSync(file, 'utf8').replace('// barrier', 'barrier');
      expect((await workbench.check({ job: { file, unsaved: { [file]: mended } } })).status).toBe('ok');
    });
  } else {
    test('passes the check', async () => {
      expect(await workbench.check({ job: { file, device: testDevice } })).toMatchObject({
        status: 'ok',
        check: { partial: false },
        run: { notes: [] },
      });
    });
  }
});

test('the scan is wrong until both of its answers are applied', async () => {
  const { file } = examples.find(({ id }) => id === 'scan')!;
  const half = readFileSync(file, 'utf8').replace('(me > gap)', '(me >= gap)');
  const statusOf = async (text: string) =>
    (await workbench.run({ file, unsaved: { [file]: text }, device: testDevice })).status;
  expect([await statusOf(half), await statusOf(half.replace(' - in[i]', ''))]).toEqual(['wrong-result', 'ok']);
  expect(existsSync(join(dirname(file), 'picture.png'))).toBe(true);
});

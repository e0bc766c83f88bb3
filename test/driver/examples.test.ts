import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { examples } from './examples';
import { testDevice, useWorkbench } from './support';

const workbench = useWorkbench();

describe.each(examples)('$id', ({ id, file }) => {
  test('runs cleanly, with nothing guessed, and matches what it expects', async () => {
    const { status, build, run, ...report } = await workbench.run({ file, device: testDevice });
    expect(status, (report as any).message).toBe('ok');
    expect(build?.diagnostics).toEqual([]);
    expect(run?.notes).toEqual([]);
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

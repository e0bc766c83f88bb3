import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dialog } from 'electron';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FileAccess } from '../../../electron/access';
import { createConsent } from '../../../electron/consent';
import { Bundler } from '../../../native-bridge/project/bundle/bundler';
import { LocalContents } from '../../../native-bridge/project/contents';
import { createWindow } from '../session/support';

vi.mock('electron', () => ({ dialog: { showMessageBox: vi.fn(async () => ({ response: 1 })) } }));

test('a refused folder is asked for again on Run, and not on the reruns that follow edits', async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'clpad-test-')));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const file = join(folder, 'project/k.cl');
  mkdirSync(join(folder, 'project'));
  writeFileSync(file, '#include "../a.h"');
  writeFileSync(join(folder, 'a.h'), '');
  const access = new FileAccess(join(folder, 'untitled'));
  access.grantOpen([file]);
  const bundler = new Bundler(new LocalContents(), createConsent(access, folder, {} as never));

  const window = createWindow();
  /** Bundles every job that the session starts, and gives the number of questions so far. */
  async function questions() {
    await window.pass(200);
    for (; window.waiting.length > 0; await window.pass(200)) {
      await bundler.bundle({ ...window.waiting[0].job, file, unsaved: {} });
      await window.answer();
    }
    return vi.mocked(dialog.showMessageBox).mock.calls.length;
  }
  expect(await questions()).toBe(1);
  void window.runNow();
  expect(await questions()).toBe(2);
  window.edit('two');
  expect(await questions()).toBe(2);
  expect(window.calls.filter((name) => name === 'run')).toHaveLength(2);
  // The NVIDIA panels analyse the job that a build is held with.
  await bundler.bundle({ ...window.session.lastBuild!.job, file, unsaved: {} });
  void window.runNow();
  expect(await questions()).toBe(3);
});

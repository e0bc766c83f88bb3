import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test, type TestContext } from 'vitest';
import { FileWatcher } from '../../../electron/watcher';

/** Watches `link/k.cl`, where `link` leads to the folder `one`. */
async function watchThroughLink({ expect, onTestFinished }: TestContext) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'clpad-watch-')));
  const at = (name: string) => join(folder, name);
  for (const name of ['one', 'two']) {
    mkdirSync(at(name));
    writeFileSync(at(`${name}/k.cl`), name);
  }
  symlinkSync(at('one'), at('link'), 'junction');
  const told: string[] = [];
  const watcher = new FileWatcher((_, realPath) => told.push(realPath));
  onTestFinished(() => {
    watcher.watchOnly([]);
    rmSync(folder, { recursive: true });
  });
  expect(watcher.watchOnly([at('link/k.cl')])).toEqual({ [at('link/k.cl')]: at('one/k.cl') });
  await sleep(200);
  async function expectTold(name: string) {
    await expect.poll(() => told.at(-1), { timeout: 10_000 }).toBe(at(name));
    return told.splice(0).length;
  }
  return { at, told, expectTold };
}

test.concurrent('one change is told once', async (context) => {
  const { at, told, expectTold } = await watchThroughLink(context);
  writeFileSync(at('one/k.cl'), 'changed');
  context.expect(await expectTold('one/k.cl')).toBe(1);
  await sleep(1300);
  context.expect(told).toEqual([]);
});

test.concurrent('a folder that is replaced is still watched', async (context) => {
  const { at, expectTold } = await watchThroughLink(context);
  renameSync(at('one'), at('old'));
  renameSync(at('two'), at('one'));
  await expectTold('one/k.cl');
  writeFileSync(at('one/k.cl'), 'changed');
  await expectTold('one/k.cl');
});

test.concurrent('a link that is pointed elsewhere is followed', async (context) => {
  const { at, expectTold } = await watchThroughLink(context);
  rmSync(at('link'));
  symlinkSync(at('two'), at('link'), 'junction');
  await expectTold('two/k.cl');
});

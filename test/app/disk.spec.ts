import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const kernel = (value: string, head = '') => `${head}kernel void k(global int *y) { printf("got %d\\n", ${value}); }\n`;
const pad = (n: number) =>
  `{ "version": 1, "sources": ["a.cl"], "vars": { "n": ${n} }, "buffers": { "y": { "shape": ["n"] } }, "steps": [{ "global": [1] }] }`;

const folder = folderWith({
  'branch/a.cl': kernel('2'),
  'branch/a.clpad.json': pad(8),
  'real/a.cl': kernel('F + G', '#include "c.h"\n#include "g.h"\n'),
  'real/a.clpad.json': pad(8),
  'real/c.h': '#define F 2\n',
  'real/shared/g.h': '#define G 0\n',
});
const at = (name: string) => join(folder, name);
symlinkSync(at('real'), at('link'), 'junction');
symlinkSync(at('real/shared/g.h'), at('real/g.h'));

let app: App;
const tabs = () => app.page.locator('.editor-tab');
const activeTab = () => app.page.locator('.editor-tab.is-active');
const conflict = () => app.page.getByText('has unsaved changes here');

async function expectRunToPrint(text: string) {
  await app.run();
  await expect(await app.panel('Output')).toContainText(text);
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [at('branch/a.cl')] });
  await app.idle();
});
test.afterAll(() => app.close());

test.describe('a file that goes and comes back', () => {
  test('reloads, when it was not edited', async () => {
    await expect(app.status).toContainText('not run yet');
    rmSync(at('branch/a.cl'));
    await expect(activeTab()).toContainText('unsaved');
    writeFileSync(at('branch/a.cl'), kernel('7'));
    await expect(activeTab()).not.toContainText('unsaved');
    await expect(conflict()).toBeHidden();
    await expectRunToPrint('got 7');
  });

  test('reloads with its pad when the whole folder went, and is watched again', async () => {
    rmSync(at('branch'), { recursive: true });
    await expect(activeTab()).toContainText('unsaved');
    mkdirSync(at('branch'));
    writeFileSync(at('branch/a.cl'), kernel('8'));
    writeFileSync(at('branch/a.clpad.json'), pad(16));
    await expect(activeTab()).not.toContainText('unsaved');
    await expect(app.page.getByLabel('Variable n', { exact: true })).toHaveValue('16');
    await expectRunToPrint('got 8');
    writeFileSync(at('branch/a.cl'), kernel('9'));
    await expect(app.editor).toContainText('9');
  });

  test('asks when it was edited, and only if it comes back changed', async () => {
    await app.setText(kernel('10'));
    renameSync(at('branch/a.cl'), at('away.cl'));
    const deleted = app.page.getByText('a.cl was deleted');
    await expect(deleted).toBeVisible();
    renameSync(at('away.cl'), at('branch/a.cl'));
    await expect(deleted).toBeHidden();
    await expect(conflict()).toBeHidden();
    writeFileSync(at('branch/a.cl'), kernel('11'));
    await expect(conflict()).toBeVisible();
    await expect(app.editor).toContainText('10');
    await app.page.getByRole('button', { name: 'Reload from disk' }).click();
    await expect(app.editor).toContainText('11');
  });

  test('reloads when it comes back while the app is closed', async () => {
    rmSync(at('branch/a.cl'));
    await expect(activeTab()).toContainText('unsaved');
    await app.close();
    writeFileSync(at('branch/a.cl'), kernel('12'));
    app = await launchApp({ dataDir: app.dataDir });
    await expect(app.editor).toContainText('12');
    await expect(activeTab()).not.toContainText('unsaved');
  });
});

test('Undo in the form takes back form edits, and stops at an outside edit', async () => {
  const n = (await app.panel('Launch')).getByLabel('Variable n', { exact: true });
  const saved = () => readFileSync(at('branch/a.clpad.json'), 'utf8');
  await expect(n).toHaveValue('16');
  writeFileSync(at('branch/a.clpad.json'), pad(32));
  await expect(n).toHaveValue('32');
  await n.fill('64');
  await n.press('Enter');
  await expect.poll(saved).toBe(pad(64));
  await n.press('ControlOrMeta+Z');
  await expect.poll(saved).toBe(pad(32));
  await n.press('ControlOrMeta+Z');
  await expect(app.page.getByText('Nothing more to undo')).toBeVisible();
  await expect(n).toHaveValue('32');
  await app.command('file.close');
  expect(saved()).toBe(pad(32));
});

test.describe('a file that is reached through a link', () => {
  test('is part of the program under any of its paths', async () => {
    await app.open(at('link/a.cl'));
    await expectRunToPrint('got 2');
    await app.open(at('real/c.h'));
    await app.setText('#define F 9\n');
    await expect(app.contents('Output')).toContainText('got 9');
  });

  test('has one tab, which shows its problems', async () => {
    await app.setText('#error here\n');
    await expect(app.page.locator('.source-editor .squiggly-error')).toHaveCount(1);
    await app.command('view.previousFile');
    await (await app.panel('Files')).getByRole('button', { name: /c\.h.*unsaved/ }).click();
    await expect(activeTab()).toHaveAttribute('data-path', at('real/c.h'));
    await expect(tabs()).toHaveCount(2);
    await app.setText('#define F 9\n');
    await app.idle();
  });

  test('is watched where it really is', async () => {
    for (const value of [100, 200]) {
      await expectRunToPrint('got');
      writeFileSync(at('next.tmp'), `#define G ${value}\n`);
      renameSync(at('next.tmp'), at('real/shared/g.h'));
      await expect(app.status).toContainText('not run yet');
      await expectRunToPrint(`got ${value + 9}`);
    }
  });
});

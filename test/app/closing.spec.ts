import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const file = join(folderWith({ 'a.cl': '// one\n' }), 'a.cl');

let app: App;
const backup = () => join(app.dataDir, 'workspace.json');
const quit = () => app.electron.evaluate(({ app }) => void setTimeout(() => app.quit()));

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [file] });
  await expect(app.editor).toContainText('one');
});

test('quitting asks when unsaved text could not be backed up', async () => {
  await expect(() => {
    rmSync(backup(), { force: true });
    mkdirSync(backup());
  }).toPass();
  await app.answerQuestions('Cancel');
  await app.setText('// precious');
  await quit();
  await expect.poll(() => app.questions()).toEqual(['The unsaved changes to a.cl could not be backed up.']);
  await expect(app.editor).toContainText('precious');

  rmSync(backup(), { recursive: true });
  await app.setText('// more precious');
  await expect(() => expect(readFileSync(backup(), 'utf8')).toContain('more precious')).toPass();
});

test('a page that dies twice says so, and its text is kept', async () => {
  const killPage = () =>
    app.electron.evaluate(({ BrowserWindow }) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      return new Promise<void>((reloaded) => webContents.once('did-finish-load', () => reloaded()));
    });
  await app.answerQuestions('Reload');
  await killPage();
  expect(await app.questions()).toEqual([]);
  await killPage();
  expect(await app.questions()).toEqual(["CLPad's window stopped working again."]);
  await app.close();
  expect(readFileSync(backup(), 'utf8')).toContain('more precious');
});

import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const source = 'kernel void k(global int *out) {\r\n  out[0] = 1; // é\r\n}';
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

const folder = folderWith({
  'utf16.cl': utf16(source),
  'latin1.cl': Buffer.from(source, 'latin1'),
  'plain.cl': '// one\n',
  'dropped.cl': '// dropped\n',
});
const at = (name: string) => join(folder, name);

let app: App;
const activeTab = () => app.page.locator('.editor-tab.is-active');

async function typeAtStart(text: string) {
  await app.editor.click({ position: { x: 4, y: 4 } });
  await app.page.keyboard.press('ControlOrMeta+Home');
  await app.page.keyboard.insertText(text);
  await expect(activeTab()).toContainText('unsaved');
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [at('utf16.cl')] });
});
test.afterAll(() => app.close());

test('saving keeps the encoding, the mark and the line ends', async () => {
  await expect(app.status).toContainText('UTF-16 LE · CRLF');
  await typeAtStart(' ');
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(activeTab()).not.toContainText('unsaved');
  expect(readFileSync(at('utf16.cl'))).toEqual(utf16(` ${source}`));
});

test('bytes that did not decode are replaced only with leave', async () => {
  await app.open(at('latin1.cl'));
  await typeAtStart(' ');
  await app.answerQuestions('Cancel');
  await app.command('file.save');
  await expect.poll(() => app.questions()).toEqual(['latin1.cl has bytes that are not valid UTF-8.']);
  expect(readFileSync(at('latin1.cl'), 'latin1')).toBe(source);
  await app.answerQuestions('Replace and Save');
  await app.command('file.save');
  await expect.poll(() => readFileSync(at('latin1.cl'), 'utf8')).toBe(` ${source.replace('é', '\uFFFD')}`);
});

test('a file changed on disk reloads, or asks when both sides changed', async () => {
  await app.open(at('plain.cl'));
  writeFileSync(at('plain.cl'), '// two\n');
  await expect(app.editor).toContainText('two');
  await expect(activeTab()).not.toContainText('unsaved');

  await typeAtStart('/*mine*/');
  writeFileSync(at('plain.cl'), '// three\n');
  const reload = app.page.getByRole('button', { name: 'Reload from disk' });
  await expect(reload).toBeVisible();
  await expect(app.editor).toContainText('mine');
  await app.answerQuestions('Cancel');
  await app.command('file.save');
  await expect.poll(() => app.questions()).toEqual(['plain.cl has changed on disk.']);
  await reload.click();
  await expect(app.editor).toContainText('three');
});

test('a deleted file stays in the editor, and can be saved again', async () => {
  rmSync(at('plain.cl'));
  await expect(activeTab()).toContainText('unsaved');
  await app.command('file.save');
  await expect(activeTab()).not.toContainText('unsaved');
  expect(readFileSync(at('plain.cl'), 'utf8')).toBe('// three\n');
});

test('a dropped file opens', async () => {
  const session = await app.page.context().newCDPSession(app.page);
  const data = { items: [], files: [at('dropped.cl')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 200, data });
  await expect(app.editor).toContainText('dropped');
});

test('a pad that appears beside an open file is picked up, and so is each replacement of it', async () => {
  await app.panel('Options');
  for (const value of ['1', '2', '3']) {
    writeFileSync(at('next.tmp'), `{ "version": 1, "sources": ["dropped.cl"], "defines": { "N": ${value} } }`);
    renameSync(at('next.tmp'), at('dropped.clpad.json'));
    await expect(app.page.getByLabel('Define N')).toHaveValue(value);
  }
  await app.panel('Launch');
});

test('a pasted kernel runs untitled, and Save takes its settings along', async () => {
  await app.command('file.new');
  await expect(activeTab()).toContainText('Untitled-1.cl');
  await app.setText('kernel void k(global float *x) { x[get_global_id(0)] = 2; }');
  await app.page.getByLabel('Global size', { exact: true }).fill('12');
  await app.run();
  await expect(app.status).toContainText('ran in');

  await app.answerSaveDialog(join(folder, 'not a folder', '..', 'plain.cl', 'x.cl'));
  await app.command('file.save');
  await expect(app.page.getByText(/Cannot write .*x\.cl/)).toBeVisible();

  await app.answerSaveDialog(at('pasted.cl'));
  await app.command('file.save');
  await expect(activeTab()).toHaveAttribute('data-path', at('pasted.cl'));
  expect(JSON.parse(readFileSync(at('pasted.clpad.json'), 'utf8'))).toMatchObject({
    sources: ['pasted.cl'],
    steps: [{ global: [12] }],
  });
  await expect(app.page.getByText('Untitled-1.cl')).toBeHidden();
});

test('unsaved and untitled text, tabs, layout and device outlive a kill', async () => {
  await typeAtStart('/*edited*/');
  await app.chooseDevice('Oclgrind');
  await app.panel('Files');
  await app.command('file.new');
  await expect(activeTab()).toContainText('Untitled-1.cl');
  await app.setText('// never saved');
  await app.page.waitForTimeout(1000);
  const killed = app.electron.waitForEvent('close');
  app.electron.process().kill('SIGKILL');
  await killed;

  app = await launchApp({ dataDir: app.dataDir, device: '' });
  await expect(app.editor).toContainText('never saved');
  await expect(app.page.locator('.editor-tab')).toHaveCount(6);
  await expect(app.contents('Files')).toBeVisible();
  await expect(app.page.getByRole('combobox', { name: 'Device', exact: true })).toHaveAttribute('title', /Oclgrind/);
  await app.page.getByRole('button', { name: /^pasted\.cl/ }).click();
  await expect(app.editor).toContainText('edited');
  await expect(app.status).toContainText('not run yet');
  expect(readFileSync(at('pasted.cl'), 'utf8')).not.toContain('edited');
});

test('quitting keeps the last keystroke, and with no OpenCL the app still edits', async () => {
  await typeAtStart('/*last*/');
  await app.close();
  app = await launchApp({
    dataDir: app.dataDir,
    device: '',
    env: { OCL_ICD_VENDORS: folderWith(), PATH: folderWith() },
  });
  await expect(app.editor).toContainText('last');
  await expect(await app.panel('Launch')).toContainText('No OpenCL device');
  await app.command('file.save');
  await expect.poll(() => readFileSync(at('pasted.cl'), 'utf8')).toContain('/*last*//*edited*/');
});

test('a page that crashes comes back with its unsaved text', async () => {
  await typeAtStart('/*rescued*/');
  await app.page.waitForTimeout(1000);
  await app.electron.evaluate(({ BrowserWindow }) => {
    const [{ webContents }] = BrowserWindow.getAllWindows();
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise<void>((reloaded) => webContents.once('did-finish-load', () => reloaded()));
  });
  // Playwright gives a crashed page up for good, so the new one is read through the main process.
  const shownText = () =>
    app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(shownText).toContain('rescued');
});

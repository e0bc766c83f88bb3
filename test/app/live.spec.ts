import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const kernel = (body: string) => `#include "bias.h"\nkernel void k(global int *out) {\n  ${body}\n}\n`;
const printing = (value: string) => kernel(`out[0] = ${value}; printf("got %d\\n", out[0]);`);

const folder = folderWith({
  'k.cl': printing('BIAS + 1'),
  'bias.h': '#define BIAS 40\n',
  'k.clpad.json':
    '{ "version": 1, "sources": ["k.cl"], "buffers": { "out": { "shape": [1] } }, "steps": [{ "global": [1] }] }',
  'two.cl':
    'kernel void first(global int *a) { a[0] = 1; }\nkernel void second(global int *b) { printf("second\\n"); }\n',
});

let app: App;
const output = () => app.contents('Output');
const problems = () => app.contents('Problems');

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'k.cl')] });
});
test.afterAll(() => app.close());

test('opening builds, runs nothing and writes nothing', async () => {
  await expect(app.status).toContainText('not run yet');
  await expect(await app.panel('Output')).toContainText('Nothing has run yet');
  await expect(await app.panel('Files')).toContainText('bias.h');
  expect(readdirSync(folder).sort()).toEqual(['bias.h', 'k.cl', 'k.clpad.json', 'two.cl']);
});

test('an error is marked at its character, and its fix defines the macro', async () => {
  await app.setText(printing('/* é😀 */ MISSING'));
  await app.panel('Problems');
  await problems().getByRole('button', { name: 'k.cl:3:21' }).click();
  await expect(app.status).toContainText('Ln 3, Col 21');
  await expect(app.page.locator('.source-editor .squiggly-error')).toHaveCount(1);
  await expect(await app.panel('Build log')).toContainText('MISSING');
  await expect(await app.panel('Buffers')).toContainText(/Build failed.*MISSING.*Show problems/);
  await expect(await app.panel('Check')).toContainText('does not build');

  await app.editor.getByText('MISSING').click();
  await app.page.keyboard.press('ControlOrMeta+.');
  await expect(app.page.locator('.action-widget').first()).toContainText('MISSING');
  await app.page.keyboard.press('Escape');

  await (await app.panel('Problems')).getByRole('button', { name: /MISSING/ }).click();
  await expect(problems()).not.toContainText('MISSING');
  await expect.poll(() => readFileSync(join(folder, 'k.clpad.json'), 'utf8')).toContain('MISSING');
  await expect(app.status).toContainText('not run yet');
});

test('Run arms Live, and the newest text wins', async () => {
  await app.setText(printing('BIAS + 1'));
  await app.run();
  await expect(await app.panel('Output')).toContainText('got 41');
  for (const add of [2, 3, 4]) await app.setText(printing(`BIAS + ${add}`));
  await app.idle();
  await expect(output()).toContainText('got 44');
  await expect(output().getByText('Out of date')).toBeHidden();
});

test('text that is built while it is typed reports its own build, and only the last text runs', async () => {
  await app.setText(printing('BIAS + 1'));
  await app.idle();
  await app.editor.getByText('= BIAS').click();
  await app.page.keyboard.press('End');
  await app.page.keyboard.type(' printf("and %d\\n", 7123);', { delay: 20 });
  await app.idle();
  await expect(output()).toContainText('and 7123');
  await expect(app.status).toContainText('built in');
  await app.page.keyboard.type(' missing;');
  await expect(app.status).toContainText('Build failed');
  await app.setText(printing('BIAS + 4'));
  await app.idle();
});

test('with Live off, an edit only makes the result stale', async () => {
  const live = app.page.getByRole('switch', { name: 'Live' });
  await live.click();
  await app.setText(printing('BIAS + 5'));
  await expect(app.status).toContainText('Out of date');
  await expect(output()).toContainText('got 44');
  await live.click();
  await expect(output()).toContainText('got 45');
});

test('a header changed on disk rebuilds and disarms', async () => {
  writeFileSync(join(folder, 'bias.h'), '#define BIAS 100\n');
  await expect(app.status).toContainText('not run yet');
  await expect(output()).toContainText('got 45');
  await expect(output().getByText('Out of date')).toBeVisible();
  expect(await app.accessibilityViolations()).toEqual([]);
  await app.run();
  await expect(output()).toContainText('got 105');
});

test("a header's tab keeps the program, and its unsaved text is built", async () => {
  await (await app.panel('Files')).getByRole('button', { name: /bias\.h/ }).click();
  await expect(app.editor).toContainText('#define');
  await app.setText('#define BIAS 200\n');
  await expect(output()).toContainText('got 205');
  await app.answerQuestions("Don't Save");
  await app.command('file.close');
  await expect(app.editor).toContainText('printf');
  expect(readFileSync(join(folder, 'bias.h'), 'utf8')).toContain('100');
});

test('Stop ends an endless kernel', async () => {
  await app.run();
  await app.setText(kernel('while (((volatile global int *)out)[0] == 0);'));
  await expect(app.status).toContainText(/built in [\d.]+\sm?sRunning/);
  await app.page.getByRole('button', { name: 'Stop', exact: true }).click();
  await app.idle();
  await expect(app.status).toContainText('Stopped');
  await expect(app.status).toContainText('Edits rebuild');
});

test('the time limit ends it too', async () => {
  await app.command('run.timeLimit.other');
  const dialog = app.page.getByRole('dialog', { name: 'Time limit' });
  const seconds = dialog.getByRole('textbox', { name: 'Seconds' });
  await expect(seconds).toBeFocused();
  await app.page.keyboard.type('soon\n');
  await expect(dialog.getByRole('alert')).toContainText('above zero');
  await seconds.fill('3.5');
  await seconds.press('Enter');
  await expect(dialog).toBeHidden();
  await app.command('run.run');
  await expect(app.status).toContainText(/Timed out.*3\.5 s.*Edits rebuild/);
  await problems().getByRole('button', { name: 'Change the time limit…' }).click();
  await expect(seconds).toHaveValue('3.5');
  await seconds.press('Escape');
  await expect(dialog).toBeHidden();
  await app.command('run.timeLimit.30');
});

test('a crash is explained, and the kernel is not rerun by the next edit', async () => {
  const crashing = kernel('out[1L << 40] = 1;');
  await app.setText(crashing);
  await app.run();
  await expect(app.status).toContainText('Crashed');
  await expect(problems()).toContainText(/crashed.*Find the line with Check/);
  await expect(await app.panel('Output')).toContainText('cut short');
  await app.setText(`${crashing}// edited`);
  await expect(app.status).toContainText('not run yet');
  await app.setText(printing('7'));
  await app.run();
  await expect(await app.panel('Output')).toContainText('got 7');
});

test('a saved binary opens without reaching the driver, and runs when asked', async () => {
  const binary = join(folder, 'new folder', 'k.bin');
  await app.answerSaveDialog(binary);
  await app.page.getByRole('button', { name: 'Save PTX / binary' }).click();
  await expect(app.page.getByRole('button', { name: 'Reveal', exact: true })).toBeVisible();
  expect(existsSync(binary)).toBe(true);
  await app.open(binary);
  await expect(app.page.getByText('k.bin is a compiled program')).toBeVisible();
  await expect(app.status).not.toContainText('built in');
  await app.run();
  await expect(await app.panel('Output')).toContainText('got 7');
});

test('a file of several kernels starts on the first, and each keeps its own launch', async () => {
  await app.open(join(folder, 'two.cl'));
  const launch = await app.panel('Launch');
  const size = launch.getByLabel('Global size', { exact: true });
  const picker = app.page.getByRole('combobox', { name: 'Kernel', exact: true });
  for (const [name, items] of [
    ['first', '3'],
    ['second', '2'],
  ]) {
    if (name === 'second') await picker.selectOption({ label: name });
    await expect(launch.getByRole('heading', { name })).toBeVisible();
    await size.fill(items);
    await size.press('Enter');
  }
  await app.run();
  await expect(output().getByText('second')).toHaveCount(2);
  await picker.selectOption({ label: 'first' });
  await expect(size).toHaveValue('3');
});

test('Build on All Devices lists each device with its result', async () => {
  await app.command('run.buildEverywhere');
  const devices = await app.page.getByRole('combobox', { name: 'Device', exact: true }).locator('option').count();
  await expect(
    app.page.getByRole('table', { name: 'Builds by device' }).getByText('Built', { exact: true }),
  ).toHaveCount(devices);
});

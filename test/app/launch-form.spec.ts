import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { parse } from 'jsonc-parser';
import { type App, folderWith, launchApp } from './support';

const folder = folderWith({
  'k.cl': `#ifndef EXTRA
#define EXTRA 0
#endif
typedef struct { int count; float2 at; } Spot;
kernel void k(global const float *in, global float *out, local int *scratch, float gain, ulong big, int2 pair, Spot spot) {
  int i = get_global_id(0);
  out[i] += in[i] * gain;
  if (i == 0) printf("out=%.1f odd=%d pair=%d spot=%d,%.1f extra=%d\\n", out[0], (int)(big & 1), pair.y, spot.count, spot.at.y, EXTRA);
}`,
  'k.clpad.json': '{\n  // Keep me.\n  "version": 1,\n  "sources": ["k.cl"]\n}\n',
  'data/in.csv': '5\n6\n7\n8\n',
  'inc/unused.h': '',
});

let app: App;
const padText = () => readFileSync(join(folder, 'k.clpad.json'), 'utf8');
const pad = () => parse(padText());
const field = (label: string) => app.page.getByLabel(label, { exact: true });
const output = () => app.contents('Output');

async function set(label: string, text: string) {
  await field(label).fill(text);
  await field(label).press('Enter');
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'k.cl')] });
  await app.panel('Output');
});
test.afterAll(() => app.close());

test('a guess is marked, becomes a setting when edited, and comes back on reset', async () => {
  const row = app.page.locator('.form-row', { has: field('gain') });
  await expect(row.getByRole('img', { name: 'guessed' })).toBeVisible();
  const guess = await field('gain').inputValue();
  await set('gain', '3.5');
  await expect(row.getByRole('img', { name: 'guessed' })).toBeHidden();
  await expect.poll(() => pad().steps?.[0].args).toEqual({ gain: 3.5 });
  expect(padText()).toContain('// Keep me.');
  await set('gain', '4');
  await app.page.keyboard.press('ControlOrMeta+Z');
  await expect(field('gain')).toHaveValue('3.5');
  await field('Reset gain').click();
  await expect(field('gain')).toHaveValue(guess);
});

test('every kind of argument reaches the kernel exactly', async () => {
  await set('Global size', '4');
  await set('gain', '2');
  await set('big', '18446744073709551615');
  await set('pair', '1, max(2, 9)');
  await set('spot.count', '6');
  await set('spot.at', '0, 1.5');
  await app.page.getByRole('textbox', { name: 'scratch' }).fill('8');
  await app.page.keyboard.press('ControlOrMeta+Enter');
  await expect(output()).toContainText('odd=1 pair=9 spot=6,1.5');
  await expect.poll(() => pad().steps[0].args).toMatchObject({ big: '18446744073709551615', scratch: { count: 8 } });
});

test('a buffer takes a file, and is checked against what is expected', async () => {
  await app.page.locator('.buffer-head', { hasText: /^in/ }).click();
  await app.answerOpenDialog(join(folder, 'data/in.csv'));
  await field('in init').selectOption('file');
  await expect(field('in init file')).toHaveValue('data/in.csv');
  await app.page.locator('.buffer-head', { hasText: /^out/ }).click();
  await set('out shape', '4');
  await field('out init').selectOption('');
  await expect(output()).toContainText('out=10.0');
  await field('out expect').selectOption('range');
  await expect(app.status).toContainText('Wrong result');
  await set('out expect range', '10, 2');
  await expect(app.status).toContainText('result matches');
  await field('out expect').selectOption('');
});

test('Continue starts from the last result', async () => {
  await app.idle();
  await app.page.getByRole('button', { name: 'Continue' }).click();
  await expect(output()).toContainText('out=20.0');
  await app.run();
  await expect(output()).toContainText('out=10.0');
});

test('a slider reruns, and ends on its last value', async () => {
  await field('gain slider').focus();
  for (let step = 0; step < 10; step++) await app.page.keyboard.press('ArrowRight');
  await expect(field('gain')).toHaveValue('2.1');
  await expect(output()).toContainText('out=10.5');
  await expect(app.status).toContainText('build unchanged');
});

test("the window's own saves are never taken for a change on disk", async () => {
  // Slow reads make each one overlap the next save.
  await app.electron.evaluate(() => {
    const files = process.getBuiltinModule('fs/promises');
    const { readFile } = files;
    (globalThis as any).restoreReads = () => (files.readFile = readFile);
    let reads = 0;
    files.readFile = ((...args: Parameters<typeof readFile>) =>
      readFile(...args).finally(() => new Promise((resume) => setTimeout(resume, reads++ === 1 ? 1500 : 0)))) as any;
  });
  for (const gain of [5, 6]) {
    await set('gain', String(gain));
    await expect.poll(() => pad().steps[0].args.gain, { intervals: [50] }).toBe(gain);
    await app.page.waitForTimeout(gain === 5 ? 200 : 0);
  }
  await app.page.waitForTimeout(1000);
  await app.electron.evaluate(() => void (globalThis as any).restoreReads());
  await expect(field('gain')).toHaveValue('6');
  await expect(app.status).toContainText('Edits rerun');
});

test('a launch that cannot work says why, and its fix is one click', async () => {
  const launch = await app.panel('Launch');
  await field('Global size').fill('3');
  await field('Local size').selectText();
  // A new guess lands in the selected field, and typing must still replace it.
  await expect(field('Local size')).toHaveValue('1');
  await app.page.keyboard.type('2\n');
  await expect(field('Global size')).toHaveAttribute('aria-invalid', 'true');
  expect(await app.accessibilityViolations()).toEqual([]);
  await launch.getByRole('button', { name: 'Round the global size up to 4' }).click();
  await expect(field('Global size')).toHaveValue('4');
  await expect(app.status).toContainText('ran in');
});

test('variables and steps can be added and removed', async () => {
  await set('New variable', 'n = 4');
  await set('Global size', 'n');
  await field('Add a step').selectOption('Copy two buffers');
  await expect.poll(pad).toMatchObject({ vars: { n: 4 }, steps: [{ global: ['n'] }, { copy: ['in', 'out'] }] });
  await field('Remove the step Copy').click();
  await expect.poll(() => pad().steps.length).toBe(1);
});

test('options are written to the pad, and the string sent is shown', async () => {
  const options = await app.panel('Options');
  await set('New define', 'EXTRA = (20 + 2)');
  await options.getByRole('checkbox', { name: /Allow mad/ }).check();
  await field('Language version').selectOption('CL1.2');
  await app.answerOpenDialog(join(folder, 'inc'));
  await field('Add to Include paths').click();
  await expect(options.locator('pre')).toContainText('-cl-mad-enable -cl-std=CL1.2');
  await expect(output()).toContainText('extra=22');
  await expect.poll(pad).toMatchObject({ includePaths: ['inc'], options: '-cl-mad-enable -cl-std=CL1.2' });
});

test('the form follows the pad as it is typed, and leaves typing unsaved', async () => {
  await app.panel('Launch');
  await app.command('file.openPad');
  await expect(app.editor).toContainText('Keep me');
  await app.setText(padText().replace('"n": 4', '"n": 2'));
  await expect(field('Variable n')).toHaveValue('2');
  await set('gain', '9');
  await expect(output()).toContainText('out=45.0');
  expect(pad().vars.n).toBe(4);
  await app.command('file.save');
  await expect.poll(pad).toMatchObject({ vars: { n: 2 }, steps: [{ args: { gain: 9 } }] });
  expect(padText()).toContain('// Keep me.');
});

test('closing the pad without saving goes back to the saved settings', async () => {
  await app.setText(padText().replace('"n": 2', '"n": 3'));
  await expect(field('Variable n')).toHaveValue('3');
  await app.answerQuestions("Don't Save");
  await app.command('file.close');
  await expect(field('Variable n')).toHaveValue('2');
  await app.panel('Options');
  await expect(field('Define EXTRA')).toHaveValue('(20 + 2)');
});

import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { figure } from './nvidia-support';
import { type App, folderWith, launchApp, root } from './support';

const isNvidia = /nvidia/i.test(process.env.CLPAD_TEST_DEVICE ?? '');
const folder = folderWith({
  'kernels.clpad.json': JSON.stringify({
    version: 1,
    sources: ['kernels.cl'],
    vars: { n: 4096 },
    buffers: { in: { shape: ['n', 'n'], init: { random: [0, 1] } }, out: { shape: ['n', 'n'] } },
    steps: [
      { kernel: 'transpose', global: ['n', 'n'], local: [32, 8] },
      { kernel: 'tiled', global: ['n', 'n'], local: [32, 32] },
    ],
  }),
});
let app: App;

test.beforeAll(async () => {
  for (const name of ['kernels.cl', 'helper.h']) cpSync(join(root, 'test/fixtures/counters', name), join(folder, name));
  const device = isNvidia ? 'NVIDIA' : 'Portable Computing Language';
  app = await launchApp({ files: [join(folder, 'kernels.cl')], device });
  await app.resize(1920, 1080);
  await app.idle();
});
test.afterAll(() => app.close());

test('another device gets the remedy', async () => {
  test.skip(isNvidia);
  await app.command('run.counters');
  await expect(app.contents('Counters')).toContainText(/need an NVIDIA GPU.*Choose one/);
});

test('counters show in their panel, the source and the SASS, and go with an edit', async () => {
  test.skip(!isNvidia, 'There is no NVIDIA device.');
  test.setTimeout(120_000);
  const slow = { timeout: 45_000 };
  const sass = await app.panel('SASS');
  await app.command('run.counters');
  const panel = app.contents('Counters');
  await expect(figure(panel, 'Occupancy')).toContainText('of 100% in theory', slow);
  await expect(panel.getByRole('row', { name: /kernels.cl:6 / })).toContainText('16,777,216 (8× the least)');
  await expect(app.editor.locator('.sample-mark').first()).toBeVisible();
  await expect(sass.locator('.sample-summary')).toContainText('at one instruction');
  await app.screenshot('counters');

  await panel.getByRole('combobox', { name: 'Step' }).selectOption('1');
  await expect(panel.getByRole('row', { name: /kernels.cl:15 / })).toContainText('(32× the least)');
  await sass.locator('.sample-summary button').click();
  await expect(sass.locator('.sample-mark').first()).toBeAttached();
  await app.setTheme('dark');
  await app.screenshot('counters-dark');
  expect(await app.accessibilityViolations()).toEqual([]);

  await app.answerSaveDialog(join(folder, 'k.ncu-rep'));
  await panel.getByRole('button', { name: 'Save a report for Nsight Compute' }).click();
  await expect.poll(() => existsSync(join(folder, 'k.ncu-rep')), slow).toBe(true);

  await app.editor.click({ position: { x: 60, y: 4 } });
  await app.page.keyboard.press('End');
  await app.page.keyboard.type(' ');
  await expect(app.page.locator('.sample-mark')).toHaveCount(0);
  await expect(panel).toContainText('Out of date');
});

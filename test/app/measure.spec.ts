import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const source = `kernel void blend(global float *y, global const float *x, int n) {
  int i = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < 16 - SKIP; k++) sum += x[(i + k) % n];
  y[i] = sum;
}
`;

const pad = {
  version: 1,
  sources: ['blend.cl'],
  defines: { SKIP: 0 },
  vars: { n: 16384, group: 16 },
  buffers: { x: { shape: ['n'], init: { random: [0, 1] } }, y: { shape: ['n'] } },
  steps: [{ global: ['n'], local: ['group'], bytes: '8 * n', flops: '16 * n' }],
  tune: { space: { SKIP: [0, 8], group: [16, 64, 256] } },
};

const folder = folderWith({ 'blend.cl': source, 'blend.clpad.json': JSON.stringify(pad, null, 2) });
let app: App;

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'blend.cl')] });
  await app.resize(1280, 720);
  await app.idle();
});
test.afterAll(() => app.close());

const press = (name: string) =>
  app.page.getByRole('toolbar', { name: 'Main' }).getByRole('button', { name, exact: true }).click();

test('Bench shows the median, the rates and the roofline', async () => {
  const panel = await app.panel('Bench');
  await expect(panel).toContainText('Not timed yet');
  await press('Bench');
  await expect(panel.getByRole('group', { name: 'Median, warm cache' })).toContainText(/\d [µm]s ± [\d.]+%/);
  await expect(panel.getByRole('group', { name: 'Arithmetic' })).toContainText(/FLOP\/s.*calculated/);
  await expect(panel.getByRole('group', { name: 'Roofline' })).toContainText(/Bound by .* of the peak/, {
    timeout: 60_000,
  });
  await app.screenshot('bench');
  expect(await app.accessibilityViolations()).toEqual([]);
});

test('the bar of warp slots is as full as the occupancy, however small the groups', async () => {
  const resources = app.contents('Resources');
  await expect(resources).toContainText('32 groups, 32 of 64 warps');
  const widthOf = async (selector: string) => (await resources.locator(selector).boundingBox())!.width;
  expect((await widthOf('.warp-slots .is-free')) / (await widthOf('.warp-slots'))).toBeCloseTo(0.5, 1);
});

test('a sweep plots time against size, and devices are compared', async () => {
  const panel = await app.panel('Bench');
  await app.command('run.sweep');
  await expect(panel.getByRole('textbox', { name: 'Values' })).toBeFocused();
  await app.page.keyboard.type('1024,4096,16384,0.5');
  await app.page.keyboard.press('Enter');
  await expect(panel.getByRole('img', { name: 'Time against n' })).toBeVisible();
  await app.idle();
  // The last value is refused at once, so its event races the sweep's answer.
  await expect(panel.getByRole('row')).toHaveText([/Median/, /^1,024/, /^4,096/, /^16,384/, /^0.5Cannot run/]);
  await app.screenshot('sweep');

  await app.command('run.compareDevices');
  await expect(panel).toContainText('The others are compared with this one');
  await app.idle();
  await app.screenshot('compare-devices');
});

test('Tune marks the wrong configurations, exports, and adopts a right one', async () => {
  await press('Tune');
  const panel = app.page.getByRole('region', { name: 'Tuning', exact: true });
  await expect(panel.getByRole('status')).toContainText('Tried 6 of 6 configurations', { timeout: 60_000 });
  await expect(panel.getByRole('row').filter({ hasText: 'wrong' })).toHaveCount(3);
  await expect(panel.getByRole('row').nth(1)).toContainText('best');
  const cutPixels = (parts: Element[]) => parts.map(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);
  expect(await panel.locator('.tuning-summary > *').evaluateAll(cutPixels)).toEqual([0, 0]);
  await app.screenshot('tuning');
  expect(await app.accessibilityViolations()).toEqual([]);

  await app.answerSaveDialog(join(folder, 'results.csv'));
  await panel.getByRole('button', { name: 'CSV' }).click();
  await expect(app.page.getByText('Saved results.csv')).toBeVisible();
  expect(readFileSync(join(folder, 'results.csv'), 'utf8').trim().split('\r\n')).toHaveLength(7);

  for (const _ of ['ascending', 'descending']) await panel.getByRole('button', { name: 'group', exact: true }).click();
  await panel.getByRole('row').nth(2).click();
  await expect(panel).toContainText('Beside the reference, y differs');
  await expect(panel.getByRole('button', { name: 'Adopt' })).toBeDisabled();
  await app.page.keyboard.press('ArrowUp');
  await app.page.keyboard.press('Enter');
  await expect.poll(() => JSON.parse(readFileSync(join(folder, 'blend.clpad.json'), 'utf8')).vars.group).toBe(256);
  await app.idle();
});

test('on NVIDIA each configuration has its registers and its PTX', async () => {
  test.skip(!/nvidia/i.test(process.env.CLPAD_TEST_DEVICE ?? ''), 'needs an NVIDIA GPU');
  const panel = await app.panel('Tuning');
  await expect(panel.getByRole('columnheader', { name: 'Occupancy' })).toBeVisible();
  await panel.getByText('PTX', { exact: true }).click();
  await expect(panel.locator('.view-lines')).toContainText('.entry');
  await app.screenshot('tuning-ptx');
});

test('History compares two runs and restores the older', async () => {
  const panel = await app.panel('History');
  await app.run();
  await expect(panel.getByRole('row')).toHaveCount(2);
  await app.setText(source.replace('k < 16 - SKIP', 'k < 400'));
  await expect(panel.getByRole('row')).toHaveCount(3);
  await app.idle();
  await app.setTheme('dark');
  await app.screenshot('history');
  await panel.getByRole('button', { name: 'Compare with the run before' }).click();
  await expect(panel.getByRole('status')).toContainText('slower', { timeout: 60_000 });
  await expect(panel).toContainText('y differs in 16,384 of 16,384 values');
  await app.screenshot('history-compared');
  expect(await app.accessibilityViolations()).toEqual([]);
  await panel.getByText('Source', { exact: true }).click();
  await expect(panel.locator('.is-added')).toContainText('k < 400');
  await app.screenshot('history-source');
  expect(await app.accessibilityViolations()).toEqual([]);

  await panel.getByRole('row').nth(2).click();
  await app.command('history.pin');
  await expect(panel.getByRole('row').nth(2).getByRole('img', { name: 'Baseline' })).toBeVisible();
  await panel.getByRole('button', { name: 'Restore' }).click();
  await expect(app.editor).toContainText('SKIP');
  await expect((await app.panel('Bench')).getByText('Out of date')).toBeVisible();
});

test('a sweep that outlasts the choice of its kernel is not shown as that of the next', async () => {
  const two = folderWith({
    'two.cl': `${source.replace(' - SKIP', '')}kernel void other(global int *o, int n) { o[0] = n; }`,
  });
  await app.open(join(two, 'two.cl'));
  const panel = await app.panel('Bench');
  await app.command('run.sweep');
  await panel.getByRole('textbox', { name: 'Values' }).fill('64..1024');
  await app.page.keyboard.press('Enter');
  await expect(panel.getByRole('row').nth(1)).toBeVisible();
  await app.page
    .getByRole('toolbar', { name: 'Main' })
    .getByRole('combobox', { name: /Kernel/ })
    .selectOption({ label: 'other' });
  await app.idle();
  await expect(panel).toContainText('No sweep yet');

  // This one does no arithmetic, and so has no column for it.
  await panel.getByRole('textbox', { name: 'Values' }).fill('64');
  await app.page.keyboard.press('Enter');
  await expect(panel.getByRole('columnheader')).toHaveText(['n', 'Median', '±', 'Bandwidth']);
});

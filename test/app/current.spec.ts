import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const launch = (kernel: string, size: number) => ({
  buffers: { y: { shape: [size] } },
  steps: [{ kernel, global: [size] }],
});
const filling = (value: string) => `kernel void fill(global int *y) { y[get_global_id(0)] = ${value}; }\n`;

const folder = folderWith({
  'two.cl': `kernel void good(global float *y) { float s = 0; for (int j = 0; j < 500; j++) s += j; y[get_global_id(0)] = s; }
kernel void bad(global float *y) { y[0] = get_global_id(0); }\n`,
  'two.clpad.json': JSON.stringify({
    version: 1,
    sources: ['two.cl'],
    launches: { good: launch('good', 256), bad: launch('bad', 64) },
  }),
  'fill.cl': filling('1'),
  'fill.clpad.json': JSON.stringify({
    version: 1,
    sources: ['fill.cl'],
    vars: { n: 64 },
    ...launch('fill', 'n' as any),
  }),
});

let app: App;
const picker = () => app.page.getByRole('combobox', { name: 'Kernel', exact: true });

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'two.cl')] });
});
test.afterAll(() => app.close());

test('a check that ends under another kernel is shown only under its own', async () => {
  await expect(app.status).toContainText('not run yet');
  await app.page.keyboard.press('Shift+F6');
  const check = app.contents('Check');
  await expect(check).toContainText('Checking…');
  await picker().selectOption({ label: 'bad' });
  await app.idle();
  await expect(check).toContainText('Not checked yet');
  await expect(app.status).not.toContainText('no findings');
  await picker().selectOption({ label: 'good' });
  await expect(check).toContainText('0 findings');
});

test('typing makes a result stale, and Undo makes it current again', async () => {
  const live = app.page.getByRole('switch', { name: 'Live' });
  const mark = app.contents('Check').getByText('Out of date');
  await live.click();
  await app.editor.click({ position: { x: 4, y: 4 } });
  await app.page.keyboard.type(' ');
  await expect(mark).toBeVisible();
  await expect(app.status).toContainText('Out of date');
  await app.page.keyboard.press('ControlOrMeta+Z');
  await expect(mark).toBeHidden();
  await expect(app.status).not.toContainText('Out of date');
  await live.click();
});

test('a comparison is dimmed while another run is highlighted', async () => {
  await app.open(join(folder, 'fill.cl'));
  await app.run();
  const history = await app.panel('History');
  await history.getByRole('button', { name: 'Pin as baseline' }).click();
  await app.setText(filling('2 - 1'));
  await expect(history).toContainText('2 runs');
  await history.getByRole('button', { name: 'Compare with the baseline' }).click();
  await expect(history).toContainText('identical');
  await expect(history.getByText('Out of date')).toBeHidden();
  await app.setText(filling('5'));
  await expect(history).toContainText('3 runs');
  await expect(history.getByText('Out of date')).toBeVisible();
  await app.screenshot('history-out-of-date');
});

test('runs of different sizes get no verdict on their speed', async () => {
  const history = app.contents('History');
  const n = app.page.getByLabel('Variable n', { exact: true });
  await n.fill('65536');
  await n.press('Enter');
  await expect(history).toContainText('4 runs');
  await history.getByRole('button', { name: 'Compare with the baseline' }).click();
  await expect(history).toContainText(/Different sizes.*size of y 64 → 65,536/);
  await expect(history).not.toContainText(/faster|slower|Out of date/);
  await app.screenshot('history-different-sizes');
});

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect as usual, test } from '@playwright/test';
import { type App, folderWith, launchApp, root } from './support';

const roots = `float root_of(float x) {
  float root = sqrt(x);
  return root;
}

kernel void roots(global float2 *y, int turns) {
  int x = get_global_id(0), row = get_global_id(1);
  float2 sum = (float2)(x, row);
  for (int k = 0; k < (x + row == 0 ? turns : 2); k++)
    sum.y += 1;
  sum.x = root_of(50 - x);
  y[row * 64 + x] = sum;
}
`;
const pad = {
  version: 1,
  sources: ['roots.cl'],
  buffers: { y: { shape: [32, 64] } },
  steps: [{ kernel: 'roots', global: [64, 32], local: [8, 4], args: { turns: 100_000 } }],
};
const folder = folderWith({ 'roots.cl': roots, 'roots.clpad.json': JSON.stringify(pad) });
cpSync(join(root, 'assets/examples/scan'), folder, { recursive: true });
const scan = readFileSync(join(folder, 'scan.cl'), 'utf8');
let app: App;

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'scan.cl')] });
  await app.resize(1280, 720);
  await app.idle();
});
test.afterAll(() => app.close());

const slow = { timeout: 30_000 };
const expect = usual.configure({ timeout: 10_000 });
const line = (code: string) => app.editor.locator('.view-line').filter({ hasText: code });
const variables = () => app.contents('Debug').getByRole('list', { name: 'Variables' });
const item = () => app.page.getByRole('textbox', { name: 'Work-item', exact: true });

async function enter(label: string, text: string) {
  await app.page.getByRole('textbox', { name: label, exact: true }).fill(text);
  await app.page.keyboard.press('Enter');
}

async function askWhoWroteFirstMismatch() {
  const buffers = await app.panel('Buffers');
  await buffers.getByRole('button', { name: 'First mismatch' }).click();
  await buffers.getByRole('button', { name: /^Who wrote/ }).click();
  return app.contents('Writes');
}

test("the scan's off-by-one is found from its first wrong cell", async () => {
  const { page } = app;
  await app.run();
  const writes = await askWhoWroteFirstMismatch();
  await expect(writes).toContainText(/out\[1\].*2 writes/, slow);
  await writes.getByRole('row', { name: /scan_blocks/ }).click();
  await expect(item()).toHaveValue('1');
  await expect(line('out[i] = sums[me]')).toContainText('out[1] = 2');
  await line('if (me > gap)').click({ position: { x: 60, y: 8 } });
  await expect(variables()).toContainText(/me = 1.*gap = 1.*left = 0/);
  await expect(line('if (me > gap)')).toContainText('false');
  await expect(line('left = sums[me - gap]').locator('.debug-never-ran').first()).toBeVisible();
  await app.screenshot('debug-writes');

  await page.keyboard.press('Alt+I');
  await expect(line('left = sums[me - gap]')).toContainText('left = 2');
  await line('for (int gap').locator('.debug-turn.is-button').last().click();
  await expect(line('for (int gap')).toContainText(/turn.1.of.0–3.*gap.=.2/);
  await page.keyboard.press('F10');
  const local = await app.panel('Local Memory');
  await expect(local).toContainText('14 cells changed');
  await app.screenshot('debug-local');
  await local.getByRole('radio', { name: 'Picture' }).check();
  await app.screenshot('debug-local-picture');

  await enter('Work-item', '64');
  await expect(app.contents('Debug')).toContainText('goes from 0 to 63');
  await enter('Work-item', '1');
  await app.panel('Watches');
  await enter('Expression to watch', '16: sums[me - gap]');
  const watches = app.contents('Watches');
  await expect(watches).toContainText('reads out of bounds 15 times', slow);
  await app.idle();
  await app.screenshot('debug-watch');
  expect(await app.accessibilityViolations()).toEqual([]);
});

test('the values follow an edit, and lead on to the wrong block sum', async () => {
  const mended = `// One line more.\n${scan.replace('if (me > gap)', 'if (me >= gap)')}`;
  await app.setText(mended);
  await expect(app.contents('Watches')).toContainText('line 17', slow);
  await app.idle();
  const writes = await askWhoWroteFirstMismatch();
  await expect(writes).toContainText('out[16]');
  await writes.getByRole('row', { name: /add_starts/ }).click();
  await expect(line('int start =')).toContainText('start = 120');

  const buffers = await app.panel('Buffers');
  await buffers.getByRole('radio', { name: 'totals' }).check();
  await buffers.getByRole('button', { name: 'Debug the work-item of [0]' }).click();
  await expect(item()).toHaveValue('15');
  await expect(line('out[i] = sums[me]')).toContainText('out[15] = 136');
  await expect(line('totals[get_group_id(0)]')).toContainText('totals[0] = 120');
  await app.setTheme('dark');
  await app.screenshot('debug-block-sum');
  await app.setText(mended.replace('sums[me] - in[i]', 'sums[me]'));
  await expect(app.status).toContainText('result matches', slow);
  await app.command('file.save');
});

test('a NaN leads to its line, and stepping, windows and whole-launch watches work there', async () => {
  const { page } = app;
  await app.open(join(folder, 'roots.cl'));
  await expect(app.contents('Debug')).toHaveCount(0);
  await app.run();
  await (await app.panel('Buffers')).getByRole('button', { name: 'Find the origin of the NaN' }).click();
  const panel = app.contents('Debug');
  await expect(panel).toContainText('Work-item (51, 0) of roots made the first NaN here', slow);
  await expect(line('float root =')).toContainText('root = nan');
  await expect(variables()).toContainText('x = -1');
  await page.keyboard.press('Shift+F11');
  await expect(variables()).toContainText('sum = (nan, 2)');
  await page.keyboard.press('ControlOrMeta+F10');
  await expect(variables()).toContainText('sum = (51, 2)');
  await line('sum.x = root_of').hover({ position: { x: 26, y: 8 } });
  await expect(page.locator('.monaco-hover').first()).toContainText(/sum.=.\(51,.2\).*sum.=.\(nan,.2\)/s);
  await app.screenshot('debug-nan');

  await enter('First work-item where', '10: sum.y > 70000');
  await expect(line('for (int k')).toContainText('turn 70,001 of 0–99,999', slow);
  await expect(panel).toContainText(/Only turns [\d,]+ to [\d,]+ of this loop's 100,000 are kept/);
  await enter('turn of the loop on line 9', '99999');
  await expect(line('sum.y += 1')).toContainText('sum.y = 100000');

  await line('y[row * 64 + x]').dblclick({ position: { x: 42, y: 8 } });
  await page.keyboard.press('Alt+W');
  const watches = app.contents('Watches');
  await watches.getByRole('radio', { name: 'Whole launch' }).click(slow);
  await watches.getByRole('img', { name: /^Picture of/ }).click({ force: true });
  await watches.getByRole('button', { name: /^Item \(3[12], 1[56]\)/ }).click();
  await expect(item()).toHaveValue(/3[12], 1[56]/);
  await expect(line('for (int k')).toContainText('turn 1 of 0–1');
  await app.idle();
  await app.screenshot('debug-map');
  await panel.getByRole('button', { name: 'End debugging' }).click();
  await expect(app.editor.locator('.debug-value')).toHaveCount(0);
  await expect(app.contents('PTX')).toBeVisible();
  await app.screenshot('debug-ended');
});

test('a kernel that strays is debugged up to the access, from its notice or from Check', async () => {
  await app.setText(roots.replace('y[row * 64 + x]', 'y[x == 9 && row == 2 ? 1 << 28 : row * 64 + x]'));
  await app.idle();
  await app.command('run.debug');
  await app.contents('Debug').getByRole('button', { name: 'Go to that access' }).click(slow);
  await expect(item()).toHaveValue('9, 2');
  await app.screenshot('debug-stray');
  await expect(app.editor.locator('.is-stray').first()).toContainText('writes');
  await enter('Work-item', '0, 1');
  await app.idle();
  await app.command('run.check');
  await app.contents('Check').getByRole('button', { name: 'Debug this work-item' }).first().click(slow);
  await expect(item()).toHaveValue('9, 2');
  await app.screenshot('debug-finding');
  await app.command('file.save');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { codeLine, figure, focusedText, goToLine, gutter, mixedSource, setCap } from './nvidia-support';
import { type App, folderWith, launchApp } from './support';

test.describe.configure({ mode: 'serial' });

const folder = folderWith({
  'mixed.cl': mixedSource,
  'long.cl': `#define TEN(x) x x x x x x x x x x
kernel void k(global uint *a) {
  uint v = a[0];
  TEN(TEN(TEN(v = v * 7 ^ v >> 3;)))
  a[0] = v;
}`,
  'image.cl': `kernel void copy(read_only image2d_t from, write_only image2d_t to) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, at));
}
kernel void twice(global float *a) {
  a[get_global_id(0)] *= 2;
}`,
  'h.h': 'static float scale(float x) {\n  return x * 0.1;\n}\n',
  'k.cl':
    '#include "h.h"\nkernel void k(global float *a, local float *t, int n) {\n  t[0] = scale(a[1]);\n  a[0] = n / (int)a[2];\n}\n',
  'k.clpad.json': JSON.stringify({
    version: 1,
    sources: ['k.cl'],
    steps: [{ kernel: 'k', global: [1024], local: [128], args: { t: { count: 8192 } } }],
  }),
});
let app: App;

test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'mixed.cl')], device: 'Portable Computing Language' });
  await app.resize(1280, 720);
});
test.afterAll(() => app.close());

test('without an NVIDIA device the offline target is used, and says so', async () => {
  const resources = app.contents('Resources');
  await expect(figure(resources, 'Local')).toHaveText('2 KiB');
  await expect(resources.getByRole('group', { name: 'Theoretical occupancy' })).toContainText('100%');
  await expect(resources.getByRole('log')).toContainText("Compiling entry function 'matmul' for 'sm_90'");
  await expect(app.contents('PTX')).toContainText("Offline sm_90: not the driver's compiler");
  await goToLine(app, 15);
  await expect(gutter(app, 13)).toHaveText(/^GL\d+$/);
  await expect(gutter(app, 15)).toHaveText('B1');
  await app.screenshot('nvidia-720');
});

test('source lines and instructions reveal each other', async () => {
  const ptx = app.contents('PTX');
  await codeLine(app.editor, 'tb[y][x] = b[').hover({ position: { x: 30, y: 8 } });
  await expect.poll(() => focusedText(ptx)).toMatch(/ld\.global\.f32[^]*st\.shared\.f32/);
  await codeLine(ptx, 'bar.sync').hover({ position: { x: 30, y: 8 } });
  await expect.poll(() => focusedText(app.page.locator('.source-editor'))).toContain('barrier(');
  await expect(app.page.locator('.monaco-hover:visible')).toContainText('Waits until every work-item');

  await goToLine(app, 41);
  await expect(ptx.getByRole('combobox', { name: 'Kernel shown' })).toHaveValue('scratch');
  await expect(ptx.locator('.decoded-float').filter({ hasText: '0.5f' })).toBeVisible();
  await expect(app.contents('Resources').getByRole('list', { name: 'Advice' })).toContainText('mixed.cl:39');
});

test('F12 goes to the instruction that wrote a register', async () => {
  const ptx = app.contents('PTX');
  await codeLine(ptx, 'st.global.f32').getByText(/%f\d+/).click();
  await app.page.keyboard.press('F12');
  const top = async (locator) => Math.round((await locator.boundingBox()).y);
  await expect.poll(async () => (await top(ptx.locator('.cursor'))) - (await top(codeLine(ptx, '0f3F000000')))).toBe(0);
});

test('a cap spills, and the SASS and the diff show where', async () => {
  const resources = app.contents('Resources');
  await app.resize(1920, 1080);
  await resources.getByRole('row', { name: 'pressure' }).click();
  await expect(gutter(app, 29)).toBeVisible();
  await goToLine(app, 29);
  await expect(resources).toContainText(/\d+ fewer registers fit a fourth group: 38% to 50%/);
  await app.command('nvidia.pin');
  await setCap(app, '32');
  await expect(figure(resources, 'Registers')).toHaveText('32');
  await expect(figure(resources, 'Spills')).toHaveText(/KiB/);
  await expect(resources.getByRole('list', { name: 'Advice' })).toContainText('mixed.cl:29');

  const sass = await app.panel('SASS');
  await expect(gutter(app, 29)).toHaveText(/^S\d+$/);
  await expect(sass).toContainText(/peak (2\d|3[012])/);
  await expect(codeLine(sass, '// spill')).toBeVisible();
  await app.screenshot('nvidia-sass');

  const diff = await app.panel('Diff');
  await expect(diff).toContainText('The PTX is the same');
  await expect(diff.getByRole('group', { name: 'Occupancy' })).toContainText('38% → 100%');
  await diff.getByRole('radio', { name: 'SASS' }).check();
  await expect(diff).toContainText(/\d+ added, \d+ removed/);
  await app.screenshot('nvidia-diff');
  await diff.getByRole('radio', { name: 'PTX' }).check();
  await app.setText(mixedSource.replace('+ 1.0f', '+ 2.0f'));
  await goToLine(app, 29);
  await expect(codeLine(diff, '0f40000000')).toBeVisible();
  await goToLine(app, 14);
  await expect(diff.getByRole('combobox', { name: 'Kernel shown' })).toHaveValue('matmul');
  await goToLine(app, 29);
  await app.panel('PTX');
});

test('a sweep builds at each cap, and a click adopts one', async () => {
  const resources = app.contents('Resources');
  await app.command('nvidia.sweep');
  const rows = resources.getByRole('table', { name: 'Register sweep' }).locator('tbody tr');
  await expect(rows.locator('td:first-child')).toHaveText(['start', '32', '40', '48', '64', '80', '128', '255']);
  await rows.filter({ hasText: /^80/ }).click();
  await expect(figure(resources, 'Spills')).toHaveText('none');
  await expect
    .poll(() => JSON.parse(readFileSync(join(folder, 'mixed.clpad.json'), 'utf8')).nvidia)
    .toEqual({ maxRegisters: 80 });
  await app.setTheme('dark');
  await app.screenshot('nvidia-sweep-dark');
  await app.setTheme('light');
});

test('a broken edit leaves the last result, marked as old', async () => {
  await app.setText('kernel void k( {');
  await expect(app.contents('PTX')).toContainText('Out of date');
  await expect(app.page.locator('.source-editor .link-line')).toHaveCount(0);
  await app.panel('Diff');
  await expect(codeLine(await app.panel('PTX'), 'f32')).toBeVisible();
  await expect(app.page.locator('.cost-row')).toHaveCount(0);
  await app.setText(mixedSource);
  await expect(app.contents('PTX')).not.toContainText('Out of date');
  await expect(gutter(app, 40)).toHaveText('B1');
  await app.setText(mixedSource);
  await app.idle();
  await expect(gutter(app, 40)).toHaveText('B1');
  await app.command('file.save');
});

test('counts and advice never land on other lines of a newer text', async () => {
  const marks = app.page.locator('.cost-row, .source-editor .squiggly-info');
  await goToLine(app, 39);
  await expect(app.page.locator('.source-editor .squiggly-info')).not.toHaveCount(0);
  await app.page.keyboard.press('Home');
  await app.page.keyboard.type('oops oops\n');
  await expect(app.status).toContainText('Build failed');
  await app.command('file.openPad');
  await expect(app.page.locator('.editor-tab.is-active')).toContainText('mixed.clpad.json');
  await app.page.locator('.editor-tab-name', { hasText: /^mixed\.cl\b/ }).click();
  await expect(codeLine(app.editor, 'oops')).toBeVisible();
  await expect(marks).toHaveCount(0);
  await app.setText(mixedSource);
  await expect(gutter(app, 40)).toHaveText('B1');
  await expect(app.page.locator('.source-editor .squiggly-info')).not.toHaveCount(0);
});

test('a build that no panel followed is not pinned as the current one', async () => {
  const canPin = () =>
    app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu()?.getMenuItemById('nvidia.pin')?.enabled);
  await app.editor.click();
  await app.command('view.maximisePanel');
  await expect(app.contents('PTX').locator('.assembly-viewer')).toHaveCount(0);
  await app.setText(`${mixedSource}\nkernel void added() {}`);
  await expect.poll(canPin).toBe(false);
  await app.setText(mixedSource);
  await app.command('view.maximisePanel');
  await expect.poll(canPin).toBe(true);
  await app.command('file.save');
});

test('local arguments count, advice reaches into a header, and its fix works', async () => {
  await app.open(join(folder, 'k.cl'));
  const resources = app.contents('Resources');
  await expect(resources).toContainText('32 KiB in arguments');
  await expect(resources.getByRole('group', { name: 'Theoretical occupancy' })).toHaveText(
    '38%Limited by local memory',
  );
  await expect(gutter(app, 3)).toContainText('GLD');
  await expect(gutter(app, 4)).toContainText('÷');
  expect(await app.accessibilityViolations()).toEqual([]);

  await codeLine(app.contents('PTX'), 'mul.rn.f64').dblclick({ position: { x: 30, y: 8 } });
  await expect(app.page.locator('.editor-tab.is-active')).toContainText('h.h');
  await expect(gutter(app, 2)).toHaveText('D3');
  await resources.getByRole('button', { name: 'Write 0.1f' }).click();
  await expect(gutter(app, 2)).toHaveText('1');
  await expect(resources.getByRole('list', { name: 'Advice' })).toHaveCount(0);
  await app.command('file.save');
});

test('another architecture, and its PTX saved without local paths', async () => {
  await app.contents('Resources').getByRole('combobox', { name: 'NVIDIA target' }).selectOption('sm_86');
  await expect(app.contents('Resources')).toContainText('of 48 warps');
  const path = join(folder, 'out/k.ptx');
  await app.answerSaveDialog(path);
  await app.contents('PTX').getByRole('button', { name: 'Save this PTX' }).click();
  await expect(app.page.getByText('Saved k.ptx')).toBeVisible();
  expect(readFileSync(path, 'utf8')).toContain('.target sm_86');
  expect(readFileSync(path, 'utf8')).not.toContain(folder);
});

test('a listing too long for the page is linked and searched all the same', async () => {
  const ptx = app.contents('PTX');
  await app.open(join(folder, 'long.cl'));
  await expect(gutter(app, 4)).toHaveText('3000');
  await goToLine(app, 5);
  await expect.poll(() => focusedText(ptx)).toContain('st.global.u32');
  await codeLine(ptx, 'st.global.u32')
    .getByText(/%rd\d+/)
    .click();
  await app.page.keyboard.press('F12');
  await expect(codeLine(ptx, 'ld.param.u64')).toBeVisible();
});

test('a kernel with unresolved calls has a warning in every panel, and no figures', async () => {
  const warning = 'libclc has no read_imagef, write_imagef for NVIDIA';
  const resources = app.contents('Resources');
  await app.resize(1920, 1080);
  await app.open(join(folder, 'image.cl'));
  await goToLine(app, 3);
  await expect(resources.getByRole('note')).toContainText(warning);
  await expect(resources.getByRole('row', { name: 'copy' })).toHaveText('copy––');
  await expect(figure(resources, 'Registers')).toHaveCount(0);
  await expect(resources.getByRole('group', { name: 'Theoretical occupancy' })).toHaveCount(0);
  await expect(resources.getByRole('log')).not.toContainText("'copy'");
  for (const name of ['SASS', 'PTX']) {
    const listing = await app.panel(name);
    await expect(codeLine(listing, 'read_imagef')).toBeVisible();
    await expect(listing.getByRole('note')).toContainText(warning);
    await expect(listing.getByText(/\d instructions|peak \d/).filter({ visible: true })).toHaveCount(0);
    await expect(gutter(app, 6)).toBeVisible();
    await expect(gutter(app, 3)).toHaveCount(0);
  }
  await expect(await app.panel('Problems')).toContainText(warning);
  await expect(await app.panel('Build log')).toContainText(warning);
  await app.screenshot('nvidia-unresolved');

  await goToLine(app, 6);
  await expect(figure(resources, 'Registers')).toHaveText(/^\d+$/);
  await expect(app.contents('PTX').getByRole('note')).toHaveCount(0);
  await expect(app.contents('PTX')).toContainText(/\d instructions/);
  await app.setText('kernel void twice(global float *a) { a[0] *= 2; }');
  await expect(await app.panel('Problems')).toContainText('No problems');
  await app.command('file.save');
});

test('without the tools, the panel offers to get them', async () => {
  const bare = await launchApp({
    files: [join(folder, 'k.cl')],
    device: 'Portable Computing Language',
    env: { CLPAD_PTXAS: join(folder, 'none') },
  });
  await expect(bare.contents('PTX')).toContainText('conda install -c conda-forge cuda-nvcc-tools');
  await expect(bare.contents('PTX').getByRole('button', { name: "Get NVIDIA's tools" })).toBeVisible();
  await bare.screenshot('nvidia-missing');
  await bare.close();
});

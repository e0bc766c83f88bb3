import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const folder = folderWith({
  'k.cl': `#include "rays.h"
#ifdef FAST
#define SCALE 2
#else
#define SCALE 1
#endif
kernel void trace(global Ray *rays, global float *out) {
  int i = get_global_id(0);
  out[i] = brighten(rays[i].power) * SCALE;

}
`,
  'rays.h': `typedef struct { float3 direction; float power; } Ray;

// Doubles a <b>power</b>, *roughly*.
float brighten(float power) { return 2 * power; }
`,
});

let app: App;
test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'k.cl')] });
  await expect(app.editor).toContainText('brighten');
  await app.idle();
});
test.afterAll(() => app.close());

const word = (text: string) => app.editor.getByText(text, { exact: true });
const suggestions = () => app.page.locator('.suggest-widget.visible');

test('code that #if leaves out is dimmed', async () => {
  await expect(app.editor.locator('.view-line', { has: app.page.locator('.inactive-code') })).toHaveText([/SCALE.2/]);
});

test("hover shows a function's declaration, and its comment as plain text", async () => {
  await word('brighten').hover();
  const hover = app.page.locator('.monaco-hover:visible');
  await expect(hover).toContainText('float brighten(float power)');
  await expect(hover).toContainText('Doubles a <b>power</b>, *roughly*.');
  await app.screenshot('language-hover');
});

test('fields, built-ins and parameters are offered while typing', async () => {
  await app.editor.locator('.view-line').nth(9).click();
  await app.page.keyboard.type('out[i]+=rays[i].');
  await expect(suggestions().getByRole('option')).toHaveText([/direction/, /power/]);
  await app.page.keyboard.press('Tab');
  await app.page.keyboard.type('.x*smooths');
  await expect(suggestions().getByRole('option').first()).toContainText('smoothstep');
  await app.screenshot('language-completion');
  await app.page.keyboard.press('Tab');
  await app.page.keyboard.type('(0.f,');
  await expect(app.page.locator('.parameter-hints-widget .parameter.active')).toHaveText('gentype high');
  await app.screenshot('language-signature');
  await app.page.keyboard.type('1.f,.5f);');
});

test('format tidies the file, which still builds', async () => {
  await app.command('edit.format');
  await expect(app.editor).toContainText(/out\[i\].\+=.rays\[i\]\.direction\.x.\*.smoothstep\(0\.f,.1\.f,.\.5f\);/);
  await app.idle();
  await expect(app.status).toContainText(/built/i);
  await app.command('file.save');
});

test('the outline lists the file, and a definition opens its header', async () => {
  await app.command('edit.goToSymbol');
  await expect(app.page.locator('.quick-input-list').getByRole('option')).toHaveText([/SCALE/, /trace/]);
  await app.page.keyboard.press('Escape');
  await word('brighten').click();
  await app.command('edit.goToDefinition');
  await expect(app.page.locator('.editor-tab.is-active')).toHaveAttribute('data-path', join(folder, 'rays.h'));
  await expect(app.status).toContainText(/Ln 4, Col 7/);
});

test('the pad completes its keys, marks unknown ones, and changes what is dimmed', async () => {
  await app.command('file.openPad');
  await expect(app.editor).toContainText('version');
  await app.setText('// mine\n{ "version": 1, "sources": ["k.cl"], "defines": { "FAST": 1 }, "colour": 1,\n}');
  await expect(app.page.locator('.source-editor .squiggly-warning')).toHaveCount(1);
  await app.page.keyboard.press('ArrowLeft');
  await app.page.keyboard.type('"prel');
  await expect(suggestions().getByRole('option').first()).toContainText('prelude');
  await app.page.keyboard.press('Escape');
  await app.setText('{ "version": 1, "sources": ["k.cl"], "defines": { "FAST": 1 } }');
  await app.command('file.save');
  await app.page.locator('.editor-tab', { hasText: 'k.cl', hasNotText: 'json' }).click();
  await expect(app.editor.locator('.view-line', { has: app.page.locator('.inactive-code') })).toHaveText([/SCALE.1/]);
});

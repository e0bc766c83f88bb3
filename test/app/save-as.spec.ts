import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const source = '#include "a.h"\nkernel void k(global const float *x) { printf("got %g\\n", F * x[1]); }\n';
const pad =
  '{ "version": 1, "sources": ["a.cl"], "buffers": { "x": { "init": { "file": "x.csv" } } }, "steps": [{ "global": [1] }] }';

const folder = folderWith({
  'a.cl': source,
  'a.h': '#define F 2\n',
  'a.clpad.json': pad,
  'x.csv': '1\n3\n',
  'bare.cl': source,
});
const at = (name: string) => join(folder, name);
const textOf = (name: string) => readFileSync(at(name), 'utf8');

let app: App;
const activeTab = () => app.page.locator('.editor-tab.is-active');

async function saveAs(name: string) {
  await app.answerSaveDialog(at(name));
  await app.command('file.saveAs');
  await expect.poll(() => existsSync(at(name))).toBe(true);
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [at('a.cl')] });
  await expect(app.status).toContainText('not run yet');
  await app.answerQuestions('Replace Its Settings');
});
test.afterAll(() => app.close());

test('under a name that is no new program, it writes a copy and leaves the pad alone', async () => {
  for (const name of ['a.bak', 'a.opencl', 'bare.bak']) {
    await saveAs(name);
    await expect(app.page.getByText(`Saved a copy as ${name}`)).toBeVisible();
    expect(textOf(name)).toBe(source);
  }
  await expect(activeTab()).toHaveAttribute('data-path', at('a.cl'));
  expect([textOf('a.clpad.json'), existsSync(at('bare.clpad.json'))]).toEqual([pad, false]);
  await app.command('view.dismissToasts');
});

test("a header with the program's name takes no pad along", async () => {
  await app.open(at('a.h'));
  await saveAs('other.h');
  await expect(activeTab()).toHaveAttribute('data-path', at('other.h'));
  expect([textOf('a.clpad.json'), existsSync(at('other.clpad.json'))]).toEqual([pad, false]);
  await app.command('file.close');
  await expect(activeTab()).toHaveAttribute('data-path', at('a.cl'));
});

test('in another folder, the program finds its header and its data', async () => {
  await saveAs('sub/b.cl');
  await expect(activeTab()).toHaveAttribute('data-path', at('sub/b.cl'));
  await app.run();
  await expect(await app.panel('Output')).toContainText('got 6');
  expect([textOf('sub/b.cl'), textOf('a.clpad.json')]).toEqual([source, pad]);
});

test('so does a source that had no pad', async () => {
  await app.open(at('bare.cl'));
  await saveAs('sub/deep/c.cl');
  await expect(activeTab()).toHaveAttribute('data-path', at('sub/deep/c.cl'));
  await expect(app.status).toContainText('not run yet');
  expect(JSON.parse(textOf('sub/deep/c.clpad.json'))).toMatchObject({ sources: ['c.cl'], includePaths: ['../..'] });
  expect(await app.questions()).toEqual([]);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const kernel = (name: string) => `kernel void ${name}(global int *y) { y[get_global_id(0)] = F; }\n`;
const launch = (name: string) => ({
  vars: { n: 8 },
  buffers: { y: { shape: ['n'] } },
  steps: [{ kernel: name, global: ['n'] }],
});
const pad = (source: string, rest: object) =>
  JSON.stringify({ version: 1, sources: [source], defines: { F: 2 }, ...rest });

const folder = folderWith({
  'a.cl': kernel('k'),
  'a.clpad.json': pad('a.cl', launch('k')),
  'b.cl': kernel('k'),
  'b.clpad.json': pad('b.cl', launch('k')),
  'two.cl': kernel('first') + kernel('second'),
  'two.clpad.json': pad('two.cl', { launches: { first: launch('first'), second: launch('second') } }),
});
const at = (name: string) => join(folder, name);
const saved = (name: string) => JSON.parse(readFileSync(at(`${name}.clpad.json`), 'utf8'));

let app: App;
const activeTab = () => app.page.locator('.editor-tab.is-active');
const n = () => app.page.getByLabel('Variable n', { exact: true });

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [at('b.cl'), at('a.cl')] });
});
test.afterAll(() => app.close());

test('a value typed without Enter goes to its own pad when the menu shows another file', async () => {
  await expect(activeTab()).toContainText('a.cl');
  await n().fill('128');
  await app.command('view.nextFile');
  await expect.poll(() => saved('a').vars.n).toBe(128);
  await expect(n()).toHaveValue('8');
  expect(saved('b').vars.n).toBe(8);
});

test('and when a file is opened from outside', async () => {
  await (await app.panel('Options')).getByLabel('Define F').fill('5');
  await app.electron.evaluate(({ app }, file) => app.emit('open-file', { preventDefault() {} }, file), at('two.cl'));
  await expect(activeTab()).toContainText('two.cl');
  await expect.poll(() => saved('b').defines.F).toBe(5);
  await expect(app.page.getByLabel('Define F')).toHaveValue('2');
  expect(saved('two').defines.F).toBe(2);
});

test('it goes to its own launch when the menu chooses another kernel', async () => {
  await app.panel('Launch');
  await n().fill('16');
  await app.command('run.target.kernel:second');
  await expect.poll(() => saved('two').launches.first.vars.n).toBe(16);
  await expect(n()).toHaveValue('8');
  expect(saved('two').launches.second.vars.n).toBe(8);
});

test('it counts for a Run from the menu', async () => {
  await n().fill('24');
  await app.command('run.run');
  await expect(await app.panel('Buffers')).toContainText('24');
});

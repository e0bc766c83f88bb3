import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp, root } from './support';

let app: App;

const call = (service: string, name: string, input: unknown) =>
  app.page.evaluate(([...args]) => (window as any).clpad.call(...args), [service, name, input]);

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp();
  await app.resize(1280, 720);
});
test.afterAll(() => app.close());

test('the first launch opens a copy of the first example, and the palette runs it', async () => {
  await expect(app.page.locator('.editor-tab')).toHaveAttribute(
    'data-path',
    join(app.dataDir, 'examples/vector-add/vector-add.cl'),
  );
  await app.idle();
  await app.page.keyboard.press('ControlOrMeta+Shift+P');
  await expect(app.page.getByRole('combobox', { name: 'Search commands' })).toBeFocused();
  expect(await app.accessibilityViolations()).toEqual([]);
  await app.page.keyboard.type('run');
  await app.page.keyboard.press('Enter');
  await expect(app.status).toContainText('result matches');
});

test('keys typed straight after the palette opens go into it', async () => {
  await app.editor.click();
  await app.page.keyboard.press('ControlOrMeta+Shift+P');
  await app.page.keyboard.type('limit');
  await expect(app.page.getByPlaceholder('Type a command…')).toHaveValue('limit');
  await app.page.keyboard.press('Escape');
});

test('the palette matches words in any order, and no scattered letters', async () => {
  await app.page.keyboard.press('ControlOrMeta+Shift+P');
  const found = app.page.getByRole('dialog').getByRole('option');
  const search = app.page.getByPlaceholder('Type a command…');
  await search.fill('stop');
  await expect(found).toHaveCount(0);
  await search.fill('dark theme');
  await expect(found).toHaveText(['Theme: Dark']);
  await search.fill('zoom in');
  await app.page.keyboard.press('Enter');
  const zoom = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.webContents.zoomLevel);
  await expect.poll(zoom).toBe(0.5);
  await app.page.keyboard.press('ControlOrMeta+Shift+P');
  await search.fill('actual size');
  await app.page.keyboard.press('Enter');
  await expect.poll(zoom).toBe(0);
});

test('nothing is edited, run or closed out of sight', async () => {
  const welcome = app.page.getByRole('region', { name: 'Welcome' });
  for (const keys of ['ControlOrMeta+Z', 'ControlOrMeta+Enter', 'ControlOrMeta+W']) {
    await app.page.keyboard.press('F1');
    await expect(welcome).toBeFocused();
    await app.page.keyboard.press(keys);
    await expect(welcome).toBeHidden();
  }
  await app.page.keyboard.press('ControlOrMeta+Shift+P');
  await app.page.keyboard.press('ControlOrMeta+W');
  await app.page.keyboard.press('Escape');
  await expect(app.page.locator('.editor-tab')).toHaveCount(1);
});

test('the menu chooses the kernel and the NVIDIA target', async () => {
  await app.open(join(folderWith({ 'two.cl': 'kernel void one() {}\nkernel void two() {}' }), 'two.cl'));
  await app.command('run.target.kernel:two');
  await expect(app.page.getByRole('combobox', { name: 'Kernel', exact: true })).toHaveValue('kernel:two');
  await app.command('nvidia.target.sm_80');
  await expect(app.page.getByRole('combobox', { name: 'NVIDIA target' })).toHaveValue('sm_80');
  await app.command('file.close');
  await app.idle();
  await app.run();
});

test('the menu chooses the device', async () => {
  const picker = app.page.getByRole('combobox', { name: 'Device', exact: true });
  const [first, last] = [await picker.inputValue(), (await picker.locator('option').last().getAttribute('value'))!];
  for (const index of [last, first]) {
    await app.command(`run.device.${index}`);
    await expect(picker).toHaveValue(index);
  }
});

test('no two commands share a shortcut, and those in the manual exist', async () => {
  const shortcuts = await app.electron.evaluate(({ Menu }) => {
    const within = (menu: any): string[] =>
      menu.items.flatMap((item: any) => (item.submenu ? within(item.submenu) : (item.accelerator ?? [])));
    return within(Menu.getApplicationMenu()).map((shortcut) => shortcut.replace(/CmdOrCtrl|CommandOrControl/, 'Ctrl'));
  });
  expect(shortcuts.length).toBeGreaterThan(20);
  expect(shortcuts.filter((shortcut, index) => shortcuts.indexOf(shortcut) !== index)).toEqual([]);
  const manual = readFileSync(join(root, 'docs/window.md'), 'utf8').match(
    /\b(?:(?:Ctrl|Shift|Alt)\+)+(?:\w+|[.,])|\bF\d+/g,
  )!;
  expect(manual.length).toBeGreaterThan(20);
  expect(manual.filter((shortcut) => !shortcuts.includes(shortcut))).toEqual([]);
});

test("the frame's panels pass axe, in both themes", async () => {
  for (const [theme, left, bottom] of [
    ['dark', 'Options', 'Build log'],
    ['light', 'Files', 'Problems'],
    ['dark', 'Launch', 'Output'],
  ] as const) {
    await app.setTheme(theme);
    await expect(await app.panel(left)).not.toBeEmpty();
    await expect(await app.panel(bottom)).not.toBeEmpty();
    expect(await app.accessibilityViolations()).toEqual([]);
  }
});

test('a closed panel comes back from its shortcut, with the focus', async () => {
  const files = await app.panel('Files');
  await app.page.getByRole('button', { name: 'Close Files' }).click();
  await expect(files).toBeHidden();
  await app.page.keyboard.press('ControlOrMeta+4');
  await expect(files).toBeFocused();
});

test('closing a group and bringing it back leaves the sizes as they were', async () => {
  const widths = () =>
    Promise.all(['Launch', 'PTX', 'Resources'].map(async (title) => (await app.contents(title).boundingBox())?.width));
  await app.panel('Launch');
  const before = await widths();
  await app.command('view.resources');
  await expect(app.contents('Resources')).toBeFocused();
  await app.command('view.closePanel');
  await expect(app.contents('Resources')).toBeHidden();
  expect(Math.abs((await app.contents('Launch').boundingBox())!.width - before[0]!)).toBeLessThan(4);
  await app.command('view.resources');
  await expect(app.contents('Resources')).toBeFocused();
  (await widths()).forEach((width, index) => expect(Math.abs(width! - before[index]!)).toBeLessThan(8));
});

test('the arrow keys move a visible focus along the tabs, and Enter shows one', async () => {
  await app.page.getByRole('tab', { name: 'Buffers' }).press('ArrowRight');
  const timeline = app.page.getByRole('tab', { name: 'Timeline' });
  await expect(timeline).toHaveCSS('outline-style', 'solid');
  await app.page.keyboard.press('Enter');
  await expect(app.contents('Timeline')).toBeVisible();
});

test("the editor's context menu pastes", async () => {
  await app.electron.evaluate(({ Menu, clipboard }) => {
    clipboard.writeText('/* pasted */');
    Menu.prototype.popup = function () {
      (globalThis as any).popped = this;
    };
  });
  await app.editor.click({ button: 'right', position: { x: 2, y: 8 } });
  const labels = () => app.electron.evaluate(() => (globalThis as any).popped?.items.map(({ label }: any) => label));
  await expect
    .poll(labels)
    .toEqual([
      'Cut',
      'Copy',
      'Paste',
      '',
      'Watch Selection',
      '',
      'Go to Definition',
      'Go to Symbol…',
      'Quick Fix…',
      'Format File',
    ]);
  await app.electron.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    (globalThis as any).popped.items[2].click(undefined, window, window?.webContents);
  });
  await expect(app.editor).toContainText('/* pasted */');
  await app.command('edit.undo');
  await expect(app.editor).not.toContainText('/* pasted */');
});

test("the editor's pop-ups keep their own look", async () => {
  await app.command('edit.find');
  const find = app.page.locator('.source-editor .find-widget');
  await find.getByRole('textbox', { name: 'Find', exact: true }).fill('');
  await expect(find.getByRole('textbox', { name: 'Find', exact: true })).not.toHaveCSS('text-align', 'center');
  await expect(find.getByRole('button', { name: /^Next Match/ })).toHaveCSS('border-top-width', '0px');
  await app.page.keyboard.press('Escape');

  await app.setText('kernel void k(global float *a) {\n  a[get_globl_id(0)] = 1;\n}');
  await expect(app.status).toContainText('Build failed');
  await app.command('edit.nextProblem');
  await app.command('edit.quickFix');
  const fix = app.page.locator('.action-widget .action .title');
  await expect(fix).toHaveText('Change to get_global_id');
  expect(await fix.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await app.page.keyboard.press('Escape');
  await app.command('edit.undo');
  await app.idle();
});

test('the gallery gives a fresh copy of an example that was changed', async () => {
  const changed = join(app.dataDir, 'examples/vector-add/vector-add.cl');
  writeFileSync(changed, '// mine');
  await app.command('help.welcome');
  const example = app.page.getByRole('button', { name: /^Vector add/ });
  await expect(example).toBeVisible();
  expect(await app.accessibilityViolations()).toEqual([]);
  await example.click();
  await expect(app.page.locator('.editor-tab.is-active')).toHaveAttribute('data-path', /vector-add-2/);
  expect(readFileSync(changed, 'utf8')).toBe('// mine');
});

test('the page reaches only files that the user chose', async () => {
  const folder = folderWith({ 'other.cl': 'kernel void k() {}' });
  const [file, path] = [join(folder, 'other.cl'), join(folder, 'written.bin')];
  const open = await app.page.locator('.editor-tab.is-active').getAttribute('data-path');
  const refused = [
    await call('app', 'readDocument', { file }),
    await call('app', 'saveDocument', { file, text: '', replace: true }),
    await call('app', 'saveText', { path, text: '' }),
    await call('app', 'keepWorkspace', { tabs: [file], drafts: [] }),
    await call('workbench', 'build', { file }),
    await call('workbench', 'saveProgram', { job: { file: open }, format: 'binary', path }),
  ];
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 'invalid-input'));
  expect([readFileSync(file, 'utf8'), existsSync(path)]).toEqual(['kernel void k() {}', false]);
  await expect(call('app', 'readDocument', { file: 7 })).rejects.toThrow();
  await expect(call('workbench', 'dispose', undefined)).rejects.toThrow('Refused');
});

test('the page has no Node, no inline scripts, no network and no navigation', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests)));
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const seen = await app.page.evaluate(async (url) => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    const fetched = await fetch(url, { mode: 'no-cors' }).then(
      () => true,
      () => false,
    );
    const opened = window.open(url) !== null;
    location.href = url;
    await new Promise((resume) => setTimeout(resume, 300));
    return {
      node: 'require' in window || 'process' in window,
      ran: 'ran' in window,
      fetched,
      opened,
      protocol: location.protocol,
    };
  }, url);
  server.close();
  expect({ ...seen, requests }).toEqual({
    node: false,
    ran: false,
    fetched: false,
    opened: false,
    protocol: 'app:',
    requests: 0,
  });
});

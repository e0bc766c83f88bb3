import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { folderWith, launchApp, root } from './support';

const tour = readFileSync(join(root, 'docs/tour.md'), 'utf8');
const block = (language: string) => tour.split(`\`\`\`${language}\n`)[1]!.split('```')[0]!;

// Bench, Tune and History have measure.spec.ts.
test('the tour works in the window as it is written', async () => {
  const [source, folder] = [block('c'), folderWith()];
  const app = await launchApp();
  const { page, status } = app;
  const press = (name: string) => page.getByRole('button', { name, exact: true }).first().click();
  const activeTab = page.locator('.editor-tab.is-active');
  await expect(activeTab).toContainText('vector-add.cl');

  await app.command('file.new');
  await expect(activeTab).toContainText('Untitled');
  await app.setText(source);
  await app.answerSaveDialog(join(folder, 'product.cl'));
  await app.command('file.save');
  await expect(activeTab).toContainText('product.cl');
  await expect(app.contents('Launch')).toContainText('guessed values');
  await app.run();
  await expect(status).toContainText('ran in');

  await press('Edit pad');
  await expect(activeTab).toContainText('product.clpad.json');
  await app.setText(block('jsonc'));
  await app.command('file.save');
  await expect(status).toContainText(/FLOP\/s.*result matches/);
  await expect(app.contents('Launch')).toContainText('= 104, 104');

  await page.locator('.editor-tab[data-path$="product.cl"]').click();
  await app.setText(source.replace('row >= n', 'row > n'));
  await expect(status).toContainText('written past the end of c');
  await press('Check');
  await expect(app.contents('Check')).toContainText(/product.cl:7:\d+\s*work-item \(\d+, 100\) writes/);
  await expect(status).not.toContainText('ran in');
  expect(await app.accessibilityViolations()).toEqual([]);
  await app.command('edit.undo');
  await expect(status).toContainText('result matches');

  await press('Debug');
  await page.getByRole('textbox', { name: 'Work-item', exact: true }).fill('3, 2');
  await page.keyboard.press('Enter');
  await expect(app.editor).toContainText('c[203] = 600');
  await press('End debugging');

  const diff = await app.panel('Diff');
  await app.command('nvidia.pin');
  await app.setText(source.replace('  for (', '#pragma unroll 8\n  for ('));
  await expect(diff).toContainText(/\d+ added, \d+ removed/);

  await app.answerSaveDialog(join(folder, 'product-c'));
  await app.command('file.export.c');
  await expect(page.getByText('Saved main.c')).toBeVisible();
  expect(existsSync(join(folder, 'product-c/main.c'))).toBe(true);

  await app.command('view.previousFile');
  await expect(diff).toContainText('The pinned build has no kernel "add"');
  await app.close();
});

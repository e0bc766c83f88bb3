import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { folderWith, launchApp, root } from './support';

const pad = {
  version: 1,
  sources: ['transpose.cl'],
  vars: { n: 512 },
  buffers: {
    in: { shape: ['n', 'n'], init: { range: [0, 1] } },
    out: { shape: ['n', 'n'], expect: { expr: 'x * n + y' } },
  },
  steps: [{ global: ['n', 'n'], local: [32, 32] }],
};
const version = (name: string) => readFileSync(join(root, `test/fixtures/profile/walk/transpose-${name}.cl`), 'utf8');

test('a transpose is mended by following the advice', async () => {
  const folder = folderWith({ 'transpose.cl': version('naive'), 'transpose.clpad.json': JSON.stringify(pad) });
  const app = await launchApp({ files: [join(folder, 'transpose.cl')] });
  const { page, editor, status } = app;
  const panel = app.contents('Profile');
  const press = (name: string | RegExp) => panel.getByRole('button', { name }).click();
  await app.resize(1280, 720);
  await app.setTheme('light');
  await app.idle();

  await page.getByRole('toolbar', { name: 'Main' }).getByRole('button', { name: 'Profile' }).click();
  await expect(panel).toContainText('out is written 2,048 bytes apart: 32 sectors a warp, where 4 would do');
  await expect(editor.locator('.profile-words').first()).toContainText(/out:\s8×/);
  await expect(page.locator('.heat-strip.heat-4.is-wasteful')).toHaveCount(1);
  await expect(panel.locator('.warp-target')).toHaveCount(32);
  await expect(status).toContainText('result matches');
  await app.screenshot('profile-naive');

  // The cursor chooses the access that is drawn.
  await editor
    .locator('.view-line')
    .filter({ hasText: 'out[' })
    .click({ position: { x: 2, y: 5 } });
  for (let key = 0; key < 20; key++) await page.keyboard.press('ArrowRight');
  await expect(panel.locator('.warp-target')).toHaveCount(4);

  await press('Pin as the baseline');
  await panel.getByRole('checkbox', { name: 'Profile as I type' }).check();
  await app.idle();
  await app.setText(version('tiled'));
  await expect(panel).toContainText('tile is read 128 bytes apart');
  await expect(panel.getByRole('group', { name: 'Totals' })).toContainText('sectors 65,536 −78%');
  await expect(panel.getByRole('button', { name: /^Accept/ })).toHaveCount(0);
  await app.setTheme('dark');
  await app.screenshot('profile-tiled');

  await press('Try: Pad each row of tile by 1');
  await expect(panel.getByRole('status')).toContainText('passes 270,336 → 16,384. The output is unchanged.');
  await expect(editor).not.toContainText('+ 1]');
  expect(await app.accessibilityViolations()).toEqual([]);
  await app.screenshot('profile-tried');
  await press(/^Accept/);
  await expect(editor).toContainText(/tile\[32]\[32\s\+\s1]/);
  await expect(panel).toContainText('No line wastes enough to be worth changing.');
  await expect(editor.locator('.profile-words')).toHaveCount(0);

  await app.command('run.clearProfile');
  await expect(page.locator('.heat-strip')).toHaveCount(0);
  await app.close();
});

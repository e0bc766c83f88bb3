import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const source = (barrier: string, last: string) => `kernel void reverse(global const float *in, global float *out) {
  local float tile[64];
  int me = get_local_id(0), i = get_global_id(0);
  tile[me] = in[i];
  ${barrier}
  out[${last}] = tile[63 - me];
}
`;
const pad = {
  version: 1,
  sources: ['k.cl'],
  buffers: { in: { shape: [131072], init: { range: [0, 1] } }, out: { shape: [131072] } },
  steps: [{ kernel: 'reverse', global: [131072], local: [64] }],
};
const folder = folderWith({ 'k.cl': source('', 'i + 1'), 'k.clpad.json': JSON.stringify(pad) });
let app: App;

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'k.cl')] });
  await app.resize(1280, 720);
  await app.idle();
});
test.afterAll(() => app.close());

test('Check shows both sides of a race, and each leads to its line', async () => {
  const panel = await app.panel('Check');
  await expect(panel).toContainText('Not checked yet');
  await app.screenshot('check-empty');
  await app.page.getByRole('toolbar', { name: 'Main' }).getByRole('button', { name: 'Check', exact: true }).click();
  await expect(panel).toContainText('2 findings', { timeout: 30_000 });
  await expect(panel).toContainText('Partial check: 2 of 2,048 work-groups');
  await expect(panel.getByRole('table')).toContainText('store global');
  const race = panel.getByRole('listitem').first();
  await expect(race.getByRole('button')).toHaveText([/k\.cl:4:12.*writes/, /k\.cl:6:16.*reads/]);
  await race.getByRole('button').last().click();
  await expect(app.status).toContainText(/6\D+16/);
  await expect(app.page.locator('.squiggly-error').first()).toBeVisible();
  await app.screenshot('check-findings');
  expect(await app.accessibilityViolations()).toEqual([]);
  await app.setTheme('dark');
  await app.screenshot('check-findings-dark');
  await expect(await app.panel('Problems')).toContainText('out[131072], past the end');
});

test('findings go stale with an edit, and a full check clears them', async () => {
  const panel = await app.panel('Check');
  await app.setText(source('barrier(CLK_LOCAL_MEM_FENCE);', 'i'));
  await expect(panel).toContainText('Out of date');
  await app.command('run.checkFull');
  await expect(panel).toContainText('Full check: 2,048 work-groups', { timeout: 40_000 });
  await expect(panel).toContainText('No findings');
  await expect(app.page.getByRole('region', { name: 'Launch', exact: true })).toContainText('reverse');
  await app.screenshot('check-clean');
});

test('the mended pad is exported to a chosen folder', async () => {
  await app.answerSaveDialog(join(folder, 'host'));
  await app.command('file.export.c');
  await expect(app.page.getByText('Saved main.c')).toBeVisible({ timeout: 30_000 });
  expect(existsSync(join(folder, 'host/kernels/k.cl'))).toBe(true);
});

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

const barrier = 'barrier(CLK_LOCAL_MEM_FENCE);';

test('Check shows both sides of a race, and each leads to its line', async () => {
  const panel = await app.panel('Check');
  await expect(panel).toContainText('Not checked yet');
  await app.screenshot('check-empty');
  await app.page.getByRole('toolbar', { name: 'Main' }).getByRole('button', { name: 'Check', exact: true }).click();
  await expect(panel).toContainText(/\d findings.*2,048 work-groups/, { timeout: 30_000 });
  const race = panel.getByRole('listitem').filter({ hasText: 'Data race' });
  await expect(race.getByRole('button', { name: /k\.cl:4:.*writes/ })).toBeVisible();
  await race.getByRole('button', { name: /k\.cl:6:.*reads/ }).click();
  await expect(app.status).toContainText(/Ln 6\D/);
  await expect(app.page.locator('.squiggly-error').first()).toBeVisible();
  await expect(app.status).not.toContainText('ran in');
  await app.screenshot('check-findings');
  expect(await app.accessibilityViolations()).toEqual([]);
  await app.setTheme('dark');
  await app.screenshot('check-findings-dark');
  await expect(await app.panel('Problems')).toContainText('out[131072]');
  await expect(await app.panel('Timeline')).toContainText('A check has no times');
});

test('an edit shows what is undefined, with nothing run', async () => {
  await app.setText(source(`if (in[i] < 0) return; ${barrier}`, 'i'));
  await expect(await app.panel('Check')).toContainText('Out of date');
  await expect(await app.panel('Problems')).toContainText(/This return depends on the work-item.*k\.cl:5/);
  await expect(app.page.locator('.squiggly-warning').first()).toBeVisible();
  await app.screenshot('portability-warning');
});

test("a guard's finding leads to its line in one click", async () => {
  await app.setText(source(barrier, 'i + 1'));
  await app.run();
  await app.screenshot('guard-finding');
  await app.contents('Problems').getByRole('button', { name: 'Find the line with Check' }).click();
  await expect(app.status).toContainText(/Ln 6\D/, { timeout: 30_000 });
  await expect(app.contents('Check')).toContainText('1 finding');
});

test('Live keeps checking, beside the times of the ordinary run', async () => {
  const panel = await app.panel('Check');
  await app.idle();
  await panel.getByRole('checkbox', { name: 'Check as I type' }).check();
  await expect(app.status).toContainText('Edits rerun and check');
  await app.setText(source(barrier, 'i'));
  await expect(app.status).toContainText(/ran in.*checked: no findings/, { timeout: 30_000 });
  await expect(panel).toContainText('No findings');
  await expect(app.page.locator('.squiggly-error')).toHaveCount(0);
  await expect(app.page.getByRole('region', { name: 'Launch', exact: true })).toContainText('reverse');
  await app.setTheme('light');
  await app.screenshot('check-clean');
  await app.command('run.continue');
  await app.idle();
  await expect(app.status).not.toContainText('Cannot run');
});

test('the mended pad is exported to a chosen folder', async () => {
  await app.answerSaveDialog(join(folder, 'host'));
  await app.command('file.export.c');
  await expect(app.page.getByText('Saved main.c')).toBeVisible({ timeout: 30_000 });
  expect(existsSync(join(folder, 'host/kernels/k.cl'))).toBe(true);
});

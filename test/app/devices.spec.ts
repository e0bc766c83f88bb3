import { expect, type Locator, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

test.describe('with PoCL and Oclgrind', () => {
  let app: App;
  let panel: Locator;
  const row = (label: string) => panel.getByRole('row').filter({ has: app.page.getByTitle(label, { exact: true }) });

  test.beforeAll(async () => {
    app = await launchApp({ device: 'Portable Computing Language' });
    await app.resize(1280, 720);
    panel = await app.panel('Devices');
  });
  test.afterAll(() => app.close());

  test('shows decoded properties in groups, and searches them', async () => {
    await expect(row('CL_DEVICE_TYPE')).toContainText('CPU');
    await expect(row('CL_DEVICE_GLOBAL_MEM_SIZE')).toContainText(/[GM]iB \([\d,]+ bytes\)/);
    await app.screenshot('devices');

    const search = panel.getByRole('searchbox');
    await search.fill('single_fp');
    await expect(panel.getByRole('rowheader')).toHaveText(['Arithmetic', 'Single precision']);
    await expect(row('CL_DEVICE_SINGLE_FP_CONFIG')).toContainText('round to nearest');
    await search.fill('zzz');
    await expect(panel).toContainText('No property matches');
    await search.fill('');
  });

  test('copies a device as JSON', async () => {
    await panel.getByRole('button', { name: 'Copy as JSON' }).click();
    await expect.poll(() => app.clipboard()).toContain('CL_DEVICE_NAME');
    expect(JSON.parse(await app.clipboard())).toMatchObject({ type: 'CPU', info: { CL_DEVICE_ADDRESS_BITS: 64 } });
  });

  test('puts two devices side by side and marks what differs', async () => {
    await panel.getByRole('combobox', { name: 'Compare with' }).selectOption({ label: 'Oclgrind Simulator' });
    await expect(row('CL_PLATFORM_NAME').locator('mark')).toHaveText(['Portable Computing Language', 'Oclgrind']);
    await expect(row('CL_DEVICE_ADDRESS_BITS').getByRole('cell')).toHaveText(['64 bits', '64 bits']);
    await expect(row('CL_DEVICE_ADDRESS_BITS').locator('mark')).toHaveCount(0);
    await panel.getByRole('checkbox', { name: 'Only differences' }).check();
    await expect(row('CL_DEVICE_ADDRESS_BITS')).toHaveCount(0);
    await app.setTheme('dark');
    await app.screenshot('devices-compared');
    expect(await app.accessibilityViolations()).toEqual([]);
  });

  test('switches to the device that it shows', async () => {
    await panel.getByRole('button', { name: /Oclgrind Simulator/ }).click();
    await panel.getByRole('button', { name: 'Use this device' }).click();
    await expect(app.page.getByRole('combobox', { name: 'Device', exact: true })).toHaveAttribute('title', /Oclgrind/);
  });
});

test('with no driver, says how to get one', async () => {
  const app = await launchApp({ env: { OCL_ICD_VENDORS: folderWith(), PATH: folderWith() }, device: '' });
  await expect(await app.panel('Devices')).toContainText('pocl-opencl-icd');
  await app.screenshot('devices-no-driver');
  await app.close();
});

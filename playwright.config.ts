import { defineConfig } from '@playwright/test';
import { usualDrivers } from './test/drivers';

Object.assign(process.env, usualDrivers());

// Each file shares one app, so files run one at a time and their tests in order.
export default defineConfig({
  testDir: 'test/app',
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
});

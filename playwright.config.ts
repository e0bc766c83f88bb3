import { defineConfig } from '@playwright/test';

// Each file shares one app, so files run one at a time and their tests in order.
export default defineConfig({
  testDir: 'test/app',
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
});

// What the profile's cases share.
import type { Page } from 'playwright-core';
import { idle } from './window';

export const transposePad = (n: number, local: number[], rows = 'n') => ({
  version: 1,
  sources: ['transpose.cl'],
  vars: { n },
  buffers: { in: { shape: ['n', 'n'], init: { random: [0, 1] } }, out: { shape: ['n', 'n'] } },
  steps: [{ global: ['n', rows], local }],
});

export const profilePanel = (page: Page) => page.locator('.panel[aria-label=Profile]');

/** Waits for a profile of the present text. */
export async function profiled(page: Page): Promise<void> {
  await idle(page);
  await profilePanel(page).locator('.stale-frame:not(.is-stale) .profile-body').waitFor({ timeout: 20_000 });
}

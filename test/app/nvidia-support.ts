import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { type App, root } from './support';

export const mixedSource = readFileSync(join(root, 'test/fixtures/nvidia/recorded/mixed.cl'), 'utf8');

export const figure = (panel: Locator, name: string) =>
  panel.getByRole('group', { name, exact: true }).locator('.figure-value');
export const gutter = (app: App, line: number) => app.page.locator(`.cost-row[data-line="${line}"]`);

/** Monaco draws spaces as no-break spaces. */
export const codeLine = (inside: Locator, text: string) =>
  inside
    .locator('.view-line', { hasText: new RegExp(text.replace(/[$()*+.?[\]]/g, '\\$&').replaceAll(' ', '\\s')) })
    .first();

/** The text of the lines that an editor marks as linked to the pointer or the cursor. */
export const focusedText = (inside: Locator) =>
  inside.evaluate((element) => {
    const tops = [...element.querySelectorAll('.link-focus')].map((mark) => mark.parentElement!.style.top);
    const lines = [...element.querySelectorAll<HTMLElement>('.view-line')].filter(({ style }) =>
      tops.includes(style.top),
    );
    return lines.map((line) => line.textContent!.replaceAll('\u00a0', ' ')).join('\n');
  });

export async function goToLine(app: App, line: number) {
  await app.command('edit.goToLine');
  await app.page.locator('.quick-input-widget input').fill(`:${line}`);
  await app.page.keyboard.press('Enter');
}

export async function setCap(app: App, cap: string) {
  const field = app.contents('Resources').getByRole('textbox', { name: 'Register cap' });
  await field.fill(cap);
  await field.press('Enter');
}

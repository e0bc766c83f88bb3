import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { bareBuildAndLaunch } from '../bare-driver';
import { type Bench, medians } from '../bench';
import { newFactor, pyopenclEdit, writeSaxpy } from '../saxpy';
import { idle, openWindow, pressRun, timeToResult } from '../window';

/** What follows a result, such as line links or a new spare worker, should not be charged to the next trial. */
const SETTLE_MS = 1500;

const statusOf = (page: Page) => page.locator('.status-bar').innerText();

/** Selects the start of the line that computes, as far as the end of its factor, and types over it. */
async function retype(page: Page, text: string, replacedLength: number) {
  await page.locator('.source-editor .view-lines').click({ position: { x: 4, y: 4 } });
  for (const key of ['ControlOrMeta+Home', 'ArrowDown', 'ArrowDown', 'Home']) await page.keyboard.press(key);
  for (let count = 0; count < replacedLength; count++) await page.keyboard.press('Shift+ArrowRight');
  const elapsedMs = await timeToResult(page, () => page.keyboard.insertText(text));
  if (!/\bran\b/i.test(await statusOf(page))) throw new Error(`The edit did not run: ${await statusOf(page)}`);
  await sleep(SETTLE_MS);
  return elapsedMs;
}

export default async function (bench: Bench) {
  await using window = await openWindow(bench, [writeSaxpy(bench)]);
  const { page } = window;
  await timeToResult(page, () => pressRun(page));
  await idle(page);

  const edit = () => {
    const text = `y[i] = ${newFactor()}`;
    return retype(page, text, text.length);
  };
  const script = pyopenclEdit(bench);
  const bare = bareBuildAndLaunch(bench);
  const [value, scriptMs, bareMs] = await medians([edit, script ?? (() => NaN), bare ?? (() => NaN)], 9);

  const what = 'End of the typing pause to painted result';
  bench.report({
    what,
    value,
    baseline: script && { name: 'edit_pyopencl.py', value: scriptMs },
    target: { timesFaster: bench.device.type === 'GPU' ? 12 : 4 },
  });
  if (bare) {
    const baseline = { name: "the driver's own build and launch", value: bareMs };
    bench.report({ what, value, baseline, target: { atMostMore: 30 } });
  }
}

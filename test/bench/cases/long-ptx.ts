import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { type Bench, writeFile } from '../bench';
import { longestFrameMs } from '../frames';
import { idle, openWindow, replaceText } from '../window';

/**
 * Only NVIDIA's compilers get the long form, in which each line of `mix` becomes tens of thousands of scattered
 * instructions. They are in a hundred functions, because the compilers' time grows faster than a function does.
 */
const macros = `#if IS_LONG && (defined(__NVPTX__) || defined(__NV_CL_C_VERSION))
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define HUNDRED(F) ${Array.from({ length: 10 }, (_, tens) => `TEN(F, 1${tens})`).join(' ')}
#define MIXES ${'v = mix(v); '.repeat(100)}
#else
#define HUNDRED(F) F(1)
#define MIXES v = mix(v);
#endif
`;

const source = (last: number, isLong = true) => `#define IS_LONG ${Number(isLong)}
#include "macros.h"
static inline __attribute__((always_inline)) uint2 mix(uint2 v) {
  v.x += v.y ^ 0x9e37; v.y ^= v.x >> 3;
  v.x *= v.y | 1; v.y += v.x >> 7;
  v.x ^= v.y << ${last};
  return v;
}
#define DEFINE(n) __attribute__((noinline)) uint2 part##n(uint2 v) { v.x += n; MIXES return v; }
#define CALL(n) v = part##n(v);
HUNDRED(DEFINE)
kernel void k(global uint2 *data) {
  uint2 v = data[0];
  HUNDRED(CALL)
  data[0] = v;
}
`;

const patiently = { timeout: 90_000 };

/** The longest frame, and the longest wait for Electron's main thread, through which every key and wheel turn passes. */
async function stallsDuring(page: Page, act: () => Promise<unknown>) {
  const main = await page.context().browser()!.newBrowserCDPSession();
  let mainMs = 0;
  let isOver = false;
  const frameMs = longestFrameMs(page, act).finally(() => (isOver = true));
  while (!isOver) {
    const startMs = performance.now();
    await main.send('Browser.getVersion');
    mainMs = Math.max(mainMs, performance.now() - startMs);
    await sleep(10);
  }
  return { mainMs, frameMs: await frameMs };
}

/** Zoom changes the pixel ratio and the page's size. The menu's own command is out of a debugger's reach. */
async function zoom(page: Page) {
  const devTools = await page.context().newCDPSession(page);
  const size = await page.evaluate(() => [innerWidth, innerHeight]);
  for (const deviceScaleFactor of [1.1, 1.25, 1.1, 1, 0.9, 1]) {
    const [width, height] = size.map((pixels) => Math.round(pixels / deviceScaleFactor));
    await devTools.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor, mobile: false });
    await sleep(300);
  }
}

export default async function (bench: Bench) {
  // Level 0 keeps ptxas to seconds.
  writeFile(bench, 'long.clpad.json', JSON.stringify({ version: 1, sources: ['long.cl'], nvidia: { optLevel: 0 } }));
  writeFile(bench, 'macros.h', macros);
  await using window = await openWindow(bench, [writeFile(bench, 'long.cl', source(3, false))]);
  const { page } = window;
  const panel = (title: string) => page.locator(`.panel[aria-label=${title}]`);
  const linked = () => page.locator('[aria-busy=false] > .cost-row').first().waitFor(patiently);
  await panel('PTX')
    .getByText(/instructions|needs a few tools/)
    .waitFor(patiently);
  if (await panel('PTX').getByText('needs a few tools').isVisible()) return;
  await linked();
  const shortZoom = { name: 'with a short listing', value: await longestFrameMs(page, () => zoom(page)) };
  await replaceText(page, source(3));
  await panel('PTX')
    .getByText(/\d,\d+ instructions/)
    .waitFor(patiently);
  await linked();
  const size = (await panel('PTX').locator('summary').innerText()).trim();

  async function measure(what: string, act: () => Promise<unknown>, { withMain = false } = {}) {
    const { frameMs, mainMs } = await stallsDuring(page, act);
    bench.report({ what: `Longest frame, ${what}`, value: frameMs, target: { atMost: 50 } });
    if (withMain) bench.report({ what: "Longest wait for Electron's main thread meanwhile", value: mainMs });
  }
  async function scroll(title: string) {
    await panel(title).locator('.monaco-editor').first().hover();
    await measure(`scrolling the ${title} panel`, async () => {
      for (let turn = 0; turn < 60; turn++) await page.mouse.wheel(0, 400);
    });
  }
  async function typeComment(where: string) {
    await page.locator('.source-editor .view-line', { hasText: '0x9e37' }).click();
    await page.keyboard.press('End');
    // The pauses start builds, and the last one gives the same code again.
    const type = async () => {
      for (const word of [' // typed', ' during', ' builds']) {
        await page.keyboard.type(word, { delay: 60 });
        await sleep(400);
      }
    };
    await measure(`typing during a build, ${where}`, type, { withMain: true });
    const finish = () =>
      idle(page)
        .then(linked)
        .then(() => sleep(500));
    await measure('from then until its result is shown and linked', finish, { withMain: true });
  }

  await scroll('PTX');
  const zoomMs = await longestFrameMs(page, () => zoom(page));
  bench.report({ what: 'Longest frame, zooming', value: zoomMs, baseline: shortZoom, target: { atMost: 50 } });
  await typeComment(`beside ${size} of PTX`);

  await page.locator('.dv-tab', { hasText: 'Diff' }).click();
  await panel('Diff').getByRole('button', { name: 'Pin this build' }).click();
  await replaceText(page, source(5));
  await panel('Diff')
    .getByText(/\d added/)
    .waitFor(patiently);
  await linked();
  await sleep(500);
  await scroll('Diff');
  await typeComment('with the Diff open');
}

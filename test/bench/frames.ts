import type { Page } from 'playwright-core';

/** The longest time between two of the page's frames while `act` runs. */
export async function longestFrameMs(page: Page, act: () => Promise<unknown>): Promise<number> {
  const frames = await page.evaluateHandle(() => {
    const state = { longestMs: 0, lastMs: performance.now(), isOver: false };
    requestAnimationFrame(function onFrame() {
      state.longestMs = Math.max(state.longestMs, performance.now() - state.lastMs);
      state.lastMs = performance.now();
      if (!state.isOver) requestAnimationFrame(onFrame);
    });
    return state;
  });
  await act();
  return frames.evaluate((state) => Object.assign(state, { isOver: true }).longestMs);
}

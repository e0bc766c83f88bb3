import type { Page } from 'playwright-core';
import { type Bench, median, medians } from '../bench';
import { ELEMENTS, newFactor, writeSaxpy } from '../saxpy';
import { idle, openWindow, press, pressRun, replaceText, settle } from '../window';

const source = () => `__kernel void saxpy(__global const float *x, __global float *y) {
  int i = get_global_id(0);
  float sum = y[i];
  for (int k = 0; k < (i == 0 ? 1000 : 8); k++)
    sum += ${newFactor()} * x[(i + k) % ${ELEMENTS}];
  y[i] = sum;
}
`;

/** From the last click or key that `act` makes to the frame in which an element has this text. */
async function timeUntil(page: Page, selector: string, text: string, act: () => Promise<unknown>): Promise<number> {
  const watch = await page.evaluateHandle(
    ([selector, text]) => {
      let startMs = 0;
      for (const type of ['click', 'keydown']) addEventListener(type, ({ timeStamp }) => (startMs = timeStamp), true);
      const elapsedMs = new Promise<number>((resolve) => {
        const look = () => {
          const isShown = document.querySelector(selector)?.textContent.replace(/\s/g, ' ').includes(text);
          if (startMs > 0 && isShown) setTimeout(() => resolve(performance.now() - startMs));
          else requestAnimationFrame(look);
        };
        look();
      });
      return { elapsedMs };
    },
    [selector, text],
  );
  await act();
  const elapsedMs = await watch.evaluate(({ elapsedMs }) => elapsedMs);
  await idle(page);
  return elapsedMs;
}

export default async function (bench: Bench) {
  await using window = await openWindow(bench, [writeSaxpy(bench, source())]);
  const { page } = window;
  const editor = '.source-editor .view-lines';
  async function enter(name: string, text: string) {
    await page.getByRole('textbox', { name, exact: true }).fill(text);
    await page.keyboard.press('Enter');
  }
  const newText = async (then?: () => Promise<void>) => {
    await page.keyboard.press('ControlOrMeta+Shift+F5');
    await replaceText(page, source());
    await then?.();
    await settle();
  };

  // With Live off, the whole build is in each time.
  await page.getByRole('switch', { name: 'Live' }).click();
  const debug = () => timeUntil(page, editor, 'y[0] =', () => press(page, 'Debug'));
  async function debugBuiltText() {
    await newText(() => page.keyboard.press('ControlOrMeta+B'));
    await idle(page);
    return debug();
  }
  const [plain, unbuilt, first] = await medians(
    [
      () =>
        newText().then(() =>
          timeUntil(page, '.status-bar[data-state=idle]:not(:has(.is-stale))', 'ran in', () => pressRun(page)),
        ),
      () => newText().then(debug),
      debugBuiltText,
    ],
    3,
  );
  const against = { baseline: { name: 'a plain build and run', value: plain }, target: { atMostTimes: 2 } };
  bench.report({
    what: 'Debug, 2^20 items: first values of a text that was built as it was typed',
    value: first,
    ...against,
  });
  bench.report({ what: 'Debug: the same with the plain build still to do', value: unbuilt, ...against });

  await settle();
  const times = async (count: number, time: (round: number) => Promise<number>) => {
    const all: number[] = [];
    for (let round = 1; round <= count; round++) all.push(await time(round));
    return median(all);
  };
  const turn = await times(7, (round) => {
    const wanted = (round % 2) * 500 + 300 * (round % 3 === 0 ? 1 : 0) + round;
    return timeUntil(page, editor, `turn ${wanted} of`, () => enter('turn of the loop on line 4', String(wanted)));
  });
  bench.report({ what: 'Debug: a turn outside the window', value: turn, target: { atMost: 50 } });
  await enter('turn of the loop on line 4', '0');
  const item = await times(7, (round) =>
    timeUntil(page, editor, `y[${round * 100_003}] =`, () => enter('Work-item', String(round * 100_003))),
  );
  bench.report({ what: 'Debug: another work-item', value: item, target: { atMost: 50 } });

  await page.locator('.dv-tab').getByText('Watches', { exact: true }).click();
  await timeUntil(page, '.watches', 'reached', () => enter('Expression to watch', '6: sum'));
  const choose = (name: string) => page.locator('.watches').getByRole('radio', { name, exact: true }).click();
  await choose('Whole launch');
  await choose('Image');
  const map = await times(5, async () => {
    await choose('Group');
    await settle();
    return timeUntil(page, '.watches .image-viewer:has(canvas[width])', '', () => choose('Whole launch'));
  });
  bench.report({
    what: 'Debug: a heat map of the whole launch, once its watch is built',
    value: map,
    target: { atMost: 100 },
  });
}

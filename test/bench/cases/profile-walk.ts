// Takes a naive transpose and a naive sum towards the device's bandwidth, in the window, by doing what the advice says.
import type { Page } from 'playwright-core';
import looped from '../../fixtures/profile/walk/sum-looped.cl';
import naiveSum from '../../fixtures/profile/walk/sum-naive.cl';
import packed from '../../fixtures/profile/walk/sum-packed.cl';
import naive from '../../fixtures/profile/walk/transpose-naive.cl';
import rows from '../../fixtures/profile/walk/transpose-rows.cl';
import tiled from '../../fixtures/profile/walk/transpose-tiled.cl';
import { type Bench, writeFile } from '../bench';
import { profiled, profilePanel, transposePad } from '../transposes';
import { idle, openWindow, press, replaceText } from '../window';

/** What the panel must say, and what the user then does. With no text, they try the remedy and accept it. */
interface Stage {
  advice: string;
  done: string;
  text?: string;
  pad?: object;
}

const sumPad = (n: number, groups: number) => ({
  version: 1,
  sources: ['sum.cl'],
  buffers: { in: { shape: [n], init: { random: [0, 1] } }, out: { shape: [groups] } },
  steps: [{ global: [256 * groups], local: [256], args: { n } }],
});

async function follow(page: Page, { advice, text, pad }: Stage): Promise<void> {
  const panel = profilePanel(page);
  await press(page, 'Profile');
  await profiled(page);
  await panel.getByText(advice).first().waitFor({ timeout: 20_000 });
  if (text === undefined) {
    await panel.getByRole('button', { name: /^Try/ }).click();
    await panel.getByRole('button', { name: /^Accept/ }).click();
    return profiled(page);
  }
  await replaceText(page, text);
  if (!pad) return;
  await page.getByRole('button', { name: 'Edit pad' }).click();
  await page.locator('.editor-tab.is-active[data-path$=".json"]').waitFor();
  await replaceText(page, JSON.stringify(pad));
  await page.locator('.editor-tab[data-path$=".cl"]').click();
}

/** As Bench's roofline gives it, in percent. */
async function shortOfPeak(page: Page): Promise<number> {
  await idle(page);
  await press(page, 'Bench');
  const roofline = page.locator('.stale-frame:not(.is-stale) [aria-label=Roofline]').getByText('of the peak');
  await page.locator('.status-bar:not([data-state=idle])').waitFor();
  await idle(page);
  return 100 - Number(/([\d.]+)% of the peak/.exec(await roofline.innerText({ timeout: 60_000 }))?.[1]);
}

export default async function (bench: Bench) {
  const isGpu = bench.device.type === 'GPU';
  const [side, count] = isGpu ? [8192, 2 ** 27] : [2048, 2 ** 21];
  const walks: [name: string, text: string, pad: object, stages: Stage[]][] = [
    [
      'transpose',
      naive,
      transposePad(side, [32, 32]),
      [
        { advice: 'Go through a tile', done: 'with a tile', text: tiled },
        { advice: 'Pad each row', done: 'with its rows padded' },
        {
          advice: 'move several elements',
          done: 'with groups of 32 x 4',
          text: rows,
          pad: transposePad(side, [32, 4], 'n / 8'),
        },
      ],
    ],
    [
      'sum',
      naiveSum,
      sumPad(count, count / 256),
      [
        { advice: 'sit side by side', done: 'with its active items side by side', text: packed },
        {
          advice: 'first add up many values',
          done: 'with a loop before the tree',
          text: looped,
          pad: sumPad(count, 4096),
        },
      ],
    ],
  ];
  for (const [name, text, pad, stages] of walks.filter(([each]) => each.includes(process.env.CLPAD_WALK ?? ''))) {
    writeFile(bench, `${name}.clpad.json`, JSON.stringify(pad));
    await using window = await openWindow(bench, [writeFile(bench, `${name}.cl`, text)]);
    const { page } = window;
    // A new text and its pad are two edits, and the first must not run without the second.
    await page.getByRole('switch', { name: 'Live' }).click();
    const report = async (done: string, isLast = false) =>
      bench.report({
        what: `Short of the device's bandwidth: the ${name}, ${done}`,
        value: await shortOfPeak(page),
        unit: '%',
        target: isLast && isGpu ? { atMost: 15 } : undefined,
      });
    await report('naive');
    for (const stage of stages) {
      await follow(page, stage);
      await report(stage.done, stage === stages.at(-1));
    }
  }
}

import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { createLocalService } from '../../../native-bridge/local-service';
import naive from '../../fixtures/profile/walk/transpose-naive.cl';
import { type Bench, hasProgram, medianMs, root, writeFile } from '../bench';
import { profiled, profilePanel, transposePad } from '../transposes';
import { idle, openWindow, press, pressRun, replaceText, settle, timeRun } from '../window';

let edits = Date.now() % 1e6;
/** The number makes code that no cache has seen, and shows in the panel once it has been profiled. */
const newText = () => naive.replace('out[x * n + y] =', `out[x * n + y] = ${++edits} +`);

/** From the end of the typing pause to the frame that shows the new text's profile. */
async function timeEdit(page: Page): Promise<number> {
  const text = newText();
  const watch = await profilePanel(page).evaluateHandle((panel, number) => {
    const elapsedMs = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!panel.textContent.includes(`= ${number} +`)) return;
        observer.disconnect();
        const { startTime } = performance.getEntriesByName('job-start').at(-1)!;
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startTime)));
      });
      observer.observe(panel, { subtree: true, childList: true, characterData: true });
    });
    return { elapsedMs };
  }, edits);
  await replaceText(page, text);
  return watch.evaluate(({ elapsedMs }) => elapsedMs).finally(settle);
}

/** Only ncu's own time, without the runs that confirm its output. */
async function ncuMs(bench: Bench, file: string): Promise<number> {
  const service = createLocalService({ distDir: join(root, 'dist'), dataDir: bench.folder });
  const counters = await service.counters({
    job: { file, device: String(bench.device.index), explicit: true },
    sourceOnly: true,
  });
  await service.dispose();
  if (counters.status !== 'ok') throw new Error(counters.message);
  return counters.toolNs / 1e6;
}

export default async function (bench: Bench) {
  const isGpu = bench.device.type === 'GPU';
  const file = writeFile(bench, 'transpose.cl', naive);
  writeFile(bench, 'transpose.clpad.json', JSON.stringify(transposePad(4096, [32, 8])));
  await using window = await openWindow(bench, [file]);
  const { page } = window;
  await pressRun(page);
  await idle(page);
  const plainMs = isGpu ? NaN : await medianMs(() => timeRun(page, newText()), 3);

  await press(page, 'Profile');
  await profiled(page);
  await profilePanel(page).getByRole('checkbox', { name: 'Profile as I type' }).check();
  await profiled(page);
  const value = await medianMs(() => timeEdit(page), isGpu ? 5 : 3);
  const what = 'End of the typing pause to the painted profile, 4096 x 4096 transpose';
  if (!isGpu)
    return bench.report({
      what,
      value,
      baseline: { name: 'a plain build and run', value: plainMs },
      target: { atMostTimes: 3 },
    });
  bench.report({ what, value, target: { atMost: 200 } });
  if (hasProgram('ncu'))
    bench.report({
      what,
      value,
      baseline: { name: "ncu's source counters", value: await ncuMs(bench, file) },
      target: { timesFaster: 10 },
    });
}

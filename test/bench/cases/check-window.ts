import type { Page } from 'playwright-core';
import { type Bench, medianMs } from '../bench';
import { writeGemm } from '../gemm';
import { newStencil, writeStencil } from '../stencil';
import { idle, openWindow, replaceText, settle } from '../window';
import gemm from '../baselines/gemm.cl';

/** From pressing Check on a new text to its painted answer. Live is off, so both builds are in that time. */
async function timeCheck(page: Page, text: string): Promise<number> {
  await replaceText(page, text);
  await settle();
  const button = page.getByRole('toolbar', { name: 'Main' }).getByRole('button', { name: 'Check', exact: true });
  const elapsedMs = await button.evaluate(async (element: HTMLElement) => {
    const startMs = performance.now();
    element.click();
    const panel = () => document.querySelector('[role=region][aria-label=Check]')?.textContent ?? '';
    do await new Promise(requestAnimationFrame);
    while (
      (!panel().includes('Full check') || /Out of date|Checking/.test(panel())) &&
      performance.now() - startMs < 60_000
    );
    return performance.now() - startMs;
  });
  await idle(page);
  return elapsedMs;
}

export default async function (bench: Bench) {
  const isGpu = bench.device.type === 'GPU';
  const newGemm = () => gemm.replace(/= 0(\.0f)?;/, `= ${Math.random()}f;`);
  const cases = [
    ['a new stencil of 2^20 items', writeStencil(bench), newStencil, 300],
    [`a new tiled GEMM, n = ${isGpu ? 1024 : 256}`, writeGemm(bench, isGpu ? 1024 : 256), newGemm, 2000],
  ] as const;
  for (const [name, file, textOf, atMost] of cases) {
    await using window = await openWindow(bench, [file]);
    await window.page.getByRole('switch', { name: 'Live' }).click();
    const value = await medianMs(() => timeCheck(window.page, textOf()), 3);
    bench.report({ what: `Check in the window, ${name}`, value, target: isGpu ? { atMost } : undefined });
  }
}

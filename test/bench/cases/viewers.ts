import { type Bench, exec, writeFile } from '../bench';
import { longestFrameMs } from '../frames';
import { idle, openWindow, pressRun, settle } from '../window';

const pad = {
  version: 1,
  sources: ['large.cl'],
  buffers: { a: { shape: [16384, 16384], init: { random: [0, 1] } } },
  steps: [{ kernel: 'touch', global: [1] }],
};

export default async function (bench: Bench) {
  writeFile(bench, 'large.clpad.json', JSON.stringify(pad));
  await using window = await openWindow(bench, [
    writeFile(bench, 'large.cl', 'kernel void touch(global float *a) { a[0] = 1; }'),
  ]);
  const { page } = window;
  await pressRun(page);
  await idle(page);
  // PTX and Resources get their first text after the run, in one long frame that is not a viewer's.
  // From the table, the image below still reads the whole buffer while the wheel turns.
  await page.getByRole('radio', { name: 'Table', exact: true }).check();
  await page.locator('.lucide-loader-circle').first().waitFor({ state: 'detached' });
  await settle();
  for (const [viewer, direction] of [
    ['Image', -1],
    ['Plot', -1],
    ['Table', 1],
  ] as const) {
    await page.getByRole('radio', { name: viewer, exact: true }).check();
    await page.locator('.viewer :is(canvas, table)').hover({ force: true });
    const value = await longestFrameMs(page, async () => {
      for (let turn = 0; turn < 60; turn++) await page.mouse.wheel(0, direction * 60);
    });
    bench.report({
      what: `Longest frame while the wheel turns over 1 GiB: ${viewer.toLowerCase()}`,
      value,
      target: { atMost: 50 },
    });
  }
  if (process.platform === 'win32') return;
  const system = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await system.send('SystemInfo.getProcessInfo');
  const pagePid = processInfo.find(({ type }) => type === 'renderer')!.id;
  const residentKibibytes = Number(await exec('ps', ['-o', 'rss=', '-p', String(pagePid)]));
  bench.report({
    what: 'The page’s memory after that',
    value: residentKibibytes * 1024,
    unit: 'bytes',
    target: { atMost: 500 * 2 ** 20 },
  });
}

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../../../core/contract/job';
import { diffTexts } from '../../../core/history/compare';
import { historyLimits } from '../../../core/history/entry';
import { Bundler } from '../../../native-bridge/project/bundle/bundler';
import { LocalContents } from '../../../native-bridge/project/contents';
import { History } from '../../../native-bridge/project/history';
import { type Bench, medianMs, writeFile } from '../bench';
import { growth, newFunction, reportGrowth, succeeded, times, withWorkbench } from '../growth';
import { idle, openWindow } from '../window';

const bundler = new Bundler(new LocalContents());
const bundled = (job: Job) => ({ bundle: bundler.now(job).bundle });

const usualFunctions = 100;
const usualRuns = historyLimits.entries / growth;

/** Two runs of a long source that differ in every tenth function, in a store filled with runs of other programs. */
async function fillStore(bench: Bench, scale: number) {
  const dataDir = join(bench.folder, `data${scale}`);
  const folder = join(dataDir, 'history');
  const functions = times(usualFunctions * scale, (index) => newFunction(`f${index}`));
  const edited = () =>
    functions.map((text, index) => (index % 10 ? text : newFunction(`f${index}`))).join('') +
    'kernel void k(global float *y) { y[get_global_id(0)] = f0(1, 2); }\n';
  const job = { file: writeFile(bench, `k${scale}.cl`, edited()), device: String(bench.device.index) };
  const report = succeeded(await withWorkbench(bench, (workbench) => workbench.run(job)));
  const history = new History(folder, 0);
  const record = () => history.keep(bundled({ ...job, unsaved: { [job.file]: edited() } }), report);
  await record();

  const entry = JSON.parse(
    readFileSync(
      join(
        folder,
        readdirSync(folder).find((name) => name.endsWith('.json'))!,
      ),
      'utf8',
    ),
  );
  for (let run = 1; run < usualRuns * scale; run++) {
    const other = { ...entry, id: `other${run}`, ranAt: run, padFile: `/other${run % 10}.clpad.json` };
    writeFileSync(join(folder, `${other.id}.json`), JSON.stringify(other));
  }
  return { job, report, edited, dataDir, folder };
}

async function timeStore({ job, report, edited, folder }: Awaited<ReturnType<typeof fillStore>>) {
  const open = () => new History(folder, 0);
  const firstListMs = await medianMs(() => open().list(job.file), 15);
  const history = open();
  const recordMs = await medianMs(
    () => history.keep(bundled({ ...job, unsaved: { [job.file]: edited() } }), report),
    15,
  );
  const [newer, older] = await history.list(job.file);
  const [before, after] = await Promise.all([older, newer].map(({ id }) => history.read(job.file, id)));
  return {
    'record a run': recordMs,
    'list, the first time': firstListMs,
    'read a run': await medianMs(() => history.read(job.file, older.id), 15),
    'compare two sources': await medianMs(() => diffTexts(before, after), 15),
  };
}

/** From the click to the frame that shows its effect. */
async function timeWindow(bench: Bench, file: string, dataDir: string) {
  await using window = await openWindow(bench, [file], { dataDir });
  const { page } = window;
  const timeClick = async (button: string, effect: string) => {
    await idle(page);
    const startMs = performance.now();
    await page.getByText(button, { exact: true }).click();
    await page.waitForFunction((selector) => document.querySelector(selector), effect);
    return performance.now() - startMs;
  };
  await timeClick('History', '.history-columns [role=row]');
  await timeClick('Compare with the run before', '.history-comparison');
  return {
    'show how two sources differ, in the window': await timeClick('Source', '.history-line'),
    'restore a run, in the window': await timeClick('Restore', '.toast'),
  };
}

export default async function (bench: Bench) {
  await reportGrowth(bench, {
    describe: (scale) =>
      `History of ${(usualRuns * scale).toLocaleString('en')} runs, source of ${(10 * usualFunctions * scale).toLocaleString('en')} lines`,
    async time(scale) {
      const store = await fillStore(bench, scale);
      return { ...(await timeStore(store)), ...(await timeWindow(bench, store.job.file, store.dataDir)) };
    },
    repeat: (scale) => timeWindow(bench, join(bench.folder, `k${scale}.cl`), join(bench.folder, `data${scale}`)),
  });
}

import type { Job } from '../core/contract/job';
import { fastestPoint } from '../core/nvidia/sweep';
import { type Answer, openWorkbench } from './command';
import { buildText } from './print/build';
import { registerSweepText } from './print/nvidia';
import { startProgress } from './print/progress';
import { launchText } from './print/run';
import { paragraphs } from './print/text';
import { reportJson } from './report-json';

/** `clpad bench --registers`. */
export async function sweepRegisters(job: Job, arch: string | undefined, coldCache?: boolean): Promise<Answer> {
  using progress = await startProgress();
  let done = 0;
  const workbench = openWorkbench((event) => {
    if (event.kind === 'registerPoint') progress.show(++done / event.total, `${done} of ${event.total} caps`);
  });
  const report = await workbench.sweepRegisters({ job, arch, coldCache });
  const { sweep, form } = report;
  const registers = sweep && {
    ...sweep,
    points: sweep.points.map(({ timing, ...point }) => ({ ...point, ...timing })),
    fastestCap: fastestPoint(sweep.points)?.cap,
  };
  return {
    outcome: report,
    json: { ...reportJson(report), registers },
    text: () => paragraphs(buildText(report), form && launchText(form), sweep && registerSweepText(sweep)),
  };
}

import type { CheckReport } from '../../core/check/result';
import { buildNow, defineTask, isCurrent, runTask, showPanel, useSession, workbench } from '../api';

/** Its result outlasts later builds and runs, so that findings can be mended one by one. */
export const checking = defineTask<CheckReport>('Checking');

/** The emulator's unoptimised build is not the one that the other panels are about. */
const withoutGoodBuild = (report: CheckReport) => (report.build?.succeeded ? { ...report, build: undefined } : report);

export async function runCheck(full: boolean): Promise<void> {
  showPanel('check');
  // The check takes the place of a build that is still owed to the other panels.
  const session = useSession.getState();
  const status = isCurrent(session, session.lastBuild) ? 'ok' : ((await buildNow())?.status ?? 'cancelled');
  // The emulator's compiler would only put its own words for the same errors in place of the device's.
  if (status === 'cancelled' || status === 'build-failed') return;
  const report = await runTask(checking, {
    call: (job) => workbench.check({ job, full }),
    resultOf: (answer) => (answer.status === 'cancelled' ? undefined : answer),
    reportOf: withoutGoodBuild,
    reportOfBuild: () => undefined,
  });
  if (report && report.status !== 'cancelled' && report.status !== 'build-failed') showPanel('check');
}

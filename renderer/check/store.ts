import { create } from 'zustand';
import type { CheckReport } from '../../core/check/result';
import { buildNow, runActivity, showPanel, useSession, workbench } from '../api';
import { changeCount } from '../session/activity';

interface LastCheck {
  /** It outlasts later builds and runs, so that findings can be mended one by one. */
  report?: CheckReport;
  stale: boolean;
  isRunning: boolean;
}

export const useCheck = create<LastCheck>(() => ({ stale: false, isRunning: false }));

let checkedAt = 0;

/** The emulator's unoptimised build is not the one that the other panels are about. */
const withoutGoodBuild = (report: CheckReport) => (report.build?.succeeded ? { ...report, build: undefined } : report);

export async function runCheck(full: boolean): Promise<void> {
  const startedAt = changeCount();
  useCheck.setState({ isRunning: true });
  showPanel('check');
  // The check takes the place of a build that is still owed to the other panels.
  const { lastBuild, buildStale } = useSession.getState();
  const status = !lastBuild || buildStale ? ((await buildNow())?.status ?? 'cancelled') : 'ok';
  // The emulator's compiler would only put its own words for the same errors in place of the device's.
  const report =
    status === 'cancelled' || status === 'build-failed'
      ? undefined
      : await runActivity('Checking', (job) => workbench.check({ job, full }), { reportOf: withoutGoodBuild });
  useCheck.setState({ isRunning: useSession.getState().busy?.label === 'Checking' });
  if (!report || report.status === 'cancelled') return;
  checkedAt = startedAt;
  useCheck.setState({ report, stale: changeCount() !== checkedAt });
  if (report.status !== 'build-failed') showPanel('check');
}

export function followSession(): void {
  useSession.subscribe(({ file, target }, before) => {
    if (file !== before.file || target !== before.target) useCheck.setState({ report: undefined });
    else if (changeCount() !== checkedAt && !useCheck.getState().stale) useCheck.setState({ stale: true });
  });
}

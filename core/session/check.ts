import type { CheckReport } from '../check/result';
import type { Activities } from './activities';
import { isCurrent } from './state';
import type { Surroundings } from './surroundings';
import { checking } from './task';

export interface CheckRequest {
  /** The emulator runs every group, and not a sample. */
  full?: boolean;
  isLive?: boolean;
  /** Hears of the device's answer, and again once the emulator has added to it. */
  onAnswer?(this: void, report: CheckReport): void;
}

export function createCheck({ getSession, workbench }: Surroundings, { runTask }: Activities) {
  /** The panels keep the chosen device's own build. A check has no times, so a live one leaves those of the run before it. */
  function forOtherPanels(report: CheckReport, isLive = false): CheckReport {
    const session = getSession();
    const { lastBuild, lastRun } = session;
    const { events = [], kernelNs = 0 } = (isLive && isCurrent(session, lastRun) && lastRun?.run) || {};
    const build = isCurrent(session, lastBuild) ? lastBuild?.build : report.build;
    return { ...report, build, run: report.run && { ...report.run, events, kernelNs } };
  }

  return ({ full, isLive, onAnswer }: CheckRequest) =>
    runTask(checking, {
      isLive,
      call: (job) => workbench.check({ job, full }),
      answerIn: (event) => (event.kind === 'checked' ? event.report : undefined),
      resultOf(answer) {
        if (answer.status === 'cancelled') return undefined;
        onAnswer?.(answer);
        return answer;
      },
      // A kernel that cannot be checked would otherwise hide the result of every run.
      reportOf: (answer) =>
        isLive && answer.status === 'incomplete' && !answer.run ? undefined : forOtherPanels(answer, isLive),
      reportOfBuild: () => undefined,
    });
}

import type { Activities } from './activities';
import { isCurrent } from './state';
import type { Surroundings } from './surroundings';
import { profiling } from './task';

export const createProfile =
  ({ getSession, workbench, settings }: Surroundings, { runTask }: Activities) =>
  ({ isLive, full }: { isLive?: boolean; full?: boolean }) =>
    runTask(profiling, {
      isLive,
      call: (job) => workbench.profile({ job, full, warpWidth: settings().warpWidth }),
      resultOf: (answer) => (answer.status === 'cancelled' ? undefined : answer),
      // Its ordinary run is shown as any other. That a kernel cannot be followed is only for its own panel.
      reportOf(answer) {
        const session = getSession();
        const build = isCurrent(session, session.lastBuild) ? session.lastBuild?.build : answer.build;
        return answer.status === 'incomplete' ? undefined : { ...answer, build };
      },
      reportOfBuild: () => undefined,
    });

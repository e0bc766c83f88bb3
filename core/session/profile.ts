import type { Job } from '../contract/job';
import type { Activities } from './activities';
import { isCurrent } from './state';
import type { Surroundings } from './surroundings';
import { profiling } from './task';

/** A run waits for a build that was made ahead of it, so that is done only for profiles as quick as this. */
const quickMs = 400;

export function createProfile({ getSession, workbench, settings }: Surroundings, { runTask }: Activities) {
  const lastMs = { ready: 0, profile: Infinity };
  async function timed<Result>(part: keyof typeof lastMs, work: Promise<Result>): Promise<Result> {
    const startMs = Date.now();
    return work.finally(() => (lastMs[part] = Date.now() - startMs));
  }

  return {
    profile: ({ isLive, full }: { isLive?: boolean; full?: boolean }) =>
      runTask(profiling, {
        isLive,
        call: (job) => timed('profile', workbench.profile({ job, full, warpWidth: settings().warpWidth })),
        resultOf: (answer) => (answer.status === 'cancelled' ? undefined : answer),
        // Its ordinary run is shown as any other. That a kernel cannot be followed is only for its own panel.
        reportOf(answer) {
          const session = getSession();
          const build = isCurrent(session, session.lastBuild) ? session.lastBuild?.build : answer.build;
          return answer.status === 'incomplete' ? undefined : { ...answer, build };
        },
        reportOfBuild: () => undefined,
      }),

    /** Makes a profile's build during the typing pause. */
    async readyProfile(this: void, job: Job): Promise<void> {
      if (lastMs.ready + lastMs.profile <= quickMs) await timed('ready', workbench.readyProfile({ job }));
      else lastMs.ready = 0;
    },
  };
}

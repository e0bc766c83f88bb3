// The compiler need not wait for the typing pause. Only running and showing do.
import type { Job } from '../contract/job';
import type { Report } from '../run/report';
import { isCurrent, isOccupied, presentOf } from './state';
import type { Held } from './subject';
import { jobOf, type Surroundings } from './surroundings';

/** A build cannot be cancelled, so a slower one of half-typed text would hold up the one that counts. */
const slowestBuildNs = 250e6;

export function createEarlyBuilds(surroundings: Surroundings) {
  const { getSession, subscribe, workbench } = surroundings;
  let early: Held<{ report: Promise<Report> }> | undefined;
  let isBuilding = false;
  subscribe((session) => {
    if (isOccupied(session)) early = undefined;
  });

  return {
    /** Builds the text as it is now, and again if it has changed meanwhile, for as long as `isTyping`. `also` follows a good build of the first text, if that is still the present one. */
    async buildWhile(isTyping: () => boolean, also?: (job: Job) => Promise<void>): Promise<void> {
      if (isBuilding) return;
      isBuilding = true;
      try {
        while (isTyping() && !isCurrent(getSession(), early)) {
          const session = getSession();
          const job = jobOf(surroundings);
          if (!job || session.busy || (session.report?.build?.durationNs ?? Infinity) > slowestBuildNs) return;
          const [subject, asked, next] = [presentOf(session), { ...job, explicit: session.armed }, also];
          const report = workbench.build(asked).then(async (built) => {
            if (next && built.status === 'ok' && isTyping() && isCurrent(getSession(), { subject })) await next(asked);
            return built;
          });
          [early, also] = [{ subject, report }, undefined];
          await report;
        }
      } finally {
        isBuilding = false;
      }
    },

    /** The early build of the present text, if one was started. */
    take(): Promise<Report> | undefined {
      const report = isCurrent(getSession(), early) ? early?.report : undefined;
      early = undefined;
      return report;
    },
  };
}

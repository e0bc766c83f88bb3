// The compiler need not wait for the typing pause. Only running and showing do.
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
    /** Builds the text as it is now, and again if it has changed meanwhile, for as long as `isTyping`. */
    async buildWhile(isTyping: () => boolean): Promise<void> {
      if (isBuilding) return;
      isBuilding = true;
      try {
        while (isTyping() && !isCurrent(getSession(), early)) {
          const session = getSession();
          const job = jobOf(surroundings);
          if (!job || session.busy || (session.report?.build?.durationNs ?? Infinity) > slowestBuildNs) return;
          early = { subject: presentOf(session), report: workbench.build({ ...job, explicit: session.armed }) };
          await early.report;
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

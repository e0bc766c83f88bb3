// The compiler need not wait for the typing pause. Only running and showing do.
import type { Job } from '../../core/contract/job';
import type { Report } from '../../core/run/report';
import { workbench } from '../host/bridge';
import { creditBuild, currentJob, currentRevision, isCurrent } from './activity';
import { useSession } from './store';

/** A build cannot be cancelled, so a slower one of half-typed text would hold up the one that counts. */
const slowestBuildNs = 250e6;

let early: { revision: number; report: Promise<Report> } | undefined;
let isBuilding = false;

useSession.subscribe(({ busy }) => {
  if (busy?.exclusive) early = undefined;
});

/** Builds the text as it is now, and again if it has changed meanwhile, for as long as `isTyping`. */
export async function buildEarly(isTyping: () => boolean): Promise<void> {
  if (isBuilding) return;
  isBuilding = true;
  try {
    while (isTyping() && early?.revision !== currentRevision()) {
      const { busy, armed, report } = useSession.getState();
      const job = currentJob();
      if (!job || busy || (report?.build?.durationNs ?? Infinity) > slowestBuildNs) return;
      early = { revision: currentRevision(), report: workbench.build({ ...job, explicit: armed }) };
      await early.report;
    }
  } finally {
    isBuilding = false;
  }
}

/** Waits for any early build of the job's text. Gives its report when that is the job's too: it failed, or Stop came. */
export function takeEarlyBuild(job: Job): Promise<Report | undefined> | undefined {
  const building = early?.revision === currentRevision() ? early.report : undefined;
  early = undefined;
  return building?.then((built) => {
    creditBuild(job, built.build);
    const isWanted = isCurrent(job) && !useSession.getState().wasStopped;
    return isWanted && (built.status === 'ok' || built.status === 'cancelled') ? undefined : built;
  });
}

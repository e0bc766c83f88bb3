// The compiler need not wait for the typing pause. Only running and showing do.
import type { Report } from '../../core/run/report';
import { workbench } from '../host/bridge';
import { currentJob, currentRevision } from './activity';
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

/** Gives `work`'s report, with the early build of the same text as its own. */
export async function afterEarlyBuild(work: () => Promise<Report>, isWanted: () => boolean): Promise<Report> {
  const building = early?.revision === currentRevision() ? early.report : undefined;
  early = undefined;
  if (!building) return work();
  const built = await building;
  if ((built.status !== 'ok' && built.status !== 'cancelled') || !isWanted()) return built;
  const report = await work();
  return built.build && report.build?.key === built.build.key ? { ...report, build: built.build } : report;
}

import { isBuildingOrRunning, type Session } from './state';
import { jobOf, type Surroundings } from './surroundings';

/** Well within the time before a stale result is dimmed, and longer than the gaps in a drag. */
const quietMs = 60;

/** A build or a run names the bundle anyway, so nothing is asked while one is under way or about to start. */
const needsId = (session: Session) =>
  session.file !== undefined &&
  session.bundle.id === undefined &&
  (session.busy ? !isBuildingOrRunning(session) : !session.pending);

/** Finds the present bundle's id when no job will, so that results become current again after an Undo. */
export function keepIdentified(surroundings: Surroundings): void {
  const { getSession, dispatch, subscribe, workbench } = surroundings;
  async function identify(): Promise<void> {
    const session = getSession();
    const job = needsId(session) && jobOf(surroundings);
    if (job) dispatch({ kind: 'identified', asked: session.bundle, answer: await workbench.identify(job) });
  }
  let timer: ReturnType<typeof setTimeout> | undefined;
  subscribe((session, before) => {
    if (!needsId(session) || (needsId(before) && session.bundle === before.bundle)) return;
    clearTimeout(timer);
    timer = setTimeout(() => void identify(), quietMs);
  });
}

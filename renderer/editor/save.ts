import type { Outcome } from '../../core/outcome';
import { host } from '../host/bridge';
import { announceFailure } from '../ui/toasts';
import { documentOf, realPathOf, textOf, updateDocument } from './documents';

const queues = new Map<string, Promise<unknown>>();

/**
 * Reads and saves of one file take turns. Otherwise a read that overlaps a save would take the window's own
 * earlier save for someone else's change.
 */
export function inTurn<T>(path: string, work: () => Promise<T>): Promise<T> {
  const turn = Promise.resolve(queues.get(realPathOf(path))).then(work);
  queues.set(
    realPathOf(path),
    turn.catch(() => undefined),
  );
  return turn;
}

/** Tells the user when it did not. */
export function succeeded(outcome: Outcome): boolean {
  if (outcome.status !== 'ok') announceFailure(outcome);
  return outcome.status === 'ok';
}

/** `isStillWanted` is asked once it is this save's turn. */
export const writeDocument = (path: string, isStillWanted = () => true) =>
  inTurn(path, async (): Promise<Outcome> => {
    const { path: file = path, model, stamp, dirty } = documentOf(path) ?? {};
    if (!model || (!dirty && stamp !== undefined) || !isStillWanted()) return { status: 'ok' };
    const savedVersion = model.getAlternativeVersionId();
    const outcome = await host.saveDocument({ file, text: textOf(model), stamp });
    if (outcome.status === 'ok') updateDocument(path, { stamp: outcome.stamp, savedVersion, isDeleted: false });
    return outcome;
  });

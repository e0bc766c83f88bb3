import type { Outcome } from '../../core/outcome';
import { host } from '../host/bridge';
import { documentOf, textOf, updateDocument } from './documents';

const queues = new Map<string, Promise<unknown>>();

/**
 * Reads and saves of one file take turns. Otherwise a read that overlaps a save would take the window's own
 * earlier save for someone else's change.
 */
export function inTurn<T>(path: string, work: () => Promise<T>): Promise<T> {
  const turn = Promise.resolve(queues.get(path)).then(work);
  queues.set(
    path,
    turn.catch(() => undefined),
  );
  return turn;
}

/** `isStillWanted` is asked once it is this save's turn. */
export const writeDocument = (path: string, isStillWanted = () => true) =>
  inTurn(path, async (): Promise<Outcome> => {
    const { model, stamp, dirty } = documentOf(path) ?? {};
    if (!model || (!dirty && stamp !== undefined) || !isStillWanted()) return { status: 'ok' };
    const savedVersion = model.getAlternativeVersionId();
    const outcome = await host.saveDocument({ file: path, text: textOf(model), stamp });
    if (outcome.status === 'ok') updateDocument(path, { stamp: outcome.stamp, savedVersion });
    return outcome;
  });

import type { Outcome } from '../../core/outcome';
import { host } from '../host/bridge';
import { documentOf, textOf, updateDocument } from './documents';

const saves = new Map<string, Promise<unknown>>();

/** Resolves once no save of this file is under way. */
export const savesSettled = (path: string) => saves.get(path);

async function write(path: string): Promise<Outcome> {
  const { model, stamp, dirty } = documentOf(path) ?? {};
  if (!model || (!dirty && stamp !== undefined)) return { status: 'ok' };
  const savedVersion = model.getAlternativeVersionId();
  const outcome = await host.saveDocument({ file: path, text: textOf(model), stamp });
  if (outcome.status === 'ok') updateDocument(path, { stamp: outcome.stamp, savedVersion });
  return outcome;
}

/** Saves of one file queue up, because each must know the stamp that the last one left. */
export function writeDocument(path: string): Promise<Outcome> {
  const saving = Promise.resolve(saves.get(path)).then(() => write(path));
  saves.set(path, saving.catch(() => undefined));
  return saving;
}

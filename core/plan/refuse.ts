import { type Fix, type Json, type PadPath, Refusal } from '../outcome';
import { formatPadPath } from '../pad/parse';

export const refuseAt = (padPath: PadPath, message: string, ...fixes: Fix[]) =>
  new Refusal(message, { padPath, ...(fixes.length > 0 && { fixes }) });

/** Sets a value in the pad, or removes it when there is none. */
export const padFix = (title: string, path: PadPath, value?: Json): Fix => ({ title, padEdits: [{ path, value }] });

/** Names the setting, in any refusal that does not yet say where it arose. */
export function reading<T>(padPath: PadPath, read: () => T, label = formatPadPath(padPath)): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal) || error.failure.padPath) throw error;
    throw new Refusal(`${label}: ${error.message}`, { ...error.failure, padPath });
  }
}

import type { Contents } from '../../../core/contract/workbench';
import { Refusal } from '../../../core/outcome';

let locate: Contents['locate'] | undefined;

/** Call it once, when the worker's channel opens. */
export function locateContentsWith(ask: Contents['locate']): void {
  locate = ask;
}

/** Asks the supervisor for the bytes with this digest, and gives the file that holds them. */
export async function fileWithDigest(digest: string): Promise<string> {
  if (!locate) throw new Error('This process has no supervisor to ask for files');
  const found = await locate(digest);
  if (found.status !== 'ok') throw Refusal.of(found);
  return found.path;
}

import { formatCount } from '../format';
import { limits } from '../limits';
import { Refusal } from '../outcome';
import { fileName } from '../pad/names';
import type { Preprocessed } from './preprocessed';

/** A compiler would take gigabytes of memory for a unit that is over the limit on tokens. */
export function refuseOverflow({ overflow }: Preprocessed): void {
  if (!overflow) return;
  const limit = `the limit of ${formatCount(limits.sourceTokens)} tokens for a source with its headers`;
  const message = overflow.macro
    ? `Expanding ${overflow.macro} here goes over ${limit}. Check how often its macros repeat one another, or write a loop.`
    : `This code goes over ${limit}. Pass a large table as a buffer, with "init" from a .npy or raw file.`;
  const { file, line } = overflow.position;
  throw new Refusal(`${fileName(file)}, line ${line}: ${message}`, { ...overflow.position, status: 'build-failed' });
}

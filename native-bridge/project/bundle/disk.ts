// The user's files, named by content. What has not changed is not read twice.
import { statSync } from 'node:fs';
import { Refusal } from '../../../core/outcome';
import { Recent } from '../../../core/recent';
import { fileRefusal } from '../../common/files/errors';
import { readBounded, stampOf } from '../../common/files/read';
import { decodeText } from '../../common/files/text';
import { digest } from '../../common/program/digest';

/** Hashing a larger file would take longer than using it, so its identity and times stand for its contents. */
const largestHashedBytes = 4 * 2 ** 20;

/** A file system's clock may be this coarse, so a file that changed this recently can change again unnoticed. */
const coarsestClockMs = 2000;

interface Known {
  digest: string;
  /** Missing while it cannot be trusted. */
  stamp?: string;
}

const texts = new Recent<string, Known & { text: string }>(4096);
const data = new Recent<string, Known>(4096);

function lookAt(path: string) {
  try {
    const stats = statSync(path);
    const stamp = stampOf(path, stats);
    return { stats, stamp, trusted: Date.now() - stats.ctimeMs > coarsestClockMs ? stamp : undefined };
  } catch (error) {
    throw fileRefusal('read', path, error);
  }
}

/** An unchanged file gives the same string, which is what makes later caches cheap. */
export function textOnDisk(path: string, limitBytes: number): { text: string; digest: string } {
  const { stamp, trusted } = lookAt(path);
  const known = texts.get(path);
  if (known?.stamp === stamp) return known;
  const text = decodeText(readBounded(path, limitBytes));
  return texts.set(path, { ...(known?.text === text ? known : { text, digest: digest(text) }), stamp: trusted });
}

export function digestOnDisk(path: string): string {
  const { stats, stamp, trusted } = lookAt(path);
  if (!stats.isFile()) throw new Refusal(`Cannot read ${path}: it is not an ordinary file. Name a file.`);
  if (stats.size > largestHashedBytes) return digest(stamp);
  const known = data.get(path);
  if (known?.stamp === stamp) return known.digest;
  return data.set(path, { digest: digest(readBounded(path, Infinity)), stamp: trusted }).digest;
}

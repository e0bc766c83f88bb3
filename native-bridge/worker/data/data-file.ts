import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { located } from '../../../core/data/context';
import { formatBytes } from '../../../core/format';
import { Refusal } from '../../../core/outcome';
import { fileRefusal } from '../../common/files/errors';
import { stampOf } from '../../common/files/read';
import { fileWithDigest } from './contents';

const maxWholeFileBytes = 256 << 20;

/** An open file. Reads are synchronous: they come from the page cache in chunks, and a thread hop costs more. */
export class DataFile {
  readonly sizeBytes: number;
  readonly stamp: string;

  constructor(
    private readonly descriptor: number,
    path: string,
  ) {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Refusal('it is not an ordinary file. Name a file.');
    this.sizeBytes = stats.size;
    this.stamp = stampOf(path, stats);
  }

  readInto(bytes: Uint8Array, position: number): Uint8Array {
    for (let done = 0; done < bytes.length;) {
      const count = readSync(this.descriptor, bytes, done, bytes.length - done, position + done);
      if (count === 0) throw new Refusal('it became shorter while it was read. Run again once it is written.');
      done += count;
    }
    return bytes;
  }

  readStart(maxBytes: number): Uint8Array {
    return this.readInto(new Uint8Array(Math.min(maxBytes, this.sizeBytes)), 0);
  }

  readAll(): Uint8Array {
    if (this.sizeBytes <= maxWholeFileBytes) return this.readStart(Infinity);
    throw new Refusal(`it is over ${formatBytes(maxWholeFileBytes)}, the limit for its format. Convert it to .npy.`);
  }
}

/** Every failure names the file. With a digest, `path` is only its name. */
export async function withDataFile<T>(
  { path, digest }: { path: string; digest?: string },
  read: (file: DataFile) => Promise<T>,
): Promise<T> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(digest === undefined ? path : await fileWithDigest(digest), 'r');
    return await read(new DataFile(descriptor, path));
  } catch (error) {
    throw fileRefusal('read', path, located(`Cannot read ${path}`, error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

import { constants } from 'node:fs';
import { access, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fileRefusal } from './errors';

/** Replaces a file atomically, keeping its permissions and symbolic links, and makes missing folders. */
export async function saveFile(path: string, contents: string | Uint8Array): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    // A rename would replace a read-only file without complaint.
    await access(path, constants.W_OK).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    const data =
      typeof contents === 'string' ? contents : Buffer.from(contents.buffer, contents.byteOffset, contents.length);
    await writeFileAtomic(path, data);
  } catch (error) {
    throw fileRefusal('write', path, error);
  }
}

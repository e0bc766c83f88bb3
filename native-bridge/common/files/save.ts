import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { access, chmod, mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fileRefusal } from './errors';
import { realPath } from './real-path';

async function makeWritable(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  // A rename would replace a read-only file without complaint.
  await access(path, constants.W_OK).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
}

/** Replaces a file atomically, keeping its permissions and symbolic links, and makes missing folders. */
export async function saveFile(path: string, contents: string | Uint8Array): Promise<void> {
  try {
    await makeWritable(path);
    const data =
      typeof contents === 'string' ? contents : Buffer.from(contents.buffer, contents.byteOffset, contents.length);
    await writeFileAtomic(path, data);
  } catch (error) {
    throw fileRefusal('write', path, error);
  }
}

/** Like `saveFile`, for contents too large to hold. `write` fills an empty file, which then takes the path's place. */
export async function saveThrough(path: string, write: (temporary: string) => Promise<void>): Promise<void> {
  const destination = realPath(path);
  const temporary = join(dirname(destination), `.clpad-${randomUUID()}.part`);
  try {
    await makeWritable(path);
    const old = await stat(destination).catch(() => undefined);
    await writeFile(temporary, '', { flag: 'wx' });
    if (old) await chmod(temporary, old.mode);
    await write(temporary);
    await rename(temporary, destination);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw fileRefusal('write', path, error);
  }
}

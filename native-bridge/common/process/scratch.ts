import { mkdtempSync, promises, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileRefusal } from '../files/errors';

const folders = new Set<string>();

/** A private temporary folder, which goes with this process at the latest. */
export function makeScratchFolder(): string {
  try {
    const folder = mkdtempSync(join(tmpdir(), `clpad-${process.pid}-`));
    if (!process.listeners('exit').includes(removeAll)) process.on('exit', removeAll);
    folders.add(folder);
    return folder;
  } catch (error) {
    throw fileRefusal('write', tmpdir(), error);
  }
}

export function removeScratchFolder(folder: string): void {
  folders.delete(folder);
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // Windows holds a folder while a dying process is still in it. The next sweep takes it.
  }
}

/** One that goes at the end of its `using` block. */
export function scratchFolder(): Disposable & { path: string } {
  const path = makeScratchFolder();
  return { path, [Symbol.dispose]: () => removeScratchFolder(path) };
}

function removeAll(): void {
  for (const folder of folders) removeScratchFolder(folder);
}

function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Removes the folders of processes that were killed. */
export async function sweepScratchFolders(): Promise<void> {
  for (const name of await promises.readdir(tmpdir()).catch(() => [])) {
    const pid = Number(/^clpad-(\d+)-\w{6}$/.exec(name)?.[1]);
    if (pid && isGone(pid)) await promises.rm(join(tmpdir(), name), { recursive: true, force: true }).catch(() => {});
  }
}

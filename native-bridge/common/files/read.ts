import { readFileSync, type Stats, statSync } from 'node:fs';
import { formatBytes } from '../../../core/format';
import { Refusal } from '../../../core/outcome';
import { fileRefusal } from './errors';

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function checkSize(path: string, sizeBytes: number, limitBytes: number): void {
  if (sizeBytes <= limitBytes) return;
  throw new Refusal(
    `${path} is ${formatBytes(sizeBytes)}, over the limit of ${formatBytes(limitBytes)} for such a file.`,
  );
}

/** Reads a whole, ordinary file. A pipe or a device might never end. */
export function readBounded(path: string, limitBytes: number): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) throw new Refusal(`${path} is not an ordinary file. Name a file.`);
    checkSize(path, stats.size, limitBytes);
    return readFileSync(path);
  } catch (error) {
    throw fileRefusal('read', path, error);
  }
}

/** Equal for one file for as long as nothing writes to it. */
export const stampOf = (path: string, stats?: Stats) =>
  JSON.stringify([path, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs]);

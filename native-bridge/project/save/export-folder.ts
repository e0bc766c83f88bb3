import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod/mini';
import { Refusal } from '../../../core/outcome';
import { fileRefusal } from '../../common/files/errors';
import { saveFile } from '../../common/files/save';

/** What earlier exports wrote here, which is all that an export may replace. */
const recordName = '.clpad-export.json';
const recordSchema = z.record(z.string(), z.string());

async function checksum(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

function readRecord(folder: string): Map<string, string> {
  try {
    return new Map(Object.entries(z.parse(recordSchema, JSON.parse(readFileSync(join(folder, recordName), 'utf8')))));
  } catch {
    return new Map();
  }
}

async function isUsers(path: string, recorded: string | undefined): Promise<boolean> {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats !== undefined && !(recorded && stats.isFile() && (await checksum(path)) === recorded);
  } catch (error) {
    throw fileRefusal('write', path, error);
  }
}

/** Writes every file, or none if that would replace one that the user made or has changed. */
export async function fillFolder(folder: string, files: Map<string, (path: string) => Promise<void>>): Promise<void> {
  const record = readRecord(folder);
  const inTheWay: string[] = [];
  for (const name of files.keys()) if (await isUsers(join(folder, name), record.get(name))) inTheWay.push(name);
  if (inTheWay.length > 0) {
    throw new Refusal(
      `Exporting to ${folder} would replace your own work: ${inTheWay.join(', ')}. Choose another folder, or remove ${inTheWay.length > 1 ? 'them' : 'it'}.`,
    );
  }
  let isChanged = false;
  try {
    for (const [name, write] of files) {
      await write(join(folder, name));
      record.set(name, await checksum(join(folder, name)));
      isChanged = true;
    }
  } finally {
    if (isChanged) await saveFile(join(folder, recordName), `${JSON.stringify(Object.fromEntries(record), null, 2)}\n`);
  }
}

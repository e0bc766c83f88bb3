import { readFile } from 'node:fs/promises';
import * as z from 'zod/mini';

/** Nothing for a file of ours that is missing, damaged, or from a newer release. */
export async function readKept<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
  unpack: (bytes: Buffer) => Buffer | Promise<Buffer> = (bytes) => bytes,
): Promise<z.infer<Schema> | undefined> {
  try {
    return z.parse(schema, JSON.parse((await unpack(await readFile(path))).toString()));
  } catch {
    return undefined;
  }
}

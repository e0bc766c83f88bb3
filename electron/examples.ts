import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import * as z from 'zod/mini';
import type { Example } from '../core/contract/app';
import { Refusal } from '../core/outcome';
import { saveFile } from '../native-bridge/common/files/save';
import { pageOrigin } from './page-server';

const manifestName = 'example.json';
const pictureName = 'picture.png';
const manifestSchema = z.object({ title: z.string(), summary: z.string(), order: z.number(), open: z.string() });

async function manifestsIn(examplesDir: string) {
  const manifests = (await readdir(examplesDir)).map(async (id) => ({
    id,
    ...z.parse(manifestSchema, JSON.parse(await readFile(join(examplesDir, id, manifestName), 'utf8'))),
  }));
  return (await Promise.all(manifests)).sort((a, b) => a.order - b.order);
}

export async function listExamples(examplesDir: string): Promise<Example[]> {
  return (await manifestsIn(examplesDir)).map(({ id, title, summary }) => ({
    id,
    title,
    summary,
    pictureUrl: existsSync(join(examplesDir, id, pictureName))
      ? `${pageOrigin}/examples/${id}/${pictureName}`
      : undefined,
  }));
}

/** What an example gives the user, by each file's path within it. */
async function filesIn(folder: string): Promise<{ name: string; bytes: Buffer }[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const names = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    .filter((name) => name !== manifestName && name !== pictureName);
  return Promise.all(names.map(async (name) => ({ name, bytes: await readFile(join(folder, name)) })));
}

/** Gives the file to open in an untouched copy. A copy that the user has changed is left as it is. */
export async function copyExample(examplesDir: string, id: string, copiesDir: string): Promise<string> {
  const manifest = (await manifestsIn(examplesDir)).find((example) => example.id === id);
  if (!manifest) throw new Refusal(`There is no example called ${id}. Pick one from the welcome page.`);
  const files = await filesIn(join(examplesDir, id));
  for (let copy = 1; ; copy++) {
    const folder = join(copiesDir, copy === 1 ? id : `${id}-${copy}`);
    if (!existsSync(folder)) await Promise.all(files.map(({ name, bytes }) => saveFile(join(folder, name), bytes)));
    const untouched = files.map(({ name, bytes }) =>
      readFile(join(folder, name)).then(
        (found) => found.equals(bytes),
        () => false,
      ),
    );
    if ((await Promise.all(untouched)).every(Boolean)) return join(folder, manifest.open);
  }
}

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './support';

const folder = join(root, 'assets/examples');

/** Each example of the gallery, with the file that it opens. */
export const examples = readdirSync(folder).map((id) => ({
  id,
  file: join(folder, id, JSON.parse(readFileSync(join(folder, id, 'example.json'), 'utf8')).open),
}));

/** The scan is there to be debugged. */
export const rightExamples = examples.filter(({ id }) => id !== 'scan');

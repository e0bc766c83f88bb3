import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { extensionOf, sourceExtensions } from '../../../core/pad/names';
import { Recent } from '../../../core/recent';
import { isFile } from '../../common/files/read';
import { decodeText } from '../../common/files/text';
import { resolveFrom } from '../../common/program/project';
import type { ReadRules } from '../bundle/reader';

const levelsUp = 3;
const maxFolders = 1000;
const maxFiles = 400;
const maxFileBytes = 512 * 1024;

export const includableExtensions = [...sourceExtensions, 'h', 'inc'];
const hostExtensions = ['c', 'cc', 'cpp', 'hpp'];

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(
      ({ name }) => !name.startsWith('.') && name !== 'node_modules',
    );
  } catch {
    return [];
  }
}

/** A folder and those above it, as far as the top of its repository, and never the whole home folder or disk. */
function ancestors(folder: string, levels: number): string[] {
  const parent = dirname(folder);
  const isTop = levels === 0 || parent === homedir() || parent === dirname(parent) || existsSync(join(folder, '.git'));
  return isTop ? [folder] : [folder, ...ancestors(parent, levels - 1)];
}

/** Walks outward from a file, so the first folder that has the header is the fewest steps away. */
export function headerFolder(name: string, from: string, mayReach: ReadRules['mayReach']): string | undefined {
  if (isAbsolute(name) || name.startsWith('\\')) return undefined;
  const above = ancestors(dirname(from), levelsUp);
  const folders = new Set(above.slice(0, 1));
  for (const folder of folders) {
    const path = resolveFrom(folder, name);
    if (mayReach(path) && isFile(path)) return folder;
    if (above.includes(dirname(folder))) folders.add(dirname(folder));
    if (folders.size > maxFolders) continue;
    for (const entry of entriesOf(folder)) if (entry.isDirectory()) folders.add(join(folder, entry.name));
  }
  return undefined;
}

/** What a file seems to define, with the value of each macro that is a plain number. */
export interface NearbyFile {
  path: string;
  names: Map<string, string | undefined>;
}

const indexed = new Recent<string, NearbyFile & { stamp: string }>(4 * maxFiles);

// Only a sieve: the model decides what a file really defines.
const macroLine = /^\s*#\s*define\s+([\w$]+)(?:\s+\(?(-?\d[\w.]*)\)?\s*(?:\/[/*].*)?$)?/;
const declaringLine = /^(?:[\w$}]|\s*(?:typedef|enum|static|inline|\}|(?:__)?constant)|\s*[\w$]+\s*(?:[=,]|$))/;

function index(path: string): NearbyFile | undefined {
  try {
    const { size, mtimeMs } = statSync(path);
    const stamp = `${size} ${mtimeMs}`;
    const known = indexed.get(path);
    if (known?.stamp === stamp || size > maxFileBytes) return known;
    const names: NearbyFile['names'] = new Map();
    for (const line of decodeText(readFileSync(path)).match(/.+/g) ?? []) {
      const [, macro, value] = macroLine.exec(line) ?? [];
      if (macro) names.set(macro, names.get(macro) ?? value);
      else if (declaringLine.test(line))
        for (const word of line.match(/[\w$]+/g) ?? []) names.set(word, names.get(word));
    }
    return indexed.set(path, { path, names, stamp });
  } catch {
    return undefined;
  }
}

/** The C-like files beside a source, one folder up, and in the usual folders for shared code. */
export function nearbyFiles(
  source: string,
  includePaths: readonly string[],
  mayReach: ReadRules['mayReach'],
): NearbyFile[] {
  const own = ancestors(dirname(source), 1);
  const shared = own.flatMap((folder) => ['include', 'inc', 'common'].map((name) => join(folder, name)));
  const paths = [...new Set([...own, ...includePaths, ...shared])].filter(mayReach).flatMap((folder) =>
    entriesOf(folder)
      .filter(({ name }) => [...includableExtensions, ...hostExtensions].includes(extensionOf(name)))
      .map(({ name }) => join(folder, name)),
  );
  return paths
    .filter((path) => path !== source)
    .slice(0, maxFiles)
    .filter((path) => mayReach(path) && isFile(path))
    .flatMap((path) => index(path) ?? []);
}

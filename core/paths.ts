// Paths for the page, which has no `node:path`. Both kinds of separator are understood.

const isWindowsPath = (path: string) => /^([a-z]:|\\\\)/i.test(path);
const separatorOf = (path: string) => (isWindowsPath(path) ? '\\' : '/');
const partsOf = (path: string, like = path) => path.split(isWindowsPath(like) ? /[\\/]/ : '/');

export const folderOf = (path: string) => partsOf(path).slice(0, -1).join(separatorOf(path));

export function resolvePath(folder: string, path: string): string {
  if (isWindowsPath(path) || path.startsWith('/')) return path;
  const parts = partsOf(folder);
  for (const part of partsOf(path, folder)) {
    if (part === '..' && parts.length > 1) parts.pop();
    else if (part !== '' && part !== '.' && part !== '..') parts.push(part);
  }
  return parts.join(separatorOf(folder));
}

/** A path as a pad in `folder` writes it: relative with forward slashes, or absolute when they share no folder. */
export function relativePath(folder: string, path: string): string {
  const [from, to] = [partsOf(folder), partsOf(path)];
  const key = (part?: string) => (isWindowsPath(folder) ? part?.toLowerCase() : part);
  let shared = 0;
  while (shared < from.length && key(from[shared]) === key(to[shared])) shared++;
  const rootParts = folder.startsWith('\\\\') ? 4 : 1;
  if (shared < rootParts) return path;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/') || '.';
}

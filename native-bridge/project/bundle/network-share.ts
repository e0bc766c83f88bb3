// Merely asking whether such a path exists connects to its host, and on Windows sends it the user's credentials.
import { lstatSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const share = /^\\\\(?:[?.]\\UNC\\)?(?![?.]\\[a-z]:)[^\\]+\\[^\\]*|^\/(?:net|smb|afs|Network\/Servers)\/[^/]+/i;

/** The share that an absolute path lies on: a UNC path's, or one that the system mounts on demand. */
export const networkShareOf = (path: string) => share.exec(path)?.[0].toLowerCase();

function linkTarget(path: string): string | undefined {
  try {
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? resolve(dirname(path), readlinkSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Gives a test of whether a path may be looked at: it leads to no share, to the program's own, or to one that `isAllowed`.
 * Links are followed here, one at a time, because the system would follow them onto the share.
 */
export function reachableFrom(program: string, isAllowed: (share: string) => boolean = () => false) {
  const followed = new Map<string, string>();
  function follow(path: string): string {
    if (dirname(path) === path || networkShareOf(path)) return path;
    const known = followed.get(path);
    if (known !== undefined) return known;
    // A loop of links ends here.
    followed.set(path, path);
    const inRealFolder = join(follow(dirname(path)), basename(path));
    const target = networkShareOf(inRealFolder) ? undefined : linkTarget(inRealFolder);
    const end = target === undefined ? inRealFolder : follow(target);
    followed.set(path, end);
    return end;
  }
  const shareBehind = (path: string) => networkShareOf(follow(resolve(path)));
  return (path: string): boolean => {
    const share = shareBehind(path);
    return share === undefined || isAllowed(share) || share === shareBehind(program);
  };
}

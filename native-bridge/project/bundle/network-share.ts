// Merely asking whether such a path exists connects to its host, and on Windows sends it the user's credentials.
const share = /^\\\\(?:[?.]\\UNC\\)?(?![?.]\\[a-z]:)[^\\]+\\[^\\]*|^\/(?:net|smb|afs|Network\/Servers)\/[^/]+/i;

/** The share that an absolute path lies on: a UNC path's, or one that the system mounts on demand. */
export const networkShareOf = (path: string) => share.exec(path)?.[0].toLowerCase();

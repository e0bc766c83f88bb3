export const padSuffix = '.clpad.json';
export const sourceExtensions = ['cl', 'opencl', 'clh'];
export const binaryExtensions = ['ptx', 'bin', 'bc', 'clbin', 'cllib'];

export function fileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function extensionOf(path: string): string {
  return /\.([^./\\]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
}

export function fileKind(path: string): 'pad' | 'binary' | 'source' {
  const extension = extensionOf(path);
  if (extension === 'json' || extension === 'jsonc') return 'pad';
  return binaryExtensions.includes(extension) ? 'binary' : 'source';
}

/** Where a file's settings are kept. A binary keeps its extension, so that `k.ptx` and `k.cl` do not share a pad. */
export function padFileOf(path: string): string {
  const kind = fileKind(path);
  if (kind === 'pad') return path;
  return (kind === 'binary' ? path : path.replace(/\.[^./\\]+$/, '')) + padSuffix;
}

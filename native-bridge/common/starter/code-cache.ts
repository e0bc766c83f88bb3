import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { cacheFolder } from '../files/user-folders';

declare global {
  /** V8 compiles a function when it is first called. Call this once a kind of work is done, to keep its functions too. */
  var keepCompiledCode: ((work: string) => void) | undefined;
}

/** None for a user with no home: what lies in the working folder must never be run. */
function cachePath(bundleName: string): string | undefined {
  try {
    const folder = cacheFolder();
    return isAbsolute(folder) ? join(folder, `${bundleName}-${process.versions.v8}-${process.arch}`) : undefined;
  } catch {
    return undefined;
  }
}

function replaceFile(path: string, bytes: Buffer): void {
  // Containers that share a home have the same process ids.
  const partial = `${path}.${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(partial, bytes);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

/**
 * One bundle's compiled code, after a line with the bundle's digest, the code's checksum and the work covered.
 * It only ever saves time.
 */
export class CodeCache {
  private readonly path: string | undefined;
  private covered: string[] = [];

  constructor(private readonly bundle: { name: string; digest: string }) {
    this.path = cachePath(bundle.name);
  }

  read(): Buffer | undefined {
    if (!this.path) return undefined;
    try {
      const bytes = readFileSync(this.path);
      const end = bytes.indexOf('\n');
      const [digest, checksum, ...covered] = bytes.toString('latin1', 0, end).split(' ');
      const code = bytes.subarray(end + 1);
      // V8 itself would take the code of any source of the same length, and aborts on damaged code.
      if (digest !== this.bundle.digest || Number(checksum) !== crc32(code)) return undefined;
      this.covered = covered;
      return code;
    } catch {
      return undefined;
    }
  }

  forget(): void {
    this.covered = [];
  }

  cover(work: string, compiledCode: () => Buffer): void {
    if (!this.path || this.covered.includes(work)) return;
    this.covered.push(work);
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      const code = compiledCode();
      const heading = `${[this.bundle.digest, crc32(code), ...this.covered].join(' ')}\n`;
      replaceFile(this.path, Buffer.concat([Buffer.from(heading), code]));
    } catch {
      // A read-only home costs only the time to compile.
    }
  }
}

import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder } from '../files/user-folders';

declare global {
  /** V8 compiles a function when it is first called. Call this once a kind of work is done, to keep its functions too. */
  var keepCompiledCode: ((work: string) => void) | undefined;
}

/** One bundle's compiled code, after a line that names the bundle and the work covered. It only ever saves time. */
export class CodeCache {
  private readonly path: string;
  private covered: string[] = [];

  constructor(private readonly bundle: { name: string; digest: string }) {
    this.path = join(cacheFolder(), `${bundle.name}-${process.versions.v8}-${process.arch}`);
  }

  read(): Buffer | undefined {
    try {
      const bytes = readFileSync(this.path);
      const end = bytes.indexOf('\n');
      const [digest, ...covered] = bytes.toString('latin1', 0, end).split(' ');
      // V8 itself would take the code of any source of the same length.
      if (digest !== this.bundle.digest) return undefined;
      this.covered = covered;
      return bytes.subarray(end + 1);
    } catch {
      return undefined;
    }
  }

  forget(): void {
    this.covered = [];
  }

  cover(work: string, compiledCode: () => Buffer): void {
    if (this.covered.includes(work)) return;
    this.covered.push(work);
    const partial = `${this.path}.${process.pid}`;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      const heading = Buffer.from(`${[this.bundle.digest, ...this.covered].join(' ')}\n`);
      writeFileSync(partial, Buffer.concat([heading, compiledCode()]), { flush: true });
      renameSync(partial, this.path);
    } catch {
      // A read-only home costs only the time to compile.
    }
  }
}

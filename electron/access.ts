import { dirname, isAbsolute, normalize, relative, sep } from 'node:path';
import { type Failure, Refusal } from '../core/outcome';
import { padFileOf } from '../core/pad/names';
import { realPath } from '../native-bridge/common/files/real-path';

const member = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;

const notOpened = (file: string): Failure => ({
  status: 'invalid-input',
  message: `${file} is not open, and no open file refers to it. Open it with File > Open.`,
});

/** Hidden files and folders hold keys and start-up scripts, so a folder does not cover them. */
function covers(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return !isAbsolute(path) && path.split(sep).every((part) => !part.startsWith('.'));
}

/** The files that the page may reach: those that the user chose, and those in the same folders that they refer to. */
export class FileAccess {
  private readonly chosen = new Set<string>();
  private readonly referred = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly unresolved: string[] = [];
  private readonly saveTargets = new Set<string>();

  constructor(private readonly untitledFolder: string) {}

  /** A file brings its pad with it, and lets programs use its folder. */
  grantOpen(files: readonly string[]): void {
    for (const file of files) {
      this.chosen.add(normalize(file)).add(normalize(padFileOf(file)));
      this.unresolved.push(file);
    }
  }

  /** Lets programs use a folder, and those inside it. */
  allowFolder(folder: string): void {
    this.folders.add(folder);
  }

  grantSave(path: string): void {
    this.saveTargets.add(normalize(path));
    this.chosen.add(normalize(path)).add(normalize(padFileOf(path)));
  }

  /** A document saved to a place that the user chose is open there. */
  noteSaved(file: string): void {
    if (this.saveTargets.has(normalize(file))) this.grantOpen([file]);
  }

  /** Whether a program may use a file. A link counts as where it leads. */
  mayRead(file: string): boolean {
    if (this.chosen.has(normalize(file))) return true;
    // Links are followed here and not at the start, which must not wait for a recent file on a slow disk.
    for (const opened of this.unresolved.splice(0)) {
      for (const real of [realPath(dirname(opened)), dirname(realPath(opened))]) this.folders.add(real);
    }
    const real = realPath(file);
    return this.chosen.has(real) || [...this.folders].some((folder) => covers(folder, real));
  }

  /** Admits the files of a program, as far as it may use them. */
  grantReferred(files: readonly string[]): void {
    for (const file of files) {
      if (this.referred.has(file) || !this.mayRead(file)) continue;
      this.referred.add(normalize(file)).add(normalize(padFileOf(file)));
    }
  }

  mayOpen(file: string): boolean {
    const path = normalize(file);
    return (
      isAbsolute(file) && (this.chosen.has(path) || this.referred.has(path) || dirname(path) === this.untitledFolder)
    );
  }

  requireOpen(file: string): void {
    if (!this.mayOpen(file)) throw new Refusal(notOpened(file).message);
  }

  /** The rule for every call: `file` and `job.file` must be open, and `path` must have come from a save dialog. */
  refusalOf(input: unknown): Failure | undefined {
    for (const file of [member(input, 'file'), member(member(input, 'job'), 'file')]) {
      if (typeof file === 'string' && !this.mayOpen(file)) return notOpened(file);
    }
    const path = member(input, 'path');
    if (typeof path !== 'string' || this.saveTargets.has(normalize(path))) return undefined;
    return { status: 'invalid-input', message: `${path} was not chosen in a save dialog. Save again and choose it.` };
  }
}

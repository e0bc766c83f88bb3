import { dirname, isAbsolute, normalize } from 'node:path';
import { type Failure, Refusal } from '../core/outcome';
import { padFileOf } from '../core/pad/names';

const member = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;

const notOpened = (file: string): Failure => ({
  status: 'invalid-input',
  message: `${file} is not open, and no open file refers to it. Open it with File > Open.`,
});

/** The files that the page may reach: those that the user chose, and those that they refer to. */
export class FileAccess {
  private readonly opened = new Set<string>();
  private readonly saveTargets = new Set<string>();

  constructor(private readonly untitledFolder: string) {}

  /** A file brings its pad with it. */
  grantOpen(files: readonly string[]): void {
    for (const file of files) this.opened.add(normalize(file)).add(normalize(padFileOf(file)));
  }

  grantSave(path: string): void {
    this.saveTargets.add(normalize(path));
    this.grantOpen([path]);
  }

  /** Admits the files that a result's reports list. */
  grantReferred(result: unknown): void {
    for (const report of [result].flat()) {
      const files = Object.values(member(report, 'files') ?? {}).flat();
      this.grantOpen(files.filter((file) => typeof file === 'string'));
    }
  }

  mayOpen(file: string): boolean {
    return isAbsolute(file) && (this.opened.has(normalize(file)) || dirname(normalize(file)) === this.untitledFolder);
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

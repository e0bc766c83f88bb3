import { resolve } from 'node:path';
import type { Texts } from '../../../core/bundle/bundle';
import { formatCount } from '../../../core/format';
import { limits } from '../../../core/limits';
import { failureOf, Refusal } from '../../../core/outcome';
import { checkSize, isFile } from '../../common/files/read';
import { realPath } from '../../common/files/real-path';
import { digest } from '../../common/program/digest';
import { digestOnDisk, textOnDisk } from './disk';

export interface ReadRules {
  /** Whether the user has let this file be read. */
  mayRead(path: string): boolean;
  /** Whether a path may even be looked at. One that leads to a network share may not, until the user asks. */
  mayReach(this: void, path: string): boolean;
}

/** Reads one job's files, each once: the editor's text where there is any, and otherwise the disk's. */
export class Reader implements Texts {
  readonly texts = new Map<string, { text: string; digest: string }>();
  readonly digests = new Map<string, string>();
  readonly problems = new Map<string, string>();
  /** Files that exist, and that the user has not let be read. */
  readonly withheld = new Set<string>();
  private readonly unsaved: Map<string, string>;
  private unsavedByRealPath: Map<string, string> | undefined;

  constructor(
    unsaved: Record<string, string> = {},
    private readonly rules: ReadRules,
  ) {
    this.unsaved = new Map(Object.entries(unsaved).map(([path, text]) => [resolve(path), text]));
  }

  /** A path on a share that may not be reached counts as there, so that reading it says why not. */
  has(path: string): boolean {
    return this.texts.has(path) || !this.rules.mayReach(path) || isFile(path) || this.edited(path) !== undefined;
  }

  read(path: string, limitBytes: number): string {
    return this.once(this.texts, path, () => {
      if (this.texts.size > limits.includedFiles)
        throw new Refusal(
          `The program includes more than ${formatCount(limits.includedFiles)} files, which is the limit.`,
        );
      const text = this.edited(path);
      if (text === undefined) return textOnDisk(this.allowed(path), limitBytes);
      checkSize(path, text.length, limitBytes);
      return { text, digest: digest(text) };
    }).text;
  }

  digestOf(path: string): string {
    return this.once(this.digests, path, () => digestOnDisk(this.allowed(path)));
  }

  private once<Value>(known: Map<string, Value>, path: string, read: () => Value): Value {
    try {
      if (!this.rules.mayReach(path))
        throw new Refusal(
          `${path} is on a network share, which opening a file never reaches. Choose Build or Run if you trust it.`,
        );
      const value = known.get(path) ?? read();
      known.set(path, value);
      return value;
    } catch (error) {
      this.problems.set(path, failureOf(error).message);
      throw error;
    }
  }

  private allowed(path: string): string {
    if (this.rules.mayRead(path) || !isFile(path)) return path;
    this.withheld.add(path);
    throw new Refusal(
      `${path} is outside the folders that you opened. Choose Build or Run to be asked for it, or open it.`,
    );
  }

  /** One file may be open under one name and included under another. */
  private edited(path: string): string | undefined {
    if (this.unsaved.size === 0 || this.unsaved.has(path)) return this.unsaved.get(path);
    this.unsavedByRealPath ??= new Map(
      [...this.unsaved].filter(([name]) => this.rules.mayReach(name)).map(([name, text]) => [realPath(name), text]),
    );
    return this.unsavedByRealPath.get(realPath(path));
  }
}

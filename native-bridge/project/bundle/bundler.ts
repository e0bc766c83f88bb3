import type { Bundle } from '../../../core/bundle/bundle';
import type { BundledJob, Job } from '../../../core/contract/job';
import type { LocalContents } from '../contents';
import { makeBundle, type Variation } from './make-bundle';
import { reachableFrom } from './network-share';
import { Reader } from './reader';

/** Decides what a page may have read. The command line has none: it reads whatever its user can. */
export interface Consent {
  mayRead(path: string): boolean;
  /** Asks the user, and says whether any of the files may now be read. `asksAgain` passes over an earlier refusal. */
  ask(program: string, files: string[], asksAgain: boolean): Promise<boolean>;
  /** Hears of each bundle's files, except those on a share that may not be reached. */
  noteReferred(files: string[]): void;
}

/** Turns jobs into bundled jobs. */
export class Bundler {
  /** The shares that the user has built or run from. */
  private readonly reachedShares = new Set<string>();

  constructor(
    private readonly contents: LocalContents,
    private readonly consent?: Consent,
  ) {}

  /** Never asks the user anything, so it suits what follows a keystroke. */
  now(job: Job, variation?: Variation): { bundle: Bundle; withheld: string[] } {
    const mayReach = reachableFrom(job.file, (share) => {
      if (job.explicit) this.reachedShares.add(share);
      return this.reachedShares.has(share);
    });
    const reader = new Reader(job.unsaved, { mayRead: (path) => this.consent?.mayRead(path) ?? true, mayReach });
    const bundle = makeBundle(job, reader, variation);
    this.contents.offer(bundle);
    this.consent?.noteReferred(Object.values(bundle.files).flat().filter(mayReach));
    return { bundle, withheld: [...reader.withheld] };
  }

  /** A promise only where the user must be asked, so that jobs otherwise reach the Workbench in the order they came. */
  bundle(job: Job, variation?: Variation): BundledJob | Promise<BundledJob> {
    const { file: _file, unsaved: _unsaved, asksAgain = false, ...settings } = job;
    const { bundle, withheld } = this.now(job, variation);
    // The wider bundle stands for the same text.
    if (variation) bundle.id = this.now(job).bundle.id;
    const bundled = { ...settings, bundle };
    if (withheld.length === 0 || !this.consent) return bundled;
    return this.consent
      .ask(job.file, withheld, asksAgain)
      .then((isAllowed) => (isAllowed ? this.bundle(job, variation) : bundled));
  }
}

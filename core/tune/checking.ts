import { Mutex } from '../mutex';
import type { Failure, Outcome } from '../outcome';
import type { Executor, Variant } from './executor';

/** `no-room` says that the buffers do not fit in this many workers, so another must take the configuration. */
export type Checked<T = object> = Outcome<T> | { status: 'no-room' };

/** Builds the variant if need be, and then has its worker alone for `launch`. */
export type WithBuild = <T extends object>(variant: Variant, launch?: () => Promise<Outcome<T>>) => Promise<Checked<T>>;

/** Checks variants. The first that runs becomes the reference: first in the order of the calls, not of the builds' ends. */
export class Checking {
  reference: Variant | undefined;
  private contenders = 0;
  private readonly turns = new Mutex();

  constructor(
    private readonly executor: Executor,
    private readonly withBuild: WithBuild,
    private readonly onUnprovable: (failure: Failure) => void,
  ) {}

  /** A variant is on its way to becoming the reference. */
  get isChoosingReference(): boolean {
    return !this.reference && this.contenders > 0;
  }

  /** With `mayDefer`, it does not wait for another variant to become the reference, and must be asked again. */
  async check(variant: Variant, mayDefer = false): Promise<Checked | { status: 'deferred' }> {
    const check = () => this.executor.check(variant);
    if (!this.reference) {
      const mustWait = this.isChoosingReference;
      // A first launch is slow, as the data is made and a driver may compile. It need not wait for the reference.
      const readying = this.withBuild(variant, mustWait ? check : undefined);
      const offering = this.offer(variant, readying);
      const ready = await readying;
      if (ready.status !== 'ok') return ready;
      if (mustWait && mayDefer && this.isChoosingReference) return { status: 'deferred' };
      const offered = await offering;
      if (offered) return offered;
    }
    return this.withBuild(variant, check);
  }

  /** Makes it the reference and says how that went. It does nothing if one that came before it runs. */
  offer(variant: Variant, readying?: Promise<Checked>): Promise<Checked | undefined> {
    this.contenders++;
    const become = async () => {
      if (this.reference || (readying && (await readying).status !== 'ok')) return undefined;
      const made = await this.withBuild(variant, () => this.executor.makeReference(variant));
      if (made.status !== 'ok') return made;
      this.reference = variant;
      if (made.unprovable) this.onUnprovable(made.unprovable);
      return made;
    };
    return this.turns.run(() => become().finally(() => this.contenders--));
  }
}

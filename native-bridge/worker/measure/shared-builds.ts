import { Recent } from '../../../core/recent';
import { dispose } from '../../opencl/owned';
import type { Order } from '../build/builder';
import type { Built } from '../build/built';

/** A build for as long as it is not disposed of. */
export interface Lease extends Disposable {
  built: Built;
}

/** Trials that differ only in how they launch use one build. A few that none uses are kept. */
export class SharedBuilds implements Disposable {
  /** How often the compiler has run. */
  made = 0;
  private readonly all = new Map<string, { built: Built; users: number }>();
  private readonly idle: Recent<string, string>;

  constructor(mostIdle: number) {
    this.idle = new Recent(mostIdle, (key) => {
      const entry = this.all.get(key);
      if (entry?.users !== 0) return;
      dispose(entry.built);
      this.all.delete(key);
    });
  }

  async lease({ key, make }: Order): Promise<Lease> {
    const known = this.all.get(key);
    if (!known) this.made++;
    const entry = known ?? { built: await make(), users: 0 };
    this.all.set(key, entry);
    entry.users++;
    this.idle.delete(key);
    return {
      built: entry.built,
      [Symbol.dispose]: () => {
        if (--entry.users === 0) this.idle.set(key, key);
      },
    };
  }

  /** After every lease has ended. */
  [Symbol.dispose](): void {
    this.idle.clear();
  }
}

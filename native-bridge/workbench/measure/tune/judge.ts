import type { ToleranceRequest } from '../../../../core/contract/measure';
import { differenceText, toleranceText } from '../../../../core/measure/agreement';
import { Mutex } from '../../../../core/mutex';
import { Refusal } from '../../../../core/outcome';
import type { CheckedAgainst } from '../../../../core/tune/report';
import type { Checked, Reference } from '../../../common/protocol/measure';
import { okOf } from '../trial';
import type { Held } from './candidate';

/** A configuration, as far as the judge needs it. */
export interface Entrant {
  name: CheckedAgainst['reference'];
  /** Builds it if need be, and has its worker to itself for `work`, so that no other's crash is taken for its own. */
  use<T>(work: (held: Held) => Promise<T>): Promise<T>;
}

/** Decides whether a configuration's output is right. */
export class Judge {
  checked: CheckedAgainst | undefined;
  /** Empty for a pad with `expect`, which the workers check by themselves. */
  private reference: Reference | undefined;
  private contenders = 0;
  private readonly turns = new Mutex();

  /** `launching` wraps everything that runs kernels. */
  constructor(
    private readonly folder: string,
    private readonly tolerance: ToleranceRequest | undefined,
    private readonly launching: <T>(work: () => Promise<T>) => Promise<T>,
  ) {}

  /**
   * Throws unless the output is right. Without `expect`, the first entrant that runs becomes the reference: first in
   * the order of these calls, not of the builds' ends. With `mayDefer`, gives false rather than wait for that one.
   */
  async check(entrant: Entrant, mayDefer = false): Promise<boolean> {
    if (!this.reference) {
      const mustWait = this.isDeciding;
      const readying = entrant.use(async (held) => mustWait && this.warm(held));
      const contending = this.contend(entrant, readying);
      await readying;
      if (mustWait && mayDefer && this.isDeciding) return false;
      if (await contending) return true;
    }
    const checked = await entrant.use(({ trial }) => this.launching(() => trial.check(this.reference)));
    if (Object.keys(checked.expected).length > 0)
      this.checked ??= { reference: 'expect', tolerances: checked.expected };
    requireRight(checked);
    return true;
  }

  /** Makes it the reference, unless one that came before it runs. Only then is it built. */
  contend(entrant: Entrant, readying?: Promise<unknown>): Promise<boolean> {
    this.contenders++;
    const contending = this.turns
      .run(async () => {
        if (this.reference) return false;
        await readying;
        return entrant.use((held) => this.becomeReference(held, entrant.name));
      })
      .finally(() => this.contenders--);
    // Where nobody waits for it, the entrant's own check will meet the same failure.
    contending.catch(() => {});
    return contending;
  }

  /** An entrant is on its way to becoming the reference. */
  get isDeciding(): boolean {
    return !this.reference && this.contenders > 0;
  }

  /** A first launch is slow: the data is made, and a driver may compile. That need not wait for the reference. */
  private async warm({ trial, facts }: Held): Promise<void> {
    if (facts.hasExpect) this.reference ??= [];
    if (!this.reference) await this.launching(() => trial.check());
  }

  private async becomeReference({ trial, facts }: Held, name: Entrant['name']): Promise<boolean> {
    if (facts.hasExpect) {
      this.reference = [];
      return false;
    }
    const saved = await this.launching(() => trial.saveOutputs(this.folder, this.tolerance));
    requireRight(saved);
    this.reference = saved.reference;
    const tolerances = Object.fromEntries(saved.reference.map(({ buffer, tolerance }) => [buffer, tolerance]));
    this.checked = { reference: name, tolerances };
    return true;
  }
}

function requireRight({ verdict, differences }: Checked): void {
  okOf(verdict);
  for (const difference of differences) {
    const { buffer, comparison } = difference;
    if (comparison?.passed) continue;
    const fact = `Beside the reference, ${buffer} ${differenceText(difference)}`;
    if (!comparison) throw new Refusal(`${fact}, so it cannot be checked. Give the real output an "expect".`);
    throw new Refusal(`${fact}. It must match ${toleranceText(comparison.tolerance)}.`, { status: 'wrong-result' });
  }
}

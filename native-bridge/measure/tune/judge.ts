import type { ToleranceRequest } from '../../../core/contract/measure';
import { differenceText, toleranceText } from '../../../core/measure/agreement';
import { Mutex } from '../../../core/mutex';
import { Refusal } from '../../../core/outcome';
import type { CheckedAgainst } from '../../../core/tune/report';
import type { Checked, Reference } from '../../worker/measure/protocol';
import { okOf } from '../trial';
import type { Held } from './candidate';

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
   * Throws unless the output is right. Without `expect`, the first trial that runs becomes the reference: first in
   * the order of these calls, not of the builds' ends. With `mayDefer`, gives false rather than wait for that one.
   */
  async check(building: Promise<Held>, name: CheckedAgainst['reference'], mayDefer: boolean): Promise<boolean> {
    const mustWait = this.isDeciding;
    const holding = mustWait ? this.warmedWhileWaiting(building) : building;
    const contending = this.reference ? undefined : this.inTurn(() => this.becomeReference(holding, name));
    // A failure of either is taken up below, or else when the deferred check is made.
    void Promise.allSettled([holding, contending]);
    if (mustWait && mayDefer) {
      await holding;
      if (this.isDeciding) return false;
    }
    if (await contending) return true;
    const { trial } = await holding;
    const checked = await this.launching(() => trial.check(this.reference));
    if (Object.keys(checked.expected).length > 0)
      this.checked ??= { reference: 'expect', tolerances: checked.expected };
    requireRight(checked);
    return true;
  }

  /** A trial is on its way to becoming the reference. */
  get isDeciding(): boolean {
    return !this.reference && this.contenders > 0;
  }

  private inTurn(contend: () => Promise<boolean>): Promise<boolean> {
    this.contenders++;
    return this.turns.run(contend).finally(() => this.contenders--);
  }

  /** A first launch is slow: the data is made, and a driver may compile. That need not wait for the reference. */
  private async warmedWhileWaiting(building: Promise<Held>): Promise<Held> {
    const held = await building;
    if (held.facts.hasExpect) this.reference ??= [];
    if (!this.reference) await this.launching(() => held.trial.check());
    return held;
  }

  private async becomeReference(holding: Promise<Held>, name: CheckedAgainst['reference']): Promise<boolean> {
    if (this.reference) return false;
    const { trial, facts } = await holding;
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

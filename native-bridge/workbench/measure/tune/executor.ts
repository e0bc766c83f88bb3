import type { BundledJob } from '../../../../core/contract/job';
import type { ToleranceRequest } from '../../../../core/contract/measure';
import { attempt, type Outcome } from '../../../../core/outcome';
import type { Executor, Inspection, Variant } from '../../../../core/tune/executor';
import type { CheckedAgainst } from '../../../../core/tune/report';
import type { BuildReuse, Reference, TrialFacts } from '../../../common/protocol/measure';
import type { DriverWorker } from '../../supervisor/driver-worker';
import { checkNotStopped, type MeasureContext, Trial } from '../trial';
import { checkedAgainst, explainInspection, needsTerms, onSeededData, outcomeOf, unprovable } from './verdicts';
import { workersThatFit } from './workers';

/** Starting a process, opening a device and loading its compiler are no part of any build's time. */
const startingSeconds = 20;

export interface ExecutorOptions {
  context: MeasureContext;
  jobOf(variant: Variant): BundledJob;
  /** Also called to replace a worker that a configuration crashed. */
  startWorker(index: number): DriverWorker;
  reuse: BuildReuse;
  /** For the reference's files. */
  folder: string;
  tolerance?: ToleranceRequest;
  /** How long Check may take for one configuration. */
  checkSeconds(this: void): number;
}

interface Held {
  trial: Trial;
  facts: TrialFacts;
  hasRun?: boolean;
}

interface KeptReference {
  reference: Reference;
  maker: Variant;
  /** Started by the first configuration that sums that cancel might excuse, since it takes several runs. */
  measuringTerms?: Promise<void>;
}

/** Does the scheduler's tasks on driver workers. */
export class WorkerExecutor implements Executor {
  builds = 0;
  /** The largest worker's resident memory. */
  workerBytes = 0;
  clockNote: string | undefined;
  checked: CheckedAgainst | undefined;
  /** On the pad's own data, and then on seeded data where that is needed. */
  private references: KeptReference[] = [];
  private readonly workers = new Map<number, DriverWorker>();
  /** Workers that have built something that runs. */
  private readonly started = new WeakSet<DriverWorker>();
  private readonly held = new WeakMap<Variant, Held>();

  constructor(private readonly options: ExecutorOptions) {}

  build(variant: Variant) {
    return attempt(async () => {
      const { resources, bufferBytes } = (await this.hold(variant)).facts;
      return { resources, workersThatFit: workersThatFit(this.options.context.device, bufferBytes) };
    });
  }

  async check(variant: Variant): Promise<Outcome> {
    const [own, seeded] = this.references;
    const outcome = await this.compare(variant, own);
    if (outcome.status !== 'ok' || !seeded) return outcome;
    return onSeededData(seeded.reference.seeds, await this.compare(variant, seeded));
  }

  makeReference(variant: Variant) {
    const { folder, tolerance } = this.options;
    return attempt(async () => {
      const held = await this.hold(variant);
      const { trial } = held;
      const own = await trial.saveOutputs(folder, { tolerance, forTuning: true });
      held.hasRun = true;
      if (own.verdict.status !== 'ok') return own.verdict;
      const saved = [own];
      const { seeds = [] } = own.evidence ?? {};
      if (seeds.length > 0) {
        const seeded = await attempt(() => trial.saveOutputs(folder, { tolerance, forTuning: true, seeds }));
        if (seeded.status !== 'ok') return onSeededData(seeds, seeded);
        if (seeded.verdict.status !== 'ok') return onSeededData(seeds, seeded.verdict);
        saved.push(seeded);
      }
      const references = saved.flatMap(({ reference }) => reference ?? []);
      const canFail = Object.keys(own.expected).length > 0 || saved.some(({ evidence }) => evidence?.canFail);
      if (!canFail) return { unprovable: unprovable(references) };
      this.references = references.map((reference) => ({ reference, maker: variant }));
      this.checked = checkedAgainst(variant, own.expected, references);
      return {};
    });
  }

  time(variant: Variant, count: number, forMs: number) {
    return attempt(async () => {
      const held = await this.hold(variant);
      // A driver may compile at the first launch.
      if (!held.hasRun) await held.trial.totalsNs(1, 0);
      held.hasRun = true;
      return { runsNs: await held.trial.totalsNs(count, forMs) };
    });
  }

  async inspect(variant: Variant): Promise<Outcome<Inspection>> {
    const seconds = this.options.checkSeconds();
    return explainInspection(await attempt(async () => (await this.hold(variant)).trial.inspect(seconds)));
  }

  identify(variant: Variant) {
    return attempt(async () => (await this.hold(variant)).trial.identify());
  }

  drop(variant: Variant): void {
    this.held.get(variant)?.trial.drop();
    this.held.delete(variant);
  }

  private compare(variant: Variant, kept?: KeptReference): Promise<Outcome> {
    const checkWith = async (reference?: Reference) => {
      const held = await this.hold(variant);
      held.hasRun = true;
      return held.trial.check(reference);
    };
    return attempt(async () => {
      const reference = kept?.reference;
      const checked = await checkWith(reference);
      if (!kept || !reference || !needsTerms(checked, reference)) return outcomeOf(checked);
      await (kept.measuringTerms ??= this.measureTerms(kept, variant.worker));
      checkNotStopped(this.options.context.signal);
      return outcomeOf(kept.reference === reference ? checked : await checkWith(kept.reference));
    });
  }

  /** On the worker that asks, since another may be busy with a configuration that hangs. A failure leaves no more room. */
  private async measureTerms(kept: KeptReference, worker: number): Promise<void> {
    const maker = { ...kept.maker, worker };
    const measured = await attempt(async () => (await this.hold(maker)).trial.measureTerms(kept.reference));
    this.drop(maker);
    if (measured.status === 'ok') kept.reference = measured.reference;
  }

  /** Builds it, unless its worker still holds it. */
  private async hold(variant: Variant): Promise<Held> {
    const { context, reuse } = this.options;
    checkNotStopped(context.signal);
    const known = this.held.get(variant);
    if (known?.trial.context.worker.isAlive) return known;
    const last = this.workers.get(variant.worker);
    const worker = last?.isAlive ? last : this.options.startWorker(variant.worker);
    this.workers.set(variant.worker, worker);
    const trial = new Trial({ ...context, worker }, this.options.jobOf(variant));
    const extraSeconds = this.started.has(worker) ? 0 : startingSeconds;
    const held = { trial, facts: await trial.hold({ reuse, extraSeconds, onBuilt: () => this.builds++ }) };
    this.started.add(worker);
    this.workerBytes = Math.max(this.workerBytes, held.facts.workerBytes);
    this.clockNote = held.facts.clockNote;
    this.held.set(variant, held);
    return held;
  }
}

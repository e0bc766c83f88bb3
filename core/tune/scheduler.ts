import { Mutex } from '../mutex';
import type { Failure, Outcome } from '../outcome';
import { ReadWriteLock } from '../read-write-lock';
import { type Checked, Checking } from './checking';
import type { Executor, Variant } from './executor';
import { byTime, type Tune, type TuneResult } from './report';
import type { SearchPlan } from './search-plan';
import type { Config, Point, Space } from './space';
import { isOk, leadersAmong, speedupOf, timeLeaders, type Timer, timeRoughly } from './timing';
import { findCheckedWinner } from './winner-check';

export interface SchedulerOptions {
  space: Space;
  plan: SearchPlan;
  executor: Executor;
  /** Counts from the start of the tune. */
  nowMs(this: void): number;
  workers: number;
  /** The device's kernels and the compilers compete for the same cores. */
  sharesProcessor: boolean;
  /** Results are shown as they come. */
  isWatched: boolean;
  /** The space was proposed, so the pad as the user has it is none of its points. */
  isProposed: boolean;
  earlier: readonly TuneResult[];
  /** An earlier tune's reference, for where the untuned pad does not run. */
  standIn?: Config;
}

export type Winner = Pick<Tune, 'best' | 'winnerCheck' | 'untuned' | 'speedup'>;

/** What is waiting for one worker. */
interface WorkerQueue {
  index: number;
  /** Points whose build it has. */
  points: Point[];
  /** Built, and waiting for the reference. */
  unchecked: Variant[];
  /** Right, and waiting to be timed. */
  untimed: Variant[];
  /** Held from a build to the end of its launch, so that one variant's crash is never taken for another's. */
  turns: Mutex;
}

/** How many of the fastest stay built, ready for the final rounds. */
const heldLeaders = 12;
const mostFinals = 3;
/** How many variants may wait to be timed, for each worker. A guided search is blind to those that do. */
const mostUntimed = { exhaustive: 16, guided: 2 };
/** On a CPU device each batch leaves cores idle, which is worth more where a table shows the results as they come. */
const longestWaitMs = { cpu: 8000, watchedCpu: 2000, gpu: 500 };
const mostQueued = 32;
/** How many variants a worker builds ahead while another makes the reference. */
const mostUnchecked = 4;
/** The factor by which equal times may differ. */
const noiseOn = { cpu: 1.15, gpu: 1.04 };

/** Decides what each worker builds, checks and times, and when. The executor does the work. */
export class Scheduler {
  readonly results: TuneResult[];
  /** What ended the tune early: Stop, or outputs that prove nothing. */
  ending: Failure | undefined;
  private untuned: Variant | undefined;
  /** The fastest so far, fastest first. */
  private leaders: Variant[] = [];
  /** Leaders that were not held, such as an earlier tune's, which are checked again before one can win. */
  private readonly inherited = new Set<Variant>();
  private readonly queues: WorkerQueue[];
  private readonly builders = new Map<string, WorkerQueue>();
  /** Timing holds it alone. Every other launch shares it, and on a CPU device so does every compiler. */
  private readonly lock = new ReadWriteLock();
  private readonly checking: Checking;
  private readonly timer: Timer;
  private workersThatFit = Infinity;
  private lastTimingMs = 0;

  constructor(private readonly options: SchedulerOptions) {
    const { executor, earlier, workers, nowMs } = options;
    this.results = [...earlier];
    this.queues = Array.from({ length: workers }, (_, index) => {
      return { index, points: [], unchecked: [], untimed: [], turns: new Mutex() };
    });
    this.checking = new Checking(executor, this.withBuild.bind(this), (failure) => (this.ending ??= failure));
    this.timer = { runsOf: this.runsOf.bind(this), hasEnded: () => !!this.ending, nowMs };
    this.inherit(earlier);
  }

  /** The configuration that is the reference, where the untuned pad is not. */
  get standIn(): Config | undefined {
    const { reference } = this.checking;
    return reference ? (reference.isUntuned ? undefined : reference.result.config) : this.options.standIn;
  }

  /** Once it has failed or been timed. */
  get untunedResult(): TuneResult | undefined {
    const { result } = this.untuned ?? {};
    return result?.status !== 'ok' || result.medianNs !== undefined ? result : undefined;
  }

  progress() {
    const { plan, nowMs } = this.options;
    return plan.progress(this.results.length + this.queues.flatMap(({ untimed }) => untimed).length, nowMs());
  }

  async search(): Promise<void> {
    const [first, ...others] = this.queues as [WorkerQueue, ...WorkerQueue[]];
    await Promise.all([
      this.examineUntuned(first).then(() => this.work(first)),
      ...others.map((each) => this.work(each)),
    ]);
    // A worker may have been given points after it had run out of them.
    first.points.push(...others.flatMap(({ points }) => points.splice(0)));
    await this.work(first);
    await this.time(this.queues);
  }

  /** Times the leaders again, has Check look at the fastest, and names the winner. */
  async confirm(onChecking: () => void = () => {}): Promise<Winner> {
    const { executor, sharesProcessor } = this.options;
    const noise = noiseOn[sharesProcessor ? 'cpu' : 'gpu'];
    const roundsNs = new Map<Variant, number[]>();
    const { untuned } = this;
    const { best, check } = await findCheckedWinner({
      reference: this.checking.reference,
      nextBest: () => this.timeFinals(noise, roundsNs),
      inspect: async (variant) => {
        onChecking();
        const inspection = await executor.inspect(variant);
        if (inspection.status === 'cancelled') this.ending ??= inspection;
        return inspection;
      },
      reject: (variant, failure) => void this.fail(variant, failure),
    });
    if (!best || this.ending) return { untuned: this.untunedResult };
    const winner = { best: best.result, winnerCheck: check, untuned: this.untunedResult };
    if (!untuned || !isOk(untuned) || best === untuned) return winner;
    // Two builds of one program can differ widely, from where their code and data land in memory.
    if (await this.isSame(best, untuned)) return untuned.point ? winner : { ...winner, untuned: best.result };
    return { ...winner, speedup: speedupOf(roundsNs.get(untuned) ?? [], roundsNs.get(best) ?? [], noise) };
  }

  /** Gives the fastest finalist. One that slips behind a variant outside them brings on another final. */
  private async timeFinals(noise: number, roundsNs: Map<Variant, number[]>): Promise<Variant | undefined> {
    const { untuned } = this;
    const isSettled = () => roundsNs.size > 0 && this.leaders.map(({ result }) => result).sort(byTime)[0]?.finalist;
    if (!this.leaders.some(isOk)) this.inherit(this.results);
    for (let count = 0; count < mostFinals && !this.ending && !isSettled(); count++) {
      // The gain over the untuned pad is a figure that people quote, so it comes from the same rounds.
      const beside = untuned && isOk(untuned) && this.leaders.length > 0 ? [untuned] : [];
      const finalists = [...new Set([...(await this.checkedLeaders(noise)), ...beside])];
      for (const [variant, timesNs] of await timeLeaders(finalists, noise, this.timer)) roundsNs.set(variant, timesNs);
    }
    const inSpace = [...roundsNs.keys()].filter((each) => isOk(each) && this.results.includes(each.result));
    return this.ending ? undefined : inSpace.sort((a, b) => byTime(a.result, b.result))[0];
  }

  /** Makes leaders of the fastest results, whose builds are no longer held. */
  private inherit(results: readonly TuneResult[]): void {
    for (const result of results.toSorted(byTime).slice(0, heldLeaders)) {
      const variant = { result, worker: 0, samplesNs: [] };
      this.inherited.add(variant);
      this.rank(variant);
    }
  }

  private async isSame(...variants: [Variant, Variant]): Promise<boolean> {
    const [a, b] = await Promise.all(variants.map((each) => this.options.executor.identify(each)));
    return a?.status === 'ok' && b?.status === 'ok' && a.identity === b.identity;
  }

  private async checkedLeaders(noise: number): Promise<Variant[]> {
    for (;;) {
      const leaders = leadersAmong(this.leaders, noise);
      const unchecked = leaders.find((leader) => this.inherited.has(leader));
      if (!unchecked) return leaders;
      this.inherited.delete(unchecked);
      const checked = await this.checking.check(unchecked);
      if ('message' in checked) this.fail(unchecked, checked);
    }
  }

  /** It comes first, since the others are compared with its output. */
  private async examineUntuned(queue: WorkerQueue): Promise<void> {
    const { plan, isProposed, standIn } = this.options;
    const point = plan.opensUntuned && !isProposed ? this.nextFor(queue) : undefined;
    this.untuned = { ...this.variantAt(point, queue), isUntuned: true };
    const examining = this.examine(this.untuned, queue);
    const offering =
      standIn && this.checking.offer({ result: { config: standIn, status: 'ok' }, worker: 0, samplesNs: [] });
    await Promise.all([examining, offering]);
  }

  private async work(queue: WorkerQueue): Promise<void> {
    for (let point; this.fits(queue) && (point = this.nextFor(queue));) {
      await this.examine(this.variantAt(point, queue), queue, queue.unchecked.length < mostUnchecked);
      if (!this.checking.isChoosingReference) await this.examineDeferred(queue);
    }
    await this.examineDeferred(queue);
    if (!this.options.sharesProcessor) await this.time([queue]);
  }

  private async examineDeferred(queue: WorkerQueue): Promise<void> {
    for (const variant of queue.unchecked.splice(0)) await this.examine(variant, queue);
  }

  private variantAt(point: Point | undefined, { index }: WorkerQueue): Variant {
    const config = point ? this.options.space.configOf(point) : {};
    return { result: { config, status: 'ok' }, point, worker: index, samplesNs: [] };
  }

  private fits({ index }: WorkerQueue): boolean {
    return index < this.workersThatFit;
  }

  /** A point goes to the worker that has its build, so that nothing is built twice. */
  private nextFor(queue: WorkerQueue): Point | undefined {
    const { plan, nowMs } = this.options;
    if (this.ending || plan.isOutOfTime(nowMs())) return undefined;
    while (queue.points.length === 0) {
      const point = plan.next(nowMs());
      if (!point) return undefined;
      const key = plan.buildKeyOf(point);
      const known = this.builders.get(key);
      const builder = known && this.fits(known) ? known : queue;
      this.builders.set(key, builder);
      // A guided search must not run far ahead of its results.
      if (builder.points.push(point) > mostQueued && plan.strategy === 'guided') return undefined;
    }
    return queue.points.shift();
  }

  private async examine(variant: Variant, queue: WorkerQueue, mayDefer = false): Promise<void> {
    const checked = await this.checking.check(variant, mayDefer);
    if (checked.status === 'deferred') queue.unchecked.push(variant);
    else if (checked.status === 'no-room') queue.points.push(...(variant.point ? [variant.point] : []));
    else if (checked.status !== 'ok') {
      if (this.fail(variant, checked)) this.record(variant);
    } else {
      queue.untimed.push(variant);
      await this.timeIfDue(queue);
    }
  }

  private withBuild<T extends object>(variant: Variant, launch?: () => Promise<Outcome<T>>): Promise<Checked<T>> {
    const { executor, sharesProcessor } = this.options;
    const queue = this.queues[variant.worker]!;
    return queue.turns.run(async () => {
      if (this.ending) return this.ending;
      const build = () => executor.build(variant);
      const built = await (sharesProcessor ? this.lock.run('shared', build) : build());
      if (built.status !== 'ok') return built;
      variant.result.resources = built.resources;
      if (this.workersThatFit === Infinity) this.workersThatFit = built.workersThatFit;
      if (!this.fits(queue)) return { status: 'no-room' };
      return launch ? this.lock.run('shared', launch) : ({ status: 'ok' } as Outcome<T>);
    });
  }

  /** Gives false where the failure is the tune's own ending, and says nothing about the variant. */
  private fail({ result }: Variant, failure: Failure): boolean {
    if (failure.status === 'cancelled') this.ending ??= failure;
    if (failure.status === 'cancelled' || failure === this.ending) return false;
    const { status, message } = failure;
    Object.assign(result, { status, message, medianNs: undefined, samples: undefined, finalist: undefined });
    return true;
  }

  private async runsOf(variant: Variant, count: number, forMs: number): Promise<number[]> {
    const timed = this.ending ?? (await this.options.executor.time(variant, count, forMs));
    if (timed.status === 'ok') return timed.runsNs;
    this.fail(variant, timed);
    return [];
  }

  /**
   * On a CPU device timing stops every compiler, so it is done in batches for all workers. Elsewhere a worker times
   * its own variants, and goes on building rather than queue for the device.
   */
  private async timeIfDue(queue: WorkerQueue): Promise<void> {
    const { plan, nowMs, sharesProcessor, isWatched } = this.options;
    const queues = sharesProcessor ? this.queues : [queue];
    const isFull = queues.flatMap(({ untimed }) => untimed).length >= queues.length * mostUntimed[plan.strategy];
    const waitMs = longestWaitMs[!sharesProcessor ? 'gpu' : isWatched ? 'watchedCpu' : 'cpu'];
    const isLate = nowMs() - this.lastTimingMs >= waitMs;
    // Near the end, stopping the compilers for a batch would only add to the wait.
    const isDue = sharesProcessor
      ? isLate && (this.progress().secondsLeft ?? Infinity) * 1000 > waitMs
      : isLate || this.lock.isFree;
    if (isFull || isDue) await this.time(queues);
  }

  private async time(queues: readonly WorkerQueue[]): Promise<void> {
    if (queues.every(({ untimed }) => untimed.length === 0)) return;
    this.lastTimingMs = this.options.nowMs();
    await this.lock.run('exclusive', async () => {
      const variants = queues.flatMap(({ untimed }) => untimed);
      await timeRoughly(variants, this.leaders[0]?.result.medianNs ?? Infinity, this.timer);
      if (this.ending) return;
      for (const { untimed } of queues) untimed.splice(0, untimed.filter((each) => variants.includes(each)).length);
      for (const variant of variants) this.record(variant);
    });
  }

  private record(variant: Variant): void {
    const { point, result } = variant;
    if (!point) return;
    this.results.push(result);
    this.options.plan.tell(point, result.medianNs);
    this.rank(variant);
  }

  private rank(variant: Variant): void {
    const { executor } = this.options;
    if (!isOk(variant)) return executor.drop(variant);
    this.leaders = [...this.leaders, variant].sort((a, b) => byTime(a.result, b.result));
    for (const beaten of this.leaders.splice(heldLeaders)) if (!beaten.isUntuned) executor.drop(beaten);
  }
}

import type { BundledJob } from '../../../../core/contract/job';
import { Mutex } from '../../../../core/mutex';
import type { TuneResult } from '../../../../core/tune/report';
import type { Point } from '../../../../core/tune/space';
import type { DriverWorker } from '../../supervisor/driver-worker';
import type { BuildReuse, TrialFacts } from '../../../common/protocol/measure';
import { type MeasureContext, checkNotStopped, Trial } from '../trial';

/** Starting a process and opening a device is no part of any build's time. */
const startingSeconds = 20;

export interface Held {
  trial: Trial;
  facts: TrialFacts;
}

/** A place for one worker, which is replaced when a configuration costs it its life. */
export class Seat {
  /** Points whose build this seat has. */
  readonly queue: Point[] = [];
  /** Built, and waiting for the reference. */
  readonly unchecked: Candidate[] = [];
  /** Right, and waiting to be timed. */
  readonly untimed: Candidate[] = [];
  /** Held from a build to the end of the launch that it is for. */
  readonly turns = new Mutex();
  builds = 0;
  workerBytes = 0;
  private worker: DriverWorker | undefined;

  constructor(
    private readonly home: MeasureContext,
    private readonly reuse: BuildReuse,
    private readonly hire: () => DriverWorker,
  ) {}

  async hold(job: BundledJob): Promise<Held> {
    checkNotStopped(this.home.signal);
    const known = this.worker?.isAlive ? this.worker : undefined;
    const trial = new Trial({ ...this.home, worker: (this.worker = known ?? this.hire()) }, job);
    const facts = await trial.hold({
      reuse: this.reuse,
      extraSeconds: known ? 0 : startingSeconds,
      onBuilt: () => this.builds++,
    });
    this.workerBytes = Math.max(this.workerBytes, facts.workerBytes);
    return { trial, facts };
  }
}

/** One configuration on its way through the tuner. */
export class Candidate {
  readonly samplesNs: number[] = [];
  private held: Held | undefined;

  /** The untuned pad has no `point` unless it is one of the space. */
  constructor(
    readonly result: TuneResult,
    readonly point: Point | undefined,
    private readonly job: BundledJob,
    private readonly seat: Seat,
  ) {}

  /** Builds it, unless its worker still holds it. */
  async hold(): Promise<Held> {
    if (!this.held?.trial.context.worker.isAlive) this.held = await this.seat.hold(this.job);
    this.result.resources = this.held.facts.resources;
    return this.held;
  }

  async totalsNs(count: number, forMs: number): Promise<number[]> {
    const before = this.held;
    const { trial } = await this.hold();
    // A driver may compile at the first launch.
    if (this.held !== before) await trial.totalsNs(1, 0);
    return trial.totalsNs(count, forMs);
  }

  drop(): void {
    this.held?.trial.drop();
    this.held = undefined;
  }
}

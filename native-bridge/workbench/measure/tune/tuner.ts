import type { BundledJob } from '../../../../core/contract/job';
import type { ReadWriteLock } from '../../../../core/read-write-lock';
import type { Course } from '../../../../core/tune/course';
import { byTime, type TuneResult } from '../../../../core/tune/report';
import type { Point, Space } from '../../../../core/tune/space';
import { Candidate, type Seat } from './candidate';
import { sharesProcessor, workersThatFit } from './crew';
import type { Entrant, Judge } from './judge';
import type { Checkpoint } from './saved';
import { leadersAmong, markFailedUnlessStopped, timeLeaders, timeRoughly } from './timing';
import type { MeasureContext } from '../trial';

export interface TunerParts {
  context: MeasureContext;
  space: Space;
  course: Course;
  seats: [Seat, ...Seat[]];
  judge: Judge;
  /** Timing holds it alone. Every other launch shares it, and on a CPU device so does every compiler. */
  lock: ReadWriteLock;
  /** What configurations are applied to. */
  job: BundledJob;
  /** The pad as the user has it, where that differs from `job`. */
  untunedJob?: BundledJob;
  /** Results are shown as they come. */
  isWatched: boolean;
  elapsedMs(): number;
}

/** How many of the fastest stay built, ready for the final rounds. */
const heldLeaders = 12;
const mostFinals = 3;
/** How many candidates may wait to be timed, for each worker. A guided search is blind to those that do. */
const mostUntimed = { exhaustive: 16, guided: 2 };
/** On a CPU device each batch leaves cores idle, which is worth more where a table shows the results as they come. */
const longestWaitMs = { cpu: 8000, watchedCpu: 2000, gpu: 500 };
const mostQueued = 32;
/** How many configurations a worker builds ahead while another makes the reference. */
const mostUnchecked = 4;

/** Takes configurations through build, check and timing, on several workers at once. */
export class Tuner {
  readonly results: TuneResult[] = [];
  untuned: Candidate | undefined;
  /** The fastest so far, fastest first. */
  private leaders: Candidate[] = [];
  /** Leaders from an earlier tune, whose data files may have changed since. */
  private readonly inherited = new Set<Candidate>();
  /** An earlier tune's reference, for where the untuned pad does not run. */
  private readonly standIn: Candidate | undefined;
  private readonly builders = new Map<string, Seat>();
  private seatsThatFit = Infinity;
  private lastTimingMs = 0;
  private readonly isOnCpu: boolean;

  constructor(
    private readonly parts: TunerParts,
    { results: earlier, standIn }: Checkpoint,
  ) {
    this.isOnCpu = sharesProcessor(parts.context.device);
    this.results.push(...earlier);
    const candidateOf = (result: TuneResult) =>
      new Candidate(result, undefined, parts.space.apply(parts.job, result.config), parts.seats[0]);
    for (const result of earlier.toSorted(byTime).slice(0, heldLeaders)) this.rank(candidateOf(result));
    for (const leader of this.leaders) this.inherited.add(leader);
    this.standIn = standIn && candidateOf({ config: standIn, status: 'ok' });
  }

  async search(): Promise<void> {
    const { seats } = this.parts;
    const [first, ...others] = seats;
    const endings = await Promise.allSettled([this.lead(first), ...others.map((seat) => this.work(seat))]);
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
    // A seat may have been handed points after it had run out of them.
    first.queue.push(...others.flatMap(({ queue }) => queue.splice(0)));
    await this.work(first);
    await this.time(seats);
  }

  checkpoint(): Checkpoint {
    const reference = this.parts.judge.checked?.reference ?? this.standIn?.result.config;
    return { results: this.results, standIn: typeof reference === 'object' ? reference : undefined };
  }

  progress() {
    const { course, seats, elapsedMs } = this.parts;
    return course.progress(this.results.length + seats.flatMap(({ untimed }) => untimed).length, elapsedMs());
  }

  /** Gives the winner. A leader that slips behind one that was not among them brings on another final. */
  async confirm(): Promise<TuneResult | undefined> {
    const noise = this.isOnCpu ? 1.15 : 1.04;
    for (let count = 0; count < mostFinals; count++) {
      // The gain over the untuned pad is a figure that people quote, so it comes from the same rounds.
      const untuned = this.untuned?.result.status === 'ok' && this.leaders.length > 0 ? [this.untuned] : [];
      await timeLeaders([...new Set([...(await this.checkedLeaders(noise)), ...untuned])], noise);
      if (this.leaders.map(({ result }) => result).sort(byTime)[0]?.finalist) break;
    }
    return this.results.filter(({ finalist }) => finalist).sort(byTime)[0];
  }

  private async checkedLeaders(noise: number): Promise<Candidate[]> {
    const { judge, seats } = this.parts;
    for (;;) {
      const leaders = leadersAmong(this.leaders, noise);
      const unchecked = leaders.find((leader) => this.inherited.has(leader));
      if (!unchecked) return leaders;
      this.inherited.delete(unchecked);
      await judge.check(this.entrant(unchecked, seats[0])).catch((error) => markFailedUnlessStopped(unchecked, error));
    }
  }

  /** The first seat begins with the untuned pad, whose output the others may be waiting for. */
  private async lead(seat: Seat): Promise<void> {
    const { untunedJob, job, course, judge } = this.parts;
    const point = course.opensUntuned && !untunedJob ? this.nextFor(seat) : undefined;
    const candidate = point
      ? this.candidateAt(point, seat)
      : new Candidate({ config: {}, status: 'ok' }, undefined, untunedJob ?? job, seat);
    this.untuned = candidate;
    const examining = this.examine(candidate, seat);
    if (this.standIn) void judge.contend(this.entrant(this.standIn, seat));
    await examining;
    await this.work(seat);
  }

  private async work(seat: Seat): Promise<void> {
    for (let point; this.fits(seat) && (point = this.nextFor(seat));) {
      await this.examine(this.candidateAt(point, seat), seat, seat.unchecked.length < mostUnchecked);
      if (!this.parts.judge.isDeciding) await this.catchUp(seat);
    }
    await this.catchUp(seat);
    if (!this.isOnCpu) await this.time([seat]);
  }

  private async catchUp(seat: Seat): Promise<void> {
    for (const candidate of seat.unchecked.splice(0)) await this.examine(candidate, seat);
  }

  private candidateAt(point: Point, seat: Seat): Candidate {
    const { space, job } = this.parts;
    const config = space.configOf(point);
    return new Candidate({ config, status: 'ok' }, point, space.apply(job, config), seat);
  }

  private fits(seat: Seat): boolean {
    return this.parts.seats.indexOf(seat) < this.seatsThatFit;
  }

  /** A point goes to the seat that has its build, so that nothing is built twice. */
  private nextFor(seat: Seat): Point | undefined {
    const { course, elapsedMs } = this.parts;
    if (course.isOutOfTime(elapsedMs())) return undefined;
    while (seat.queue.length === 0) {
      const point = course.next(elapsedMs());
      if (!point) return undefined;
      const key = course.buildKeyOf(point);
      const known = this.builders.get(key);
      const builder = known && this.fits(known) ? known : seat;
      this.builders.set(key, builder);
      // A guided search must not run far ahead of its results.
      if (builder.queue.push(point) > mostQueued && course.strategy === 'guided') return undefined;
    }
    return seat.queue.shift();
  }

  private async examine(candidate: Candidate, seat: Seat, mayDefer = false): Promise<void> {
    try {
      const isChecked = await this.parts.judge.check(this.entrant(candidate, seat), mayDefer);
      if (!isChecked) return void seat.unchecked.push(candidate);
    } catch (error) {
      if (error instanceof HandedOver) {
        if (candidate.point) seat.queue.push(candidate.point);
        return;
      }
      markFailedUnlessStopped(candidate, error);
      return this.record(candidate);
    }
    seat.untimed.push(candidate);
    await this.timeIfDue(seat);
  }

  private entrant(candidate: Candidate, seat: Seat): Entrant {
    const { lock, context } = this.parts;
    const hold = async () => {
      const held = await (this.isOnCpu ? lock.run('shared', () => candidate.hold()) : candidate.hold());
      if (this.seatsThatFit === Infinity) this.seatsThatFit = workersThatFit(context.device, held.facts.bufferBytes);
      if (!this.fits(seat)) throw new HandedOver();
      return held;
    };
    return {
      name: candidate === this.untuned ? 'untuned' : candidate.result.config,
      use: (work) => seat.turns.run(async () => work(await hold())),
    };
  }

  /**
   * On a CPU device timing stops every compiler, so it is done in batches for all seats. Elsewhere a seat times its
   * own candidates, and goes on building rather than queue for the device.
   */
  private async timeIfDue(seat: Seat): Promise<void> {
    const { course, lock, elapsedMs } = this.parts;
    const seats = this.isOnCpu ? this.parts.seats : [seat];
    const isFull = seats.flatMap(({ untimed }) => untimed).length >= seats.length * mostUntimed[course.strategy];
    const waitMs = longestWaitMs[!this.isOnCpu ? 'gpu' : this.parts.isWatched ? 'watchedCpu' : 'cpu'];
    const isLate = elapsedMs() - this.lastTimingMs >= waitMs;
    // Near the end, stopping the compilers for a batch would only add to the wait.
    const isDue = this.isOnCpu
      ? isLate && (this.progress().secondsLeft ?? Infinity) * 1000 > waitMs
      : isLate || lock.isFree;
    if (isFull || isDue) await this.time(seats);
  }

  private async time(seats: readonly Seat[]): Promise<void> {
    if (seats.every(({ untimed }) => untimed.length === 0)) return;
    this.lastTimingMs = this.parts.elapsedMs();
    await this.parts.lock.run('exclusive', async () => {
      const candidates = seats.flatMap(({ untimed }) => untimed);
      await timeRoughly(candidates, this.leaders[0]?.result.medianNs ?? Infinity);
      for (const { untimed } of seats) untimed.splice(0, untimed.filter((each) => candidates.includes(each)).length);
      for (const candidate of candidates) this.record(candidate);
    });
  }

  private record(candidate: Candidate): void {
    const { point, result } = candidate;
    if (!point) return;
    this.results.push(result);
    this.parts.course.tell(point, result.medianNs);
    this.rank(candidate);
  }

  private rank(candidate: Candidate): void {
    if (candidate.result.status !== 'ok') return candidate.drop();
    this.leaders = [...this.leaders, candidate].sort((a, b) => byTime(a.result, b.result));
    for (const beaten of this.leaders.splice(heldLeaders)) if (beaten !== this.untuned) beaten.drop();
  }
}

/** The buffers turned out too large for this many workers to hold them, so another takes the configuration. */
class HandedOver extends Error {}

import type { TuneRequest } from '../contract/measure';
import { limits } from '../limits';
import { seededRandom, shuffled } from '../measure/random';
import type { TuneProgress, TuneResult, TuneSetup } from './report';
import { allowedIndices, GuidedSearch, RandomSearch, type Search } from './search';
import type { Config, Point, Space } from './space';

/** Without a budget, a space up to this size is tried whole, and a larger one for `usualSeconds`. */
const largestExhaustiveSpace = 1000;
const usualSeconds = 120;

/** A guided search needs several results from each worker to have anything to go by. */
const fewestTriesPerWorker = 4;

/** Which configurations a tune tries, and when it has tried enough. */
export class SearchPlan {
  readonly size: number;
  readonly strategy: TuneSetup['strategy'];
  /** More workers than this would stand idle, or search blindly. */
  readonly usefulWorkers: number;
  /** A build may be wanted again long after its first use. */
  readonly revisitsBuilds: boolean;
  /** The first point is the pad's own configuration. */
  readonly opensUntuned: boolean;
  private readonly search: Search;
  private readonly opening: Point[];
  private readonly count: number | undefined;
  private readonly seconds: number | undefined;
  private readonly resumed: number;
  private drawn = 0;
  private isExhausted = false;
  private firstResult: { elapsedMs: number; done: number } | undefined;

  /**
   * The axes in `buildAxes` need a build for each of their values. The configurations in `again` are tried first, and
   * are no part of the budget's count.
   */
  constructor(
    space: Space,
    private readonly buildAxes: number[],
    { count, seconds }: TuneRequest['budget'] = {},
    earlier: readonly TuneResult[] = [],
    again: readonly Config[] = [],
  ) {
    if (count !== undefined) count += again.length;
    const allowed = allowedIndices(space);
    this.size = allowed?.length ?? space.size;
    this.resumed = earlier.length;
    const left = this.size - earlier.length;
    const isWhole = seconds === undefined && left <= (count ?? largestExhaustiveSpace + again.length);
    this.strategy = isWhole ? 'exhaustive' : 'guided';
    this.count = isWhole ? left : count && Math.min(Math.floor(count), left);
    this.seconds = seconds ?? (this.count === undefined ? usualSeconds : undefined);

    // The pad's own values come first. Failing those, the first of the space stands in as the reference.
    const own = space.pointOf(space.untuned);
    const first = own && space.allows(own) ? own : allowed?.[0] === undefined ? undefined : space.pointAt(allowed[0]);
    const isTried = earlier.some(({ config }) => String(space.pointOf(config)) === String(first));
    const opening = [isTried ? undefined : first, ...again.map((config) => space.pointOf(config))];
    this.opening = [...new Map(opening.flatMap((point) => (point ? [[space.indexOf(point), point]] : []))).values()];
    this.opensUntuned = own !== undefined && first === own && !isTried;

    const random = seededRandom(1 + earlier.length);
    const order = allowed && shuffled(allowed, random);
    this.search = isWhole
      ? new RandomSearch(space, random, order && this.groupedByBuild(order, space))
      : new GuidedSearch(space, random, order);
    for (const point of this.opening) this.search.exclude(point);
    for (const { config, medianNs } of earlier) {
      const point = space.pointOf(config);
      if (point) this.search.tell(point, medianNs);
    }

    const builds = buildAxes.reduce((product, axis) => product * (space.values[axis]?.length ?? 1), 1);
    this.revisitsBuilds = (!isWhole || again.length > 0) && builds < space.size;
    const tries = isWhole ? left : Math.ceil((this.count ?? Infinity) / fewestTriesPerWorker);
    this.usefulWorkers = Math.max(1, Math.min(builds, left, tries));
  }

  /** Equal for points that share a build. */
  buildKeyOf(point: Point): string {
    return this.buildAxes.map((axis) => point[axis]).join();
  }

  isOutOfTime(elapsedMs: number): boolean {
    return this.drawn > 0 && elapsedMs >= 1000 * (this.seconds ?? Infinity);
  }

  next(elapsedMs: number): Point | undefined {
    const isSpent = this.drawn >= (this.count ?? Infinity) || this.resumed + this.drawn >= limits.tuneTrials;
    if (this.isExhausted || isSpent || this.isOutOfTime(elapsedMs)) return undefined;
    const point = this.opening.shift() ?? this.search.next();
    if (point) this.drawn++;
    else this.isExhausted = true;
    return point;
  }

  tell(point: Point, timeNs: number | undefined): void {
    this.search.tell(point, timeNs);
  }

  /** `done` counts resumed results too. The time left goes by the pace since the first result, after all start-up. */
  progress(done: number, elapsedMs: number): Omit<TuneProgress, 'phase'> {
    const { count, seconds, resumed } = this;
    if (done > resumed) this.firstResult ??= { elapsedMs, done };
    const since = this.firstResult ?? { elapsedMs, done };
    const total = count === undefined ? undefined : resumed + count;
    const msEach = done >= since.done + 2 ? (elapsedMs - since.elapsedMs) / (done - since.done) : undefined;
    const byPace = msEach === undefined ? Infinity : (((total ?? this.size) - done) * msEach) / 1000;
    const secondsLeft = Math.min(byPace, Math.max(0, (seconds ?? Infinity) - elapsedMs / 1000));
    return {
      done,
      total,
      fraction: Math.min(1, Math.max(done / Math.max(1, total ?? this.size), elapsedMs / 1000 / (seconds ?? Infinity))),
      secondsLeft: secondsLeft < Infinity ? secondsLeft : undefined,
    };
  }

  /** Points that share a build come together, so that none need be kept. The list is taken from its end, so the opening's come last. */
  private groupedByBuild(indices: number[], space: Space): number[] {
    const groups = new Map(this.opening.map((point) => [this.buildKeyOf(point), [] as number[]]));
    for (const index of indices) {
      const key = this.buildKeyOf(space.pointAt(index));
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      group.push(index);
    }
    return [...groups.values()].flat().reverse();
  }
}

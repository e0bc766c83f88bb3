import { type Random, randomBelow } from '../measure/random';
import type { Point, Space } from './space';

/** Chooses what to try next. Several points may be out before any is told. */
export interface Search {
  /** Nothing, once no untried point can be found. */
  next(): Point | undefined;
  /** A point that failed has no time. One that `next` never gave, as after a resume, counts as tried too. */
  tell(point: Point, timeNs: number | undefined): void;
  /** For a point that is being tried without `next`. */
  exclude(point: Point): void;
}

/** Beyond this many combinations, the allowed points are never listed. */
const largestListedSpace = 100_000;

/** The indices of the points that meet the conditions, in a space that is small enough to list. */
export function allowedIndices(space: Space): number[] | undefined {
  if (space.size > largestListedSpace) return undefined;
  return Array.from({ length: space.size }, (_, index) => index).filter((index) => space.allows(space.pointAt(index)));
}

const drawsBeforeGivingUp = 50_000;
/** A mended point starts afresh this often, in case its other values leave no way to meet a condition. */
const mendsOfOnePoint = 2000;

/** Draws at random, and no point comes twice. On a listed space it ends up exhaustive. */
export class RandomSearch implements Search {
  protected readonly tried = new Set<number>();
  /** Too few points meet the conditions for chance alone to find them. */
  private isSparse = false;

  /** `untried` lists the allowed points, where they are few enough, in random order. They are taken from its end. */
  constructor(
    protected readonly space: Space,
    protected readonly random: Random,
    private readonly untried: number[] | undefined,
  ) {}

  next(): Point | undefined {
    return this.take(this.draw());
  }

  tell(point: Point, _timeNs?: number): void {
    this.take(point);
  }

  exclude(point: Point): void {
    this.take(point);
  }

  protected take(point: Point | undefined): Point | undefined {
    if (point) this.tried.add(this.space.indexOf(point));
    return point;
  }

  protected isOpen(point: Point): boolean {
    return !this.tried.has(this.space.indexOf(point)) && this.space.allows(point);
  }

  private draw(): Point | undefined {
    const { untried, space } = this;
    if (untried) {
      for (let index; (index = untried.pop()) !== undefined;) if (!this.tried.has(index)) return space.pointAt(index);
      return undefined;
    }
    for (let draw = 0; !this.isSparse && draw < drawsBeforeGivingUp; draw++) {
      const point = this.anyPoint();
      if (this.isOpen(point)) return point;
    }
    this.isSparse = true;
    return this.drawByMending();
  }

  /** Draws again only the values that a broken condition depends on, so the conditions need not all be met at once. */
  private drawByMending(): Point | undefined {
    let point = this.anyPoint();
    for (let draw = 1; draw <= drawsBeforeGivingUp; draw++) {
      const broken = this.space.brokenBy(point);
      if (broken === undefined && this.isOpen(point)) return point;
      const axes = broken === undefined || draw % mendsOfOnePoint === 0 ? undefined : this.space.axesOf(broken);
      const before = point;
      point = this.anyPoint().map((digit, axis) => (axes && !axes.includes(axis) ? (before[axis] ?? 0) : digit));
    }
    return undefined;
  }

  private anyPoint(): Point {
    return this.space.values.map(({ length }) => randomBelow(length, this.random));
  }
}

const openingPoints = 8;
const candidatesPerPoint = 48;
const goodShare = 0.15;
const mostGood = 12;
const mostOthers = 300;
const explorationShare = 0.1;

/**
 * A tree-structured Parzen estimator. It varies the best points so far, and of those variations takes the one that
 * most resembles the good points and least the others, whole points at a time so that it sees how names interact.
 */
export class GuidedSearch extends RandomSearch {
  /** Fastest first. */
  private readonly seen: { point: Point; timeNs: number }[] = [];

  override next(): Point | undefined {
    const goodCount = Math.min(mostGood, Math.ceil(goodShare * this.seen.length));
    const good = this.seen.slice(0, goodCount).flatMap(({ point, timeNs }) => (timeNs < Infinity ? [point] : []));
    if (this.seen.length < openingPoints || good.length === 0 || this.random() < explorationShare) return super.next();

    const stride = Math.ceil(this.seen.length / mostOthers);
    const others = this.seen.flatMap(({ point }, rank) => (rank >= good.length && rank % stride === 0 ? [point] : []));
    let best: { point: Point; score: number } | undefined;
    for (let count = 0; count < candidatesPerPoint; count++) {
      // Squaring favours the very best.
      const point = this.vary(good[Math.floor(this.random() ** 2 * good.length)] ?? []);
      if (!this.isOpen(point)) continue;
      const score = this.density(point, good) / this.density(point, others);
      if (!best || score > best.score) best = { point, score };
    }
    return best ? this.take(best.point) : super.next();
  }

  override tell(point: Point, timeNs = Infinity): void {
    super.tell(point);
    const rank = this.seen.findIndex((other) => other.timeNs > timeNs);
    this.seen.splice(rank < 0 ? this.seen.length : rank, 0, { point, timeNs });
  }

  /** Changes about two names, most often to a value nearby. */
  private vary(point: Point): Point {
    return point.map((digit, axis) => {
      const count = this.space.values[axis]?.length ?? 1;
      if (this.random() >= Math.min(0.5, 2 / point.length)) return digit;
      const step = (1 + Math.floor((this.random() ** 2 * count) / 4)) * (this.random() < 0.5 ? 1 : -1);
      const isNear = this.random() < 0.8 && digit + step >= 0 && digit + step < count;
      return isNear ? digit + step : randomBelow(count, this.random);
    });
  }

  private density(point: Point, among: readonly Point[]): number {
    const widths = this.space.values.map(({ length }) => Math.max(0.7, length / 6));
    const likeness = (other: Point) =>
      Math.exp(
        -point.reduce((far, digit, axis) => far + Math.abs(digit - (other[axis] ?? 0)) / (widths[axis] ?? 1), 0),
      );
    return among.reduce((total, other) => total + likeness(other), Number.MIN_VALUE);
  }
}

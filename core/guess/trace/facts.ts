import { isFloat } from '../../data/scalar';
import { add, type Form, hull, type Range, type Unknown } from './form';

/** What the tests passed on the way to a point in the body say about the unknowns. */
export interface Facts {
  ranges: ReadonlyMap<Unknown, Range>;
  /** Forms of several unknowns that are at most zero. */
  limits: readonly Form[];
}

export const noFacts: Facts = { ranges: new Map(), limits: [] };

const maxLimits = 24;
const maxLimitsCombined = 6;
const slack = 1e-9;

export const rangeOfUnknown = (facts: Facts, unknown: Unknown): Range => facts.ranges.get(unknown) ?? unknown.range;

const highestOfTerm = (facts: Facts, unknown: Unknown, factor: number) =>
  Math.abs(factor) < slack ? 0 : factor * rangeOfUnknown(facts, unknown)[factor > 0 ? 1 : 0];

function factorIn(form: Form, unknown: Unknown): number {
  for (const term of form.terms) if (term.unknown === unknown) return term.factor;
  return 0;
}

/** The highest value of `sign * form - times * limit`, taking each unknown by itself. */
function highestAlone(facts: Facts, form: Form, sign: number, limit?: Form, times = 0): number {
  let sum = sign * form.constant;
  for (const { unknown, factor } of form.terms)
    sum += highestOfTerm(facts, unknown, sign * factor - (limit ? times * factorIn(limit, unknown) : 0));
  if (!limit) return sum;
  for (const { unknown, factor } of limit.terms)
    if (factorIn(form, unknown) === 0) sum += highestOfTerm(facts, unknown, -times * factor);
  return sum - times * limit.constant;
}

/** The highest value of `sign * form`. Subtracting a limit never lowers a form, and often cancels its unknowns. */
function highest(facts: Facts, start: Form, sign: number): number {
  let form = start;
  let best = highestAlone(facts, form, sign);
  for (let round = 0; round < maxLimitsCombined && form.terms.length > 0; round++) {
    let choice: [Form, number] | undefined;
    for (const limit of facts.limits) {
      for (const { unknown, factor } of limit.terms) {
        const times = (sign * factorIn(form, unknown)) / factor;
        if (times <= 0) continue;
        const bound = highestAlone(facts, form, sign, limit, times);
        // With two unbounded unknowns, cancelling one is progress although the bound stays infinite.
        const cancelsUnbounded = !choice && best === Infinity && highestOfTerm(facts, unknown, factor) === Infinity;
        if (bound < best - slack || cancelsUnbounded) [best, choice] = [bound, [limit, times]];
      }
    }
    if (!choice) break;
    form = add(form, choice[0], -sign * choice[1]);
  }
  return isFloat(start.scalar) ? best : Math.floor(best + 1e-6);
}

export function rangeOf(facts: Facts, form: Form): Range {
  if (form.terms.length === 0) return [form.constant, form.constant];
  return [0 - highest(facts, form, -1), highest(facts, form, 1)];
}

/** Wider than `rangeOf` at times, and much cheaper. */
export function roughRangeOf(facts: Facts, form: Form): Range {
  return [0 - highestAlone(facts, form, -1), highestAlone(facts, form, 1)];
}

/** Adds limits that hold by construction, and so need no check. */
export function withLimits(facts: Facts, limits: Form[]): Facts {
  const added = limits.filter(
    (limit) => limit.terms.length > 1 && Number.isFinite(limit.constant) && !facts.limits.includes(limit),
  );
  return added.length > 0 ? { ranges: facts.ranges, limits: [...facts.limits, ...added].slice(-maxLimits) } : facts;
}

/** The facts once `limit` is at most zero. Undefined when it cannot be. */
function assumeOne(facts: Facts, limit: Form): Facts | undefined {
  if (highest(facts, limit, -1) < 0) return undefined;
  if (highestAlone(facts, limit, 1) <= 0) return facts;
  const ranges = new Map(facts.ranges);
  for (const { unknown, factor } of limit.terms) {
    let room = -limit.constant;
    for (const other of limit.terms)
      if (other.unknown !== unknown) room += highestOfTerm(facts, other.unknown, -other.factor);
    const [low, high] = rangeOfUnknown(facts, unknown);
    const edge = room / factor;
    if (!Number.isFinite(edge)) continue;
    const range: Range =
      factor > 0
        ? [low, Math.min(high, unknown.isReal ? edge : Math.floor(edge + slack))]
        : [Math.max(low, unknown.isReal ? edge : Math.ceil(edge - slack)), high];
    if (range[0] > range[1]) return undefined;
    ranges.set(unknown, range);
  }
  return withLimits({ ranges, limits: facts.limits }, [limit]);
}

export function assume(facts: Facts, limits: Form[]): Facts | undefined {
  return limits.reduce<Facts | undefined>((sofar, limit) => sofar && assumeOne(sofar, limit), facts);
}

/** What holds on both of two paths. */
export function commonFacts(a: Facts, b: Facts): Facts {
  if (a === b) return a;
  const ranges = new Map<Unknown, Range>();
  for (const [unknown, range] of a.ranges) {
    const other = b.ranges.get(unknown);
    if (!other) continue;
    const both = hull(range, other);
    if (both[0] > unknown.range[0] || both[1] < unknown.range[1]) ranges.set(unknown, both);
  }
  return { ranges, limits: a.limits.filter((limit) => b.limits.includes(limit)) };
}

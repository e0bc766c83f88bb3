// How the numbers that a loop changes move from trip to trip, found by quiet passes over its body.
import { isFloat } from '../../data/scalar';
import type { Declaration } from '../../source/ast';
import { truthOf } from './compare';
import { type Facts, rangeOf } from './facts';
import {
  add,
  anyValue,
  constant,
  type Form,
  hull,
  isConstant,
  multiplyRanges,
  type Range,
  scale,
  subtract,
  within,
} from './form';
import type { Machine } from './machine';
import { fromVague, type Sources } from './sources';
import { type Loop, runTrip } from './trip';
import { mapForms, zipForms } from './values';

/** A number that the loop changes. */
export interface Carried {
  start: Form;
  /** What each trip adds, when that does not depend on the trips before. */
  step?: Form;
  /** Without a step: the values that it takes at the start of a trip. */
  range: Range;
  sources: Sources;
}

/** Runs `work` from a copy of the current state, in which each carried number is replaced, and records nothing. */
function quietPass<T>(
  machine: Machine,
  variables: Declaration[],
  replace: (form: Form, index: number) => Form,
  work: () => T,
): T {
  const { isQuiet, frame, values, facts } = machine;
  machine.isQuiet = true;
  machine.frame = { ...frame, returns: [], gotos: new Map() };
  machine.values = new Map(values);
  substitute(machine, variables, replace);
  const result = work();
  machine.resume({ values, facts });
  Object.assign(machine, { isQuiet, frame });
  return result;
}

export function substitute(
  { values }: Machine,
  variables: Declaration[],
  replace: (form: Form, index: number) => Form,
): void {
  let index = 0;
  for (const variable of variables) {
    const value = values.get(variable);
    if (value)
      values.set(
        variable,
        mapForms(value, (form) => replace(form, index++)),
      );
  }
}

/** What each carried number has become after one trip. Undefined when no trip comes to its end. */
function afterTrip(
  machine: Machine,
  loop: Loop,
  variables: Declaration[],
  replace: (form: Form, index: number) => Form,
) {
  const heads: Form[] = [];
  const noteHead = (form: Form, index: number) => (heads[index] = { ...replace(form, index) });
  return quietPass(machine, variables, noteHead, () => {
    const before = new Map(machine.values);
    runTrip(machine, loop, []);
    if (!machine.isReached) return undefined;
    const ends = new Map<Form, Form>();
    for (const variable of variables) {
      const [head, end] = [before.get(variable), machine.values.get(variable)];
      if (head && end) zipForms(head, end, (from, to) => (ends.set(from, to), to));
    }
    return { facts: machine.facts, numbers: heads.map((head) => ({ head, end: ends.get(head) ?? head })) };
  });
}

export function findCarried(machine: Machine, loop: Loop, variables: Declaration[]): Carried[] | undefined {
  const starts: Form[] = [];
  const trip = afterTrip(machine, loop, variables, (start) => {
    starts.push(start);
    return { ...add(start, within([-Infinity, Infinity], start.scalar, 0n, { meaning: 'trip' })), sources: 0n };
  });
  return trip?.numbers.map(({ head, end }, index): Carried => {
    const start = starts[index] ?? head;
    const change = subtract(end, head);
    const range = rangeOf(trip.facts, change);
    const isSteady = change.terms.every(({ unknown }) => unknown.meaning !== 'trip' || unknown.range[0] === 0);
    const sources = end.sources;
    const step = isConstant(change) ? change : within(range, start.scalar, sources);
    const isBounded = Number.isFinite(range[1] - range[0]) && isSteady;
    return {
      start,
      step: isBounded ? { ...step, added: end.added & ~start.added } : undefined,
      range: machine.range(start),
      sources: sources | start.sources,
    };
  });
}

/** A carried number at the start of trip number `trip`. */
function valueAt(machine: Machine, { start, step, range, sources }: Carried, trip: Form): Form {
  if (!step)
    return isFloat(start.scalar)
      ? anyValue(start.scalar, sources)
      : { ...within(range, start.scalar, sources), added: start.added };
  if (isConstant(step)) return add(start, scale(trip, step.constant, step.sources));
  const [least, most] = machine.range(step);
  const extra = multiplyRanges([0, most - least], machine.range(trip));
  const base = most <= 0 ? most : least;
  return add(add(start, scale(trip, base)), within(extra, start.scalar, sources), most <= 0 ? -1 : 1);
}

export const atTrip = (machine: Machine, carried: Carried[], trip: Form) => (form: Form, index: number) =>
  carried[index] ? valueAt(machine, carried[index], trip) : form;

export const tripNumber = (last: number, sources: Sources) => within([0, last], 'long', sources, { meaning: 'trip' });

/** How many trips the loop's own test allows, and what that depends on. */
export function countTrips(machine: Machine, loop: Loop, variables: Declaration[], carried: Carried[]) {
  const trip = tripNumber(Infinity, 0n);
  const replace = atTrip(
    machine,
    carried.map((entry) => ({ ...entry, range: [-Infinity, Infinity] })),
    trip,
  );
  return quietPass(machine, variables, replace, () => {
    const test = loop.condition ? truthOf(machine, machine.evaluate(loop.condition)) : constant(1);
    const facts: Facts | undefined = machine.factsIf(test, true);
    return { trips: facts ? rangeOf(facts, trip)[1] + 1 : 0, sources: test.sources };
  });
}

/** Grows the ranges of the numbers without a step until they cover every trip. */
export function widen(machine: Machine, loop: Loop, variables: Declaration[], carried: Carried[], trip: Form): void {
  const isLoose = (entry: Carried) => !entry.step && !isFloat(entry.start.scalar);
  for (let round = 0; round < 2 && carried.some(isLoose); round++) {
    const result = afterTrip(machine, loop, variables, atTrip(machine, carried, trip));
    result?.numbers.forEach(({ end }, index) => {
      const entry = carried[index];
      if (!entry || !isLoose(entry)) return;
      const [low, high] = hull(entry.range, rangeOf(result.facts, end));
      const isGrowing = round > 0 && (low < entry.range[0] || high > entry.range[1]);
      entry.range = isGrowing
        ? [low < entry.range[0] ? -Infinity : low, high > entry.range[1] ? Infinity : high]
        : [low, high];
      entry.sources |= end.sources | (isGrowing ? fromVague : 0n);
    });
  }
}

export function hasSettledNumber(machine: Machine, variables: Declaration[], carried: Carried[]): boolean {
  let isSettled = false;
  substitute(machine, variables, (form, index) => {
    isSettled ||= !carried[index]?.step && !isFloat(form.scalar) && isConstant(form);
    return form;
  });
  return isSettled;
}

import type { Declaration, Statement } from '../../source/ast';
import { effectsOf } from '../syntax';
import { truthOf } from './compare';
import { widenCounts, type Count } from './counters';
import { rangeOf, type Facts } from './facts';
import {
  add,
  anyValue,
  constant,
  hull,
  isConstant,
  isReal,
  multiplyRanges,
  scale,
  subtract,
  within,
  type Form,
  type Range,
} from './form';
import { mergeStates, type Machine, type State } from './machine';
import { fromGroup, fromVague, overlaps, type Sources } from './sources';
import { mapForms, zipForms } from './values';

export type Loop = Extract<Statement, { kind: 'for' | 'while' | 'do' }>;

const maxUnrolledTrips = 40;
/** Past this many steps in one pass, loops are no longer unrolled. */
const maxUnrollingSteps = 6000;
/** What a loop costs when nothing says how long it runs. */
const assumedTrips = 16;

/** Runs the test and one trip. The machine is left where the next trip starts. */
function runTrip(machine: Machine, loop: Loop, exits: (State | undefined)[], testsFirst = true): Sources {
  const { frame } = machine;
  const { breaks, continues } = frame;
  const test = loop.condition && testsFirst ? truthOf(machine, machine.evaluate(loop.condition)) : constant(1);
  exits.push(machine.fork(machine.factsIf(test, false)));
  const facts = machine.factsIf(test, true);
  machine.resume(facts && { values: machine.values, facts });
  [frame.breaks, frame.continues] = [[], []];
  const { isUnderGroupTest } = machine;
  machine.isUnderGroupTest ||= overlaps(test.sources, fromGroup);
  machine.execute(loop.body);
  machine.isUnderGroupTest = isUnderGroupTest;
  machine.resume(mergeStates([machine.leave(), ...frame.continues]));
  if (loop.kind === 'for' && loop.step && machine.isReached) machine.evaluate(loop.step);
  exits.push(...frame.breaks);
  [frame.breaks, frame.continues] = [breaks, continues];
  return test.sources;
}

/** A number that the loop changes. */
interface Carried {
  start: Form;
  /** What each trip adds, when that does not depend on the trips before. */
  step?: Form;
  /** Without a step: the values that it takes at the start of a trip. */
  range: Range;
  sources: Sources;
}

/** Runs `work` from a copy of the current state, in which each carried number is replaced, and records nothing. */
function trial<T>(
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

function substitute({ values }: Machine, variables: Declaration[], replace: (form: Form, index: number) => Form): void {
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
  return trial(machine, variables, noteHead, () => {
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

function findCarried(machine: Machine, loop: Loop, variables: Declaration[]): Carried[] | undefined {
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
    return isReal(start.scalar)
      ? anyValue(start.scalar, sources)
      : { ...within(range, start.scalar, sources), added: start.added };
  if (isConstant(step)) return add(start, scale(trip, step.constant, step.sources));
  const [least, most] = machine.range(step);
  const extra = multiplyRanges([0, most - least], machine.range(trip));
  const base = most <= 0 ? most : least;
  return add(add(start, scale(trip, base)), within(extra, start.scalar, sources), most <= 0 ? -1 : 1);
}

const atTrip = (machine: Machine, carried: Carried[], trip: Form) => (form: Form, index: number) =>
  carried[index] ? valueAt(machine, carried[index], trip) : form;

const tripNumber = (last: number, sources: Sources) => within([0, last], 'long', sources, { meaning: 'trip' });

/** How many trips the loop's own test allows, and what that depends on. */
function countTrips(machine: Machine, loop: Loop, variables: Declaration[], carried: Carried[]) {
  const trip = tripNumber(Infinity, 0n);
  const replace = atTrip(
    machine,
    carried.map((entry) => ({ ...entry, range: [-Infinity, Infinity] })),
    trip,
  );
  return trial(machine, variables, replace, () => {
    const test = loop.condition ? truthOf(machine, machine.evaluate(loop.condition)) : constant(1);
    const facts: Facts | undefined = machine.factsIf(test, true);
    return { trips: facts ? rangeOf(facts, trip)[1] + 1 : 0, sources: test.sources };
  });
}

/** Grows the ranges of the numbers without a step until they cover every trip. */
function widen(machine: Machine, loop: Loop, variables: Declaration[], carried: Carried[], trip: Form): void {
  const isLoose = (entry: Carried) => !entry.step && !isReal(entry.start.scalar);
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

function hasSettledNumber(machine: Machine, variables: Declaration[], carried: Carried[]): boolean {
  let isSettled = false;
  substitute(machine, variables, (form, index) => {
    isSettled ||= !carried[index]?.step && !isReal(form.scalar) && isConstant(form);
    return form;
  });
  return isSettled;
}

/** Covers all remaining trips in one pass. */
function summarise(
  machine: Machine,
  loop: Loop,
  variables: Declaration[],
  carried: Carried[],
  counts: Count[],
  exits: (State | undefined)[],
): void {
  const { trips, sources } = countTrips(machine, loop, variables, carried);
  const trip = tripNumber(trips, sources);
  const { facts, weight, frame } = machine;
  const returnCount = frame.returns.length;
  if (!machine.isQuiet) widen(machine, loop, variables, carried, trip);
  else for (const entry of carried) entry.range = [-Infinity, Infinity];
  for (const { start, step } of carried) {
    if (!step || !isConstant(step) || isReal(step.scalar)) continue;
    machine.uses.scale |= step.added;
    if (step.constant > 0) machine.uses.window |= start.subtracted;
  }
  substitute(machine, variables, atTrip(machine, carried, trip));
  if (machine.isQuiet) {
    // The effect on the carried numbers is all that a trial needs.
    const test = loop.condition && !effectsOf(loop).hasJump && truthOf(machine, machine.evaluate(loop.condition));
    machine.facts = (test && machine.factsIf(test, false)) || machine.facts;
    exits.push(machine.leave());
    return;
  }
  widenCounts(counts, trips * weight, sources);
  machine.uses.repeat |= sources;
  if (carried.some(({ step, start }) => !step && !isReal(start.scalar))) machine.uses.openLoop |= sources;
  machine.trace.hasOpenLoop ||= trips === Infinity;
  machine.weight *= Math.max(1, trips < Infinity ? trips : assumedTrips);
  runTrip(machine, loop, exits);
  machine.weight = weight;
  const isEndless = !exits.some(Boolean) && frame.returns.length === returnCount && frame.gotos.size === 0;
  if (isEndless) {
    machine.resume({ values: machine.values, facts });
    machine.fault('endless', sources);
    exits.push(machine.leave());
  }
}

export function runLoop(machine: Machine, loop: Loop): void {
  const exits: (State | undefined)[] = [];
  if (loop.kind === 'do') runTrip(machine, loop, exits, false);
  const variables = [...effectsOf(loop).changedNames].flatMap((name) => machine.frame.names.get(name) ?? []);
  const earlierCounts = machine.counts.length;
  let carried = machine.isReached ? findCarried(machine, loop, variables) : undefined;
  const counts = machine.counts.slice(earlierCounts);
  // A stride that halves or doubles is no multiple of the trip's number, but there are few such trips.
  if (carried && machine.mode !== 'survey' && !machine.isQuiet && hasSettledNumber(machine, variables, carried)) {
    const { trips } = countTrips(machine, loop, variables, carried);
    if (trips === Infinity || trips <= maxUnrolledTrips) {
      for (let trip = 0; trip < maxUnrolledTrips && machine.isReached; trip++) {
        if (machine.trace.steps > maxUnrollingSteps || !hasSettledNumber(machine, variables, carried)) break;
        runTrip(machine, loop, exits);
      }
      if (machine.isReached) carried = findCarried(machine, loop, variables);
    }
  }
  if (machine.isReached && carried) summarise(machine, loop, variables, carried, counts, exits);
  else if (machine.isReached) runTrip(machine, loop, exits);
  machine.resume(mergeStates(exits));
}

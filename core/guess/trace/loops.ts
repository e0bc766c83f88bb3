import { isFloat } from '../../data/scalar';
import type { Declaration } from '../../source/ast';
import { effectsOf } from './effects';
import {
  atTrip,
  type Carried,
  countTrips,
  findCarried,
  hasSettledNumber,
  substitute,
  tripNumber,
  widen,
} from './carried';
import { truthOf } from './compare';
import { type Count, widenCounts } from './counters';
import { isConstant } from './form';
import { type Machine, mergeStates, type State } from './machine';
import { type Loop, runTrip } from './trip';

const maxUnrolledTrips = 40;
/** Past this many steps in one pass, loops are no longer unrolled. */
const maxUnrollingSteps = 6000;
/** What a loop costs when nothing says how long it runs. */
const assumedTrips = 16;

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
    if (!step || !isConstant(step) || isFloat(step.scalar)) continue;
    machine.uses.scale |= step.added;
    if (step.constant > 0) machine.uses.window |= start.subtracted;
  }
  substitute(machine, variables, atTrip(machine, carried, trip));
  if (machine.isQuiet) {
    // The effect on the carried numbers is all that a quiet pass needs.
    const test = loop.condition && !effectsOf(loop).hasJump && truthOf(machine, machine.evaluate(loop.condition));
    machine.facts = (test && machine.factsIf(test, false)) || machine.facts;
    exits.push(machine.leave());
    return;
  }
  widenCounts(counts, trips * weight, sources);
  machine.uses.repeat |= sources;
  if (carried.some(({ step, start }) => !step && !isFloat(start.scalar))) machine.uses.openLoop |= sources;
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
  const variables = [...effectsOf(loop).changed].filter((variable) => machine.values.has(variable));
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

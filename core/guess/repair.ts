import { isFloat } from '../data/scalar';
import { withNumbers } from './proposal';
import { canLaunch, isGroupFree } from './groups';
import { type Data, laneScalars, type ScalarInput } from './inputs';
import { roleByName } from './names';
import type { Proposal, Choice, Problem } from './problem';
import { withRowsApart } from './rows';
import { isCertain } from './shapes';
import { wrappedTo } from './trace/form';
import { fromAnyAxis, fromGroup, overlaps, type Sources } from './trace/sources';
import type { Trace } from './trace/trace';
import { judge, worthwhileGain } from './verdict';

const maxRepairs = 6;
/** A change that saves this much is taken at once. */
const decisiveGain = 30;

const overrunLengths = ({ faults }: Trace) => [...new Set(faults.flatMap((fault) => fault.length || []))].slice(0, 2);
const matchedValues = (trace: Trace) => [...trace.matchedValues].slice(0, 4);

function* otherNumbers({ choice, numbers }: Proposal, inputs: ScalarInput[], values: number[]): Generator<Choice> {
  for (const value of new Set(values))
    for (const input of inputs) if (value !== numbers.get(input)) yield withNumbers(choice, [[input, value]]);
}

function* otherData({ buffers }: Problem, { choice, trace }: Proposal, suspects: Sources): Generator<Choice> {
  for (const input of buffers.filter(({ source }) => overlaps(source, suspects))) {
    const highs = laneScalars(input).every(isFloat) ? [100, 0.01] : [...overrunLengths(trace), 16, 4, 2, 100, 1];
    const options: Data[] = [
      ...highs.map((high) => ({ low: 0, high })),
      { low: 1, high: 4 },
      { low: 8, high: 16 },
      ...[1, -1, ...matchedValues(trace)].map((low) => ({ low, high: low + 1 })),
      { low: -1, high: 1 },
    ];
    for (const data of options) yield { ...choice, data: new Map([...choice.data, [input, data]]) };
  }
}

/** For a body that works only where a buffer equals both a constant and an argument: gives the constant to both. */
function* agreeing({ buffers, survey }: Problem, { choice, trace }: Proposal, flags: ScalarInput[]): Generator<Choice> {
  if (trace.writes || flags.length === 0) return;
  for (const input of buffers.filter(({ source }) => overlaps(source, survey.uses.matched)))
    for (const value of matchedValues(trace).filter(Number.isSafeInteger)) {
      const sameBits = ({ scalar }: ScalarInput) => wrappedTo(value, scalar);
      const data = new Map([...choice.data, [input, { low: value, high: value + 1 }]]);
      yield withNumbers({ ...choice, data }, new Map(flags.map((flag) => [flag, sameBits(flag)])));
    }
}

function* otherRanges(
  problem: Problem,
  { choice, geometry, trace, numbers }: Proposal,
  suspects: Sources,
): Generator<Choice> {
  const { global, local } = geometry;
  if (local && isGroupFree(problem) && overlaps(suspects, fromGroup)) {
    const scales = [0.5, 0.25, 2, 4, 0.125, 1 / 16];
    const resized = [
      ...scales.map((times) => local.map((size) => size * times)),
      ...scales.flatMap((times) => (local.length > 1 ? local.map((size, axis) => local.with(axis, size * times)) : [])),
    ];
    for (const other of resized.filter((size) => canLaunch(problem, size))) {
      yield { ...choice, local: other };
      // An argument named like the group's size may mean a block of the data.
      const named = [...numbers].filter(([input]) => problem.roles.get(input) === 'groupSize');
      if (named.length > 0) yield { ...withNumbers(choice, named), local: other };
    }
  }
  const goesNegative = trace.faults.some((fault) => fault.kind === 'negative' && overlaps(fault.sources, fromAnyAxis));
  if (goesNegative && !problem.known.global && !problem.known.offset)
    for (const start of [1, 2, 4, 16]) yield { ...choice, offset: global.map(() => start) };
}

/** Choices that differ from a proposal's in the suspects, the likeliest first. */
function* alternatives(
  problem: Problem,
  proposal: Proposal,
  suspects: Sources,
  keepsSizes: boolean,
): Generator<Choice> {
  const { numbers, roles, known } = problem;
  const { choice, trace } = proposal;
  const { extent } = choice;
  const open = numbers.filter((input) => overlaps(input.source, suspects) && !(input.name in known.scalars));
  const [reals, integers] = [open.filter((input) => !roles.has(input)), open.filter((input) => roles.has(input))];
  const extents = integers.filter((input) => roles.get(input) === 'extent');
  // A smaller pitch would hide an overrun of the user's buffer by making its rows overlap.
  const others = integers.filter((input) => !extents.includes(input) && !(keepsSizes && roles.get(input) === 'pitch'));
  const blamesGroup = trace.faults.some(({ sources }) => (sources & ~fromAnyAxis) === fromGroup);
  if (blamesGroup) yield* otherRanges(problem, proposal, suspects);
  // Strides, dilations and the like often make sense only together.
  const factors = integers.filter(
    (input) => !['extent', 'offset'].includes(roleByName(input.name) ?? '') && roles.get(input) !== 'pitch',
  );
  if (factors.length > 2) yield withNumbers(choice, new Map(factors.map((input) => [input, 1])));
  const flags = integers.filter((input) => roles.get(input) === 'flag');
  yield* agreeing(problem, proposal, flags);
  yield* otherData(problem, proposal, suspects);
  const lengths = overrunLengths(trace);
  yield* otherNumbers(proposal, others, [1, 0, ...matchedValues(trace), ...lengths, 2, 4, 16, extent, extent ** 2]);
  yield* otherNumbers(proposal, reals, [1, 0.5, 0, 100]);
  if (!blamesGroup) yield* otherRanges(problem, proposal, suspects);
  if (!keepsSizes)
    yield* otherNumbers(proposal, extents, [...lengths, extent / 4, 16, 4, extent * 4, extent ** 2, 1, 0]);
}

const sizedCount = ({ trace }: Proposal) => [...trace.accesses.values()].filter((list) => list.every(isCertain)).length;

/** Changes one thing at a time for as long as that helps. */
export function repair(problem: Problem, start: Proposal, keepsSizes: boolean): Proposal {
  let [best, verdict] = [start, judge(problem, start)];
  const isSpent = problem.observer.allowance();
  const isSettled = () => verdict.cost <= 1 || isSpent();
  for (let round = 0; round < maxRepairs && !isSettled(); round++) {
    const from = best;
    const before = verdict.cost;
    for (const choice of alternatives(problem, from, verdict.suspects, keepsSizes)) {
      const other = withRowsApart(problem, choice);
      const otherVerdict = judge(problem, other);
      // A fault also goes away when its code is skipped or no longer understood. That does not count as a repair.
      const keepsWork = !from.trace.writes || sizedCount(other) >= sizedCount(from);
      const gain = verdict.cost - otherVerdict.cost;
      if (gain > (from.trace.writesValues ? worthwhileGain : 0) && keepsWork) [best, verdict] = [other, otherVerdict];
      if (isSettled() || verdict.cost < before - decisiveGain) break;
    }
    if (best === from) break;
  }
  return best;
}

import { elementCount } from '../types/cl-type';
import { withNumbers } from './candidate';
import { followKnown } from './follow';
import { canLaunch, hasManyGroups, isGroupFree, preferredGroup } from './groups';
import { laneScalars, type Data } from './inputs';
import { roleByName } from './names';
import { sourcesWithRole, type Candidate, type Choice, type Problem } from './problem';
import { withRowsApart } from './rows';
import { isCertain, limitBytes, maxGuessedBytes, neededBytes } from './shapes';
import { isReal } from './trace/form';
import type { Trace } from './trace/trace';
import { axes, fromAnyAxis, fromGroup, fromVague, overlaps, type Sources } from './trace/sources';

/** By dimensions: the default extents to try, in steps wide enough that a small edit seldom moves to the next. */
const ladders = [
  [1024, 256, 64, 16, 4],
  [256, 64, 16, 4],
  [32, 16, 8, 4],
];

/** Expressions evaluated over all work-items: a few milliseconds on a CPU, and seconds on the emulator. */
const maxOperations = 12e6;
/** Sizes that the body fixes are kept up to 64 times the budget. */
const maxExcess = 6;
const maxRepairs = 6;
const worthwhileGain = 0.3;

interface Verdict {
  /** Zero for a launch with nothing wrong. */
  cost: number;
  /** How many times the work or the memory must halve to be within budget. */
  excess: number;
  /** What a change could help. */
  suspects: Sources;
}

/** 0 for no output, 1 for nothing but zeros, and 2 for more. */
function outputOf({ writes, writesValues }: Trace): number {
  return Number(writes) + Number(writesValues);
}

function judge(problem: Problem, { trace, geometry }: Candidate): Verdict {
  const { kernel, survey, known } = problem;
  const faults = trace.faults.filter((fault) => !overlaps(fault.sources, fromVague));
  let suspects = faults.reduce((all, fault) => all | fault.sources, 0n);
  let cost = faults.length > 0 ? 40 + Math.log2(faults.length) : 0;
  let excess = Math.log2(Math.max(1, (trace.operations * elementCount(geometry.global)) / maxOperations));
  if (excess > 0) suspects |= trace.uses.repeat | trace.uses.tested;
  for (const arg of kernel.args) {
    if ((arg.kind !== 'buffer' && arg.kind !== 'local') || known.shapes[arg.name]) continue;
    const accesses = trace.accesses.get(arg.name)?.filter(isCertain) ?? [];
    const ratio = neededBytes(accesses) / Math.min(maxGuessedBytes, limitBytes(problem, arg));
    if (ratio <= 1) continue;
    excess += 4 + Math.log2(ratio);
    suspects |= accesses.reduce((all, access) => all | access.sources, 0n);
  }
  if (trace.isComplete && outputOf(trace) < outputOf(survey)) {
    // Getting further into the body counts as progress, since several guards may stand in the way.
    cost += (trace.writes ? 10 : 100) + 1 / (1 + trace.steps);
    suspects |= trace.uses.tested | fromGroup;
  }
  return { cost: cost + Math.min(excess, 90), excess, suspects };
}

/** Choices that differ from a candidate's in one of the suspects, the likeliest first. */
function* alternatives(
  problem: Problem,
  candidate: Candidate,
  suspects: Sources,
  keepsSizes: boolean,
): Generator<Choice> {
  const { choice, geometry, trace } = candidate;
  const { extent } = choice;
  const lengths = [...new Set(trace.faults.flatMap((fault) => fault.length || []))].slice(0, 2);
  const matched = [...trace.matchedValues].slice(0, 4);
  const numbers = problem.numbers.filter(
    (input) => overlaps(input.source, suspects) && !(input.name in problem.known.scalars),
  );
  const isExtent = (input: (typeof numbers)[number]) => problem.roles.get(input) === 'extent';
  const vary = function* (inputs: typeof numbers, values: number[]) {
    for (const value of new Set(values))
      for (const input of inputs)
        if (value !== candidate.numbers.get(input)) yield withNumbers(choice, [[input, value]]);
  };
  // Strides, dilations and the like often make sense only together.
  const unnamed = numbers.filter(
    (input) =>
      !isReal(input.scalar) &&
      !['extent', 'offset'].includes(roleByName(input.name) ?? '') &&
      problem.roles.get(input) !== 'pitch',
  );
  if (unnamed.length > 2)
    yield withNumbers(
      choice,
      unnamed.map((input) => [input, 1]),
    );
  for (const input of problem.buffers.filter(({ source }) => overlaps(source, suspects))) {
    const highs = laneScalars(input).every(isReal) ? [100, 0.01] : [...lengths, 16, 4, 2, 100, 1];
    const options: Data[] = [
      ...highs.map((high) => ({ low: 0, high })),
      { low: 1, high: 4 },
      { low: 1, high: 2 },
      { low: 8, high: 16 },
      { low: -1, high: 1 },
      ...matched.map((low) => ({ low, high: low + 1 })),
    ];
    for (const data of options) yield { ...choice, data: new Map([...choice.data, [input, data]]) };
  }
  yield* vary(
    numbers.filter((input) => !isExtent(input) && !isReal(input.scalar)),
    [1, 0, ...matched, ...lengths, 2, 4, 16, extent, extent * extent],
  );
  yield* vary(
    numbers.filter((input) => isReal(input.scalar)),
    [1, 0.5, 0, 100],
  );
  if (geometry.local && isGroupFree(problem) && overlaps(suspects, fromGroup)) {
    const { local } = geometry;
    const resized = [0.5, 2, 0.25, 4, 0.125, 1 / 16].flatMap((times) => [
      local.map((size) => size * times),
      ...(local.length > 1 ? local.map((size, axis) => local.with(axis, size * times)) : []),
    ]);
    for (const other of resized) if (canLaunch(problem, other)) yield { ...choice, local: other };
  }
  const goesNegative = trace.faults.some((fault) => fault.kind === 'negative' && overlaps(fault.sources, fromAnyAxis));
  if (goesNegative && !problem.known.global && !problem.known.offset)
    for (const start of [1, 2, 4, 16]) yield { ...choice, offset: geometry.global.map(() => start) };
  if (!keepsSizes)
    yield* vary(numbers.filter(isExtent), [...lengths, extent / 4, 16, 4, extent * 4, extent * extent, 1, 0]);
}

const sizedCount = ({ trace }: Candidate) =>
  [...trace.accesses.values()].filter((list) => list.every(isCertain)).length;

/** Changes one thing at a time for as long as that helps. */
function repair(problem: Problem, start: Candidate, keepsSizes: boolean): Candidate {
  let [best, verdict] = [start, judge(problem, start)];
  const isSettled = () => verdict.cost <= 1 || problem.observer.isSpent();
  for (let round = 0; round < maxRepairs && !isSettled(); round++) {
    const from = best;
    const before = verdict.cost;
    for (const choice of alternatives(problem, from, verdict.suspects, keepsSizes)) {
      const other = withRowsApart(problem, choice);
      const otherVerdict = judge(problem, other);
      // A fault also goes away when the code that has it is skipped, or no longer understood, which is no cure.
      const keepsWork = !from.trace.writes || sizedCount(other) >= sizedCount(from);
      const gain = verdict.cost - otherVerdict.cost;
      if (gain > (from.trace.writesValues ? worthwhileGain : 0) && keepsWork) [best, verdict] = [other, otherVerdict];
      if (isSettled() || verdict.cost < before - 30) break;
    }
    if (best === from) break;
  }
  return best;
}

function withDefaultSizes(problem: Problem): Candidate {
  const [groupSide = 1] = preferredGroup(problem) ?? [];
  const isOneGroup = groupSide > 1 && !axes.some((axis) => hasManyGroups(problem, axis));
  const steps = ladders[problem.dimensions - 1] ?? [];
  const ladder = isOneGroup ? [groupSide, ...steps.filter((extent) => extent < groupSide)] : steps;
  const at = (extent: number) =>
    withRowsApart(problem, {
      extent,
      numbers: new Map(),
      data: new Map(),
      sides: [undefined, undefined, undefined],
      elementsPerItem: [1, 1, 1],
    });
  let best = at(ladder[0] ?? 1);
  for (const extent of ladder.slice(1)) {
    const verdict = judge(problem, best);
    if (verdict.excess === 0) break;
    const smaller = at(extent);
    if (judge(problem, smaller).cost <= verdict.cost - Math.min(verdict.excess, worthwhileGain)) best = smaller;
  }
  best = repair(problem, best, false);
  if (judge(problem, best).excess <= maxExcess) return best;
  const verdicts = [
    best,
    ...ladder.map((extent) => withRowsApart(problem, { ...best.choice, extent, isPartial: true })),
  ].map((candidate) => ({ candidate, ...judge(problem, candidate) }));
  return verdicts.find(({ excess, cost }) => excess <= maxExcess && cost < (verdicts[0]?.cost ?? 0))?.candidate ?? best;
}

/** The defaults are found as if the user had set no size, so that setting one leaves the others where they were. */
export function search(problem: Problem): Candidate {
  const { known, numbers } = problem;
  const sizes = sourcesWithRole(problem, 'extent', 'pitch');
  const sizeNames = numbers.filter(({ source }) => overlaps(source, sizes)).map((input) => input.name);
  const scalars = Object.fromEntries(Object.entries(known.scalars).filter(([name]) => !sizeNames.includes(name)));
  const defaults = withDefaultSizes({ ...problem, known: { ...known, global: undefined, scalars, shapes: {} } });
  const hasSizes =
    known.global || Object.keys(known.shapes).length > 0 || sizeNames.some((name) => name in known.scalars);
  if (!hasSizes) return defaults;
  const { local } = defaults.choice;
  const choice = {
    ...defaults.choice,
    local: local && canLaunch(problem, local) ? local : undefined,
    ...(known.global && { offset: undefined }),
  };
  const followed = followKnown(problem, choice);
  const hasFault = followed.trace.faults.some((fault) => !overlaps(fault.sources, fromVague));
  return hasFault || !followed.trace.writes ? repair(problem, followed, true) : followed;
}

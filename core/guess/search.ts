import { proposalFor } from './proposal';
import { followKnown } from './follow';
import { canLaunch, hasManyGroups, preferredGroup } from './groups';
import { byName, type Proposal, type Choice, type Problem, sourcesWithRole } from './problem';
import { repair } from './repair';
import { withRowsApart } from './rows';
import { axes, overlaps } from './trace/sources';
import { certainFaults, judge, worthwhileGain } from './verdict';

/** By dimensions: the default extents to try, in steps wide enough that a small edit seldom moves to the next. */
const ladders = [
  [1024, 256, 64, 16, 4],
  [256, 64, 16, 4],
  [32, 16, 8, 4],
];

/** Sizes that the body fixes are kept up to 64 times the budget. */
const maxExcess = 6;

function plainChoice(extent: number): Choice {
  return {
    extent,
    numbers: new Map(),
    data: new Map(),
    sides: [undefined, undefined, undefined],
    elementsPerItem: [1, 1, 1],
  };
}

/** Whether the user has left nothing to search for. */
function isSettled(problem: Problem): boolean {
  const { known, kernel, numbers } = problem;
  const hasShapes = kernel.args.every(
    ({ kind, name }) => (kind !== 'buffer' && kind !== 'image') || name in known.shapes,
  );
  return hasShapes && numbers.every(({ name }) => name in known.scalars) && !!known.global && !preferredGroup(problem);
}

function withDefaultSizes(problem: Problem): Proposal {
  const [groupSide = 1] = preferredGroup(problem) ?? [];
  const isOneGroup = groupSide > 1 && !axes.some((axis) => hasManyGroups(problem, axis));
  const steps = ladders[problem.dimensions - 1] ?? [];
  const ladder = isOneGroup ? [groupSide, ...steps.filter((extent) => extent < groupSide)] : steps;
  const at = (extent: number) => withRowsApart(problem, plainChoice(extent));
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
  ].map((proposal) => ({ proposal, ...judge(problem, proposal) }));
  return verdicts.find(({ excess, cost }) => excess <= maxExcess && cost < (verdicts[0]?.cost ?? 0))?.proposal ?? best;
}

/** The defaults are found as if the user had set no size, so that setting one leaves the others where they were. */
export function search(problem: Problem): Proposal {
  const { known, numbers } = problem;
  if (isSettled(problem)) return proposalFor(problem, { ...plainChoice(known.global?.[0] ?? 1), isPartial: true });
  const sizes = sourcesWithRole(problem, 'extent', 'pitch');
  const sizeNames = numbers.filter(({ source }) => overlaps(source, sizes)).map((input) => input.name);
  const scalars = byName(Object.entries(known.scalars).filter(([name]) => !sizeNames.includes(name)));
  const defaults = withDefaultSizes({ ...problem, known: { ...known, global: undefined, scalars, shapes: byName() } });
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
  const hasFault = certainFaults(followed.trace).length > 0;
  return hasFault || !followed.trace.writes ? repair(problem, followed, true) : followed;
}

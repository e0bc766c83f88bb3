import { proposalFor } from './proposal';
import { type Followed, followKnown } from './follow';
import { canLaunch, hasManyGroups, preferredGroup } from './groups';
import { groupCounts, groupsInterfere, inOneGroup } from './one-group';
import { byName, inputsWithRole, type Proposal, type Choice, type Problem, withoutScalars } from './problem';
import { repair } from './repair';
import { withRowsApart } from './rows';
import { axes } from './trace/sources';
import { certainFaults, judge, worthwhileGain } from './verdict';

/** By dimensions: the default extents to try, in steps wide enough that a small edit seldom moves to the next. */
const defaultExtents = [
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

function withDefaultSizes(problem: Problem, isOneGroup: boolean): Proposal {
  const group = preferredGroup(problem) ?? [];
  const manySided = group.filter((_, axis) => hasManyGroups(problem, axis));
  const groupSide = manySided.length > 0 ? Math.min(...manySided) : (group[0] ?? 1);
  const usual = defaultExtents[problem.dimensions - 1] ?? [];
  const extents = isOneGroup && groupSide > 1 ? [groupSide, ...usual.filter((extent) => extent < groupSide)] : usual;
  const at = (extent: number) => withRowsApart(problem, plainChoice(extent));
  let best = at(extents[0] ?? 1);
  for (const extent of extents.slice(1)) {
    const verdict = judge(problem, best);
    if (verdict.excess === 0) break;
    const smaller = at(extent);
    if (judge(problem, smaller).cost <= verdict.cost - Math.min(verdict.excess, worthwhileGain)) best = smaller;
  }
  best = repair(problem, best, false);
  if (judge(problem, best).excess <= maxExcess) return best;
  const verdicts = [
    best,
    ...extents.map((extent) => withRowsApart(problem, { ...best.choice, extent, isPartial: true })),
  ].map((proposal) => ({ proposal, ...judge(problem, proposal) }));
  return verdicts.find(({ excess, cost }) => excess <= maxExcess && cost < (verdicts[0]?.cost ?? 0))?.proposal ?? best;
}

/** A launch, and what about it no guess could make right. */
export interface Found {
  proposal: Proposal;
  /** The buffers whose rows the kernel would not follow. */
  sheared: string[];
  /** The kernel is right only as one group, and the work does not fit in one. */
  hasTooManyGroups: boolean;
}

function withGivenSizes(problem: Problem, defaults: Proposal): Followed {
  const { local, offset } = defaults.choice;
  const keepsGroup = !local || canLaunch(problem, local);
  const keepsOffset = !offset || !problem.known.global;
  const choice =
    keepsGroup && keepsOffset
      ? defaults.choice
      : { ...defaults.choice, local: keepsGroup ? local : undefined, offset: keepsOffset ? offset : undefined };
  const followed = followKnown(problem, defaults, choice);
  const { trace } = followed.proposal;
  if (certainFaults(trace).length === 0 && trace.writes) return followed;
  return { ...followed, proposal: repair(followed.problem, followed.proposal, true) };
}

/** The defaults are found as if the user had set no size, so that setting one leaves the others where they were. */
export function search(problem: Problem): Found {
  const { known } = problem;
  if (isSettled(problem)) {
    const proposal = proposalFor(problem, { ...plainChoice(known.global?.[0] ?? 1), isPartial: true });
    return { proposal, sheared: [], hasTooManyGroups: false };
  }
  const sizes = inputsWithRole(problem, 'extent', 'pitch');
  const { scalars } = withoutScalars(problem, sizes).known;
  const unsized: Problem = { ...problem, known: { ...known, global: undefined, scalars, shapes: byName() } };
  const ignoresGroups = !axes.some((axis) => hasManyGroups(problem, axis));
  const usual = withDefaultSizes(unsized, ignoresGroups);
  const interferes = groupsInterfere(unsized, usual);
  const defaults = interferes ? inOneGroup(unsized, withDefaultSizes(unsized, true)) : usual;

  const hasSizes =
    known.global || Object.keys(known.shapes).length > 0 || sizes.some(({ name }) => name in known.scalars);
  const sized = hasSizes ? withGivenSizes(problem, defaults) : { problem, proposal: defaults, sheared: [] };
  const isOneGroup = interferes || (ignoresGroups && !!defaults.geometry.local);
  const proposal = hasSizes && isOneGroup ? inOneGroup(sized.problem, sized.proposal) : sized.proposal;
  const hasTooManyGroups = interferes && groupCounts(proposal).some((count) => count > 1);
  return { proposal, sheared: sized.sheared, hasTooManyGroups };
}

// Shrinks a launch until it stays inside the buffers and images whose shapes the user gave.
import { elementCount } from '../types/cl-type';
import { type FreeSize, freeSizes } from './free-sizes';
import { dividing, isGroupFree } from './groups';
import type { Problem, Proposal } from './problem';
import { withRowsApart } from './rows';
import { elementBytes, isCertain } from './shapes';
import { fromAxis, overlaps, type Sources } from './trace/sources';

interface Overrun {
  /** What the addresses that run past an end depend on. */
  sources: Sources;
  /** How far the farthest one goes. Negative when there is room left. */
  bytes: number;
}

function overrunOf({ kernel, known }: Problem, { trace }: Proposal): Overrun {
  const overrun = { sources: 0n, bytes: -Infinity };
  for (const arg of kernel.args) {
    const shape = known.shapes[arg.name];
    if (shape && arg.kind === 'image')
      trace.images
        .get(arg.name)
        ?.needs.slice(0, shape.length)
        .forEach((size, axis) => {
          if (size > (shape.at(-1 - axis) ?? 1) && size < Infinity) overrun.sources |= fromAxis(axis);
        });
    if (!shape || arg.kind !== 'buffer') continue;
    for (const access of trace.accesses.get(arg.name)?.filter(isCertain) ?? []) {
      const bytes = access.endBytes - elementCount(shape) * elementBytes(arg);
      if (bytes > 0) overrun.sources |= access.sources;
      overrun.bytes = Math.max(overrun.bytes, bytes);
    }
  }
  return overrun;
}

export const fits = (problem: Problem, proposal: Proposal): boolean => overrunOf(problem, proposal).sources === 0n;

/** Groups that divide the work leave no spare work-items to run past the end. */
function withSmallerGroups(problem: Problem, { geometry: { local }, wanted, choice }: Proposal): Proposal | undefined {
  const { asksGroupSize, groupHints } = problem.survey;
  if (!local || !isGroupFree(problem) || (!asksGroupSize && groupHints.some(Number.isFinite))) return undefined;
  const smaller = local.map((size, axis) => dividing(wanted[axis] ?? size, size));
  const regrouped =
    String(smaller) === String(local) ? undefined : withRowsApart(problem, { ...choice, local: smaller });
  return regrouped && fits(problem, regrouped) ? regrouped : undefined;
}

/** Unguarded work-items that only fill the last group would run past the end of a row, into the next. */
export function withoutSpareItems(problem: Problem, proposal: Proposal): Proposal {
  const { geometry, wanted, isGuarded, sides, choice } = proposal;
  const share = (axis: number) => {
    const [items = 1, size = 1] = [wanted[axis], geometry.local?.[axis]];
    return isGuarded[axis] || items < size ? 1 : (items - (items % size)) / items;
  };
  if (problem.known.global || wanted.every((_, axis) => share(axis) === 1)) return proposal;
  const whole = choice.sides.map((side, axis) =>
    share(axis) < 1 ? Math.round((sides[axis] ?? 1) * share(axis)) : side,
  );
  return withSmallerGroups(problem, proposal) ?? withRowsApart(problem, { ...choice, sides: whole });
}

/** Lowers one size and leaves the others. The size that moves the address least is tried first, as it loses least. */
function withOneLowered(problem: Problem, proposal: Proposal, causes: FreeSize[]): Proposal | undefined {
  const { bytes } = overrunOf(problem, proposal);
  const lowered = (size: FreeSize, by: number) =>
    withRowsApart(problem, size.set(proposal.choice, size.get(proposal) - by));
  const slopes = causes
    .filter((size) => bytes > 0 && size.get(proposal) > 1)
    .map((size) => ({ size, bytesEach: bytes - overrunOf(problem, lowered(size, 1)).bytes }))
    .filter(({ size, bytesEach }) => bytesEach > 0 && Math.ceil(bytes / bytesEach) < size.get(proposal))
    .sort((a, b) => a.bytesEach - b.bytesEach);
  for (const { size, bytesEach } of slopes) {
    const other = lowered(size, Math.ceil(bytes / bytesEach));
    const left = overrunOf(problem, other);
    // Much room left over means that the address is not linear in this size.
    if (left.sources === 0n && -left.bytes < bytesEach) return other;
  }
  return undefined;
}

function withAllLowered(problem: Problem, proposal: Proposal, causes: FreeSize[]): Proposal | undefined {
  const largest = Math.max(1, ...causes.map((size) => size.get(proposal)));
  const shrunk = (to: number) => {
    const scaled = (size: FreeSize) => Math.max(1, Math.floor((size.get(proposal) * to) / largest));
    return withRowsApart(
      problem,
      causes.reduce((choice, size) => size.set(choice, scaled(size)), proposal.choice),
    );
  };
  let best = shrunk(1);
  if (!fits(problem, best)) return undefined;
  const isSpent = problem.observer.allowance();
  for (let [low, high] = [1, largest]; high - low > 1 && !isSpent();) {
    const middle = Math.floor((low + high) / 2);
    const other = shrunk(middle);
    if (fits(problem, other)) [low, best] = [middle, other];
    else high = middle;
  }
  return best;
}

/** Gives the proposal back as it is when no open size can bring it inside. */
export function stayInside(problem: Problem, proposal: Proposal): Proposal {
  const { sources } = overrunOf(problem, proposal);
  if (sources === 0n) return proposal;
  const causes = freeSizes(problem, ['extent']).filter((size) => overlaps(size.sources, sources));
  return (
    withSmallerGroups(problem, proposal) ??
    withOneLowered(problem, proposal, causes) ??
    withAllLowered(problem, proposal, causes) ??
    proposal
  );
}

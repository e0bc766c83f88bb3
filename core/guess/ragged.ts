// Default sizes fill every group, which hides what a kernel does with the work-items past the end.
import type { ScalarInput } from './inputs';
import { inputsWithRole, type Problem, type Proposal, withScalars } from './problem';
import { type Found, search } from './search';
import { overlaps, unionOf } from './trace/sources';
import { certainFaults } from './verdict';

/** Stands for the group where the driver picks it. */
const usualGroupSide = 16;

/** A kernel that divides a size, as in `n / 4` for vectors, may count on there being no remainder. */
const dividedStep = 8;

/** A multiple of `step` that is a little less than `size`, and easy to read. */
function raggedSize(size: number, groupSide: number, step: number): number | undefined {
  const round = [1000, 100, 50, 10].map((unit) => size - (size % unit)).filter((each) => each > 0.9 * size);
  return [...round, size - step].find((each) => each > 1 && each % step === 0 && each % groupSide !== 0);
}

/** The guessed extents that the kernel compares a work-item's position with, each with its ragged value. */
function raggedSizes(problem: Problem, { numbers, geometry }: Proposal): Map<ScalarInput, number> {
  const sizes = new Map<ScalarInput, number>();
  for (const input of inputsWithRole(problem, 'extent')) {
    const axis = problem.survey.uses.axisLimit.findIndex((limits) => overlaps(limits, input.source));
    if (axis < 0 || axis >= problem.dimensions || input.name in problem.known.scalars) continue;
    const step = overlaps(problem.survey.uses.dividend, input.source) ? dividedStep : 1;
    const size = raggedSize(numbers.get(input) ?? 0, geometry.local?.[axis] ?? usualGroupSide, step);
    if (size) sizes.set(input, size);
  }
  return sizes;
}

/**
 * A test of the position may only pick a border, in a kernel that wants an exact range. The extra work-items would
 * then run into the next row, or out of an array, through our choice alone.
 */
function expectsExtraItems(sizes: Iterable<ScalarInput>, usual: Proposal, ragged: Proposal): boolean {
  const { wanted, sides, geometry, isGuarded, trace } = ragged;
  const axesWithExtra = [...wanted.keys()].filter(
    (axis) => Math.min(wanted[axis] ?? 0, sides[axis] ?? 0) < (geometry.global[axis] ?? 0),
  );
  if (axesWithExtra.length === 0) return false;
  if (axesWithExtra.every((axis) => isGuarded[axis])) return true;
  const changed = unionOf([...sizes].map(({ source }) => source));
  const writesRows = [...trace.accesses.values()]
    .flat()
    .some(({ kind, terms }) => kind === 'write' && terms.some(({ scaledBy }) => overlaps(scaledBy, changed)));
  return !writesRows && trace.images.size === 0 && certainFaults(trace).length <= certainFaults(usual.trace).length;
}

/** The launch with its last group partly filled. Undefined unless the kernel itself guards against a guessed size. */
export function searchRagged(
  problem: Problem,
): { problem: Problem; found: Found; sizes: Map<ScalarInput, number> } | undefined {
  const usual = search(problem).proposal;
  const sizes = raggedSizes(problem, usual);
  if (sizes.size === 0) return undefined;
  const sized = withScalars(problem, sizes);
  // With no group size to round up to, the range would end exactly at the size.
  const { global, local, offset } = usual.geometry;
  const ragged = local ? sized : { ...sized, known: { ...sized.known, global, offset } };
  const found = search(ragged);
  const isSound = !found.hasTooManyGroups && expectsExtraItems(sizes.keys(), usual, found.proposal);
  return isSound ? { problem: ragged, found, sizes } : undefined;
}

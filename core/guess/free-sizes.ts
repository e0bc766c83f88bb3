import type { Role } from './names';
import type { Choice, Problem, Proposal } from './problem';
import { extentsOfAxis, withNumbers } from './proposal';
import { fromAxis, type Sources } from './trace/sources';

/** A size that the user left open: an extent, or the length of an axis that has none. */
export interface FreeSize {
  /** The input itself, and any axis that it limits. */
  sources: Sources;
  get(proposal: Proposal): number;
  set(choice: Choice, value: number): Choice;
}

export function freeSizes(problem: Problem, roles: (Role | undefined)[]): FreeSize[] {
  const byAxis = Array.from({ length: problem.dimensions }, (_, axis) => extentsOfAxis(problem, axis));
  const extents = problem.numbers
    .filter((input) => roles.includes(problem.roles.get(input)) && !(input.name in problem.known.scalars))
    .map((input): FreeSize => ({
      sources: byAxis.reduce(
        (all, inputs, axis) => (inputs.includes(input) ? all | fromAxis(axis) : all),
        input.source,
      ),
      get: ({ numbers }) => numbers.get(input) ?? 1,
      set: (choice, value) => withNumbers(choice, [[input, value]]),
    }));
  const sides = byAxis.flatMap((inputs, axis): FreeSize[] => {
    const set = (choice: Choice, value: number) => ({ ...choice, sides: choice.sides.with(axis, value) });
    return inputs.length > 0 ? [] : [{ sources: fromAxis(axis), get: ({ sides }) => sides[axis] ?? 1, set }];
  });
  return [...extents, ...sides];
}

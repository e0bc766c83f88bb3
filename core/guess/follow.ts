// Makes a launch follow the shapes, the sizes and the global size that the user gave.
import { freeSizes } from './free-sizes';
import { type Matrix, matricesOf, strideValues } from './matrices';
import { type Choice, inputsWithRole, type Problem, type Proposal, withoutScalars, withScalars } from './problem';
import { withRowsApart } from './rows';
import { fits, stayInside, withoutSpareItems } from './stay-inside';
import { meetKnown } from './targets';
import { fromAnyInput, overlaps, unionOf } from './trace/sources';

export interface Followed {
  /** With the strides of the given shapes among what is known, so that nothing moves them again. */
  problem: Problem;
  proposal: Proposal;
  /** The buffers whose rows no launch in bounds can follow. */
  sheared: string[];
}

const givenSizes = (problem: Problem) =>
  inputsWithRole(problem, 'extent', 'pitch').filter(({ name }) => name in problem.known.scalars);

/** Takes the strides from the matrices, and then lowers the other sizes until the launch is in bounds. */
function fitted(problem: Problem, defaults: Proposal, met: Choice, matrices: Matrix[]): Followed {
  const strides = strideValues(
    problem,
    defaults,
    matrices,
    (input) => met.numbers.get(input) ?? defaults.numbers.get(input) ?? 1,
  );
  const pinned = withScalars(problem, strides);
  const first = withRowsApart(pinned, met);
  const proposal = stayInside(pinned, strides.size > 0 ? withoutSpareItems(pinned, first) : first);
  // An overrun that comes from the user's own sizes is left for the run to report.
  if (strides.size > 0 && !problem.known.global && givenSizes(problem).length === 0 && !fits(problem, proposal)) {
    const loose = stayInside(problem, withRowsApart(problem, met));
    const moved = unionOf(
      [...strides].flatMap(([input, value]) => (loose.numbers.get(input) === value ? [] : input.source)),
    );
    const sheared = matrices.filter((matrix) => matrix.strides.some(({ scaledBy }) => overlaps(scaledBy, moved)));
    if (fits(problem, loose)) return { problem, proposal: loose, sheared: sheared.map(({ arg }) => arg.name) };
  }
  return { problem: pinned, proposal, sheared: [] };
}

/** `defaults` is the launch with no size set, and `choice` is where to start from. */
export function followKnown(problem: Problem, defaults: Proposal, choice: Choice): Followed {
  const matrices = matricesOf(problem, defaults);
  const follow = (posed: Problem, kept: Choice['numbers'] = new Map()) => {
    const met = meetKnown(posed, defaults, choice, matrices);
    return fitted(posed, defaults, { ...met, numbers: new Map([...kept, ...met.numbers]) }, matrices);
  };
  const given = givenSizes(problem);
  // An axis that no extent limits is open too, unless the user set the global size.
  const hasOpenExtents = freeSizes(problem, ['extent']).some(
    ({ sources }) => !problem.known.global || overlaps(sources, fromAnyInput),
  );
  if (given.length === 0 || !hasOpenExtents || Object.keys(problem.known.shapes).length === 0) return follow(problem);

  // What the shapes alone call for comes first, so that setting one size moves only those that depend on it.
  const byShapes = follow(withoutScalars(problem, given));
  const values = new Map(given.map((input) => [input, problem.known.scalars[input.name] ?? 0]));
  if (given.every((input) => byShapes.proposal.numbers.get(input) === values.get(input)))
    return { ...byShapes, problem: withScalars(byShapes.problem, values) };
  return follow(problem, matrices.length > 0 ? byShapes.proposal.choice.numbers : undefined);
}

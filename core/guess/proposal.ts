import { isFloat } from '../data/scalar';
import { roundUp } from '../numbers';
import { castScalars } from './casts';
import { dataRuleFor } from './data-rules';
import { fitted, fittedData, valueForReal, valueForRole } from './defaults';
import { hasManyGroups, preferredGroup } from './groups';
import type { Data, DataInput, ScalarInput } from './inputs';
import type { Proposal, Choice, Problem, Settings } from './problem';
import { snapped } from './shapes';
import { fromAnyInput, overlaps, unionOf } from './trace/sources';
import type { Trace } from './trace/trace';

/** A guard that lets more work-items through than this does not give the size of the work. */
const maxReach = 2 ** 32;

/** A pitch that the body divides is in bytes, and must stay a whole number of elements. */
export const pitchStep = (survey: Trace, input: ScalarInput): number =>
  overlaps(input.source, survey.uses.dividend) ? 16 : 1;

function numberFor({ known, roles, survey }: Problem, choice: Choice, input: ScalarInput, groupSide = 16): number {
  const role = roles.get(input);
  const byRole = role ? valueForRole(role, choice.extent, groupSide) : valueForReal(input, survey.uses);
  const guess = choice.numbers.get(input) ?? (role === 'pitch' ? pitchStep(survey, input) : byRole);
  return known.scalars[input.name] ?? fitted(guess, input.scalar);
}

/** The extents that say how long an axis is. */
export function extentsOfAxis({ numbers, roles, survey }: Problem, axis: number): ScalarInput[] {
  const among = (sources = 0n) =>
    numbers.filter((input) => overlaps(input.source, sources) && roles.get(input) === 'extent');
  const limits = among(survey.uses.axisLimit[axis]);
  return limits.length > 0 ? limits : among(survey.uses.axisPitch[axis]);
}

/** Bytes that the kernel reads as wider numbers. Bytes from 60 to 63 make floats near 1, and zeros make safe indices. */
function reinterpretedData({ survey }: Problem, { arg, source }: DataInput): Data | undefined {
  const scalars = castScalars(survey, arg);
  if (scalars.some(isFloat)) return { low: 60, high: 64 };
  const steers = overlaps(source, survey.uses.address | survey.uses.repeat);
  return scalars.length > 0 && steers ? { low: 0, high: 1 } : undefined;
}

/** Whether each group along an axis takes a row of its own. No extent says how many such rows there are. */
function isRowPerGroup({ survey }: Problem, axis: number): boolean {
  const terms = [...survey.accesses.values()].flat().flatMap((access) => access.terms);
  const scalesOf = (...meanings: unknown[]) =>
    unionOf(
      terms.flatMap(({ unknown, scaledBy }) =>
        unknown.axis === axis && meanings.includes(unknown.meaning) ? scaledBy : [],
      ),
    );
  return overlaps(scalesOf('group') & ~scalesOf('local', 'global'), fromAnyInput);
}

/** Works out everything that follows from a choice, and what the kernel would then do. */
export function proposalFor(problem: Problem, choice: Choice): Proposal {
  const { known, survey, observer, roles } = problem;
  const local = choice.local ?? preferredGroup(problem);
  const numbers = new Map(problem.numbers.map((input) => [input, numberFor(problem, choice, input, local?.[0])]));
  const valueOf = (input: ScalarInput) => Math.max(1, numbers.get(input) ?? 1);
  const extents = problem.numbers.filter((input) => roles.get(input) === 'extent');
  // An axis with no extent of its own follows the first one that the user changed.
  const changedExtent = extents
    .filter((input) => input.name in known.scalars && valueOf(input) !== (choice.numbers.get(input) ?? choice.extent))
    .map(valueOf)[0];
  const sides = Array.from({ length: problem.dimensions }, (_, axis) => {
    const inputs = extentsOfAxis(problem, axis);
    const given = inputs.filter((input) => input.name in known.scalars || choice.numbers.has(input));
    if (inputs.length > 0) return Math.min(...(given.length > 0 ? given : inputs).map(valueOf));
    return choice.sides[axis] ?? (changedExtent && !isRowPerGroup(problem, axis) ? changedExtent : choice.extent);
  });
  const smallest = Math.min(...(extents.length > 0 ? extents.map(valueOf) : sides));
  const data = new Map(
    problem.buffers.map((input) => {
      const guess =
        choice.data.get(input) ?? reinterpretedData(problem, input) ?? dataRuleFor(input, survey.uses).data(smallest);
      return [input, fittedData(input, guess)];
    }),
  );

  const offset = known.offset ?? choice.offset;
  const settingsFor = (items: number[]): Settings => {
    const global = known.global ?? items.map((count, axis) => roundUp(count, local?.[axis] ?? 1));
    return { geometry: { global, local, offset }, sides, numbers, data };
  };
  const unguarded = sides.map((side, axis) =>
    hasManyGroups(problem, axis) ? Math.max(1, Math.floor(side / (choice.elementsPerItem[axis] ?? 1))) : 1,
  );
  const reach =
    survey.hasGuards && !choice.isPartial ? observer.observe(settingsFor(unguarded), 'reach', known).reach : [];
  const isGuarded = sides.map((_, axis) => (reach[axis] ?? 0) > 0 && (reach[axis] ?? 0) <= maxReach);
  const wanted = unguarded.map((items, axis) => (isGuarded[axis] ? snapped(reach[axis] ?? items, [items]) : items));
  const settings = settingsFor(wanted);
  return { ...settings, choice, wanted, isGuarded, trace: observer.observe(settings, 'run', known) };
}

export function withNumbers(choice: Choice, changes: Iterable<readonly [ScalarInput, number]>): Choice {
  return { ...choice, numbers: new Map([...choice.numbers, ...changes]) };
}

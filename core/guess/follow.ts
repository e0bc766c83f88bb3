import { elementCount } from '../types/cl-type';
import { extentsOfAxis, withNumbers } from './proposal';
import { dividing, isGroupFree } from './groups';
import type { Role } from './names';
import { byName, type Proposal, type Choice, type Problem } from './problem';
import { withRowsApart } from './rows';
import { elementBytes, isCertain, naturalShape } from './shapes';
import { fromAxis, overlaps, type Sources } from './trace/sources';

/** A size that the user left open: an extent, or the length of an axis that has none. */
interface FreeSize {
  sources: Sources;
  get(proposal: Proposal): number;
  set(choice: Choice, value: number): Choice;
}

function freeSizes(problem: Problem, roles: (Role | undefined)[]): FreeSize[] {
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

interface Target {
  sizes: number[];
  measure(proposal: Proposal): number[];
}

/** Sets the sizes on which a measure depends so that it meets its target. Doubling each one shows how it depends. */
function meet(
  problem: Problem,
  start: Proposal,
  target: Target,
  doubled: Map<FreeSize, Proposal>,
  settled: Set<FreeSize>,
): Choice {
  const isAlike = target.measure(start).length === target.sizes.length;
  const measure = (proposal: Proposal) => {
    const sizes = target.measure(proposal);
    return isAlike && sizes.length === target.sizes.length ? sizes : [elementCount(sizes)];
  };
  let { choice } = start;
  (isAlike ? target.sizes : [elementCount(target.sizes)]).forEach((wanted, index) => {
    const now = measure(start)[index] ?? 1;
    const causes = [...doubled]
      .map(([size, proposal]) => ({ size, growth: (measure(proposal)[index] ?? now) / now }))
      .filter(({ growth }) => growth > 1.2);
    const free = causes.filter(({ size }) => !settled.has(size));
    const [only] = free;
    // What is left once the sizes that earlier targets settled have had their effect.
    const reached = free.length < causes.length && only ? (measure(withRowsApart(problem, choice))[index] ?? now) : now;
    let ratio = wanted / reached;
    let degree = free.reduce((sum, { growth }) => sum + Math.max(1, Math.round(Math.log2(growth))), 0);
    if (only && degree === 1) ratio = 1 + (ratio - 1) / (only.growth - 1);
    for (const { size, growth } of free) {
      const power = Math.max(1, Math.round(Math.log2(growth)));
      const value = Math.max(1, Math.floor(size.get(start) * Math.max(0, ratio) ** (1 / degree) + 1e-6));
      choice = size.set(choice, value);
      settled.add(size);
      ratio /= (value / size.get(start)) ** power;
      degree -= power;
    }
  });
  return choice;
}

/** What the addresses that run past the end of the user's buffers and images depend on. */
function overrunSources(problem: Problem, proposal: Proposal): Sources {
  let sources = 0n;
  for (const arg of problem.kernel.args) {
    const shape = problem.known.shapes[arg.name];
    if (shape && arg.kind === 'image')
      proposal.trace.images
        .get(arg.name)
        ?.needs.slice(0, shape.length)
        .forEach((size, axis) => {
          if (size > (shape.at(-1 - axis) ?? 1) && size < Infinity) sources |= fromAxis(axis);
        });
    if (!shape || arg.kind !== 'buffer') continue;
    for (const access of proposal.trace.accesses.get(arg.name) ?? [])
      if (isCertain(access) && access.endBytes > elementCount(shape) * elementBytes(arg)) sources |= access.sources;
  }
  return sources;
}

function staysInside(problem: Problem, proposal: Proposal): Proposal {
  const sources = overrunSources(problem, proposal);
  if (sources === 0n) return proposal;
  const fits = (other: Proposal) => overrunSources(problem, other) === 0n;
  const { local } = proposal.geometry;
  if (
    local &&
    isGroupFree(problem) &&
    (problem.survey.asksGroupSize || !problem.survey.groupHints.some(Number.isFinite))
  ) {
    const smaller = local.map((size, axis) => dividing(proposal.wanted[axis] ?? size, size));
    const regrouped = withRowsApart(problem, { ...proposal.choice, local: smaller });
    if (fits(regrouped)) return regrouped;
  }
  const causes = freeSizes(problem, ['extent']).filter((size) => overlaps(size.sources, sources));
  const largest = Math.max(1, ...causes.map((size) => size.get(proposal)));
  const shrunk = (to: number) => {
    const scaled = (size: FreeSize) => Math.max(1, Math.floor((size.get(proposal) * to) / largest));
    return withRowsApart(
      problem,
      causes.reduce((choice, size) => size.set(choice, scaled(size)), proposal.choice),
    );
  };
  let best = shrunk(1);
  if (!fits(best)) return proposal;
  const isSpent = problem.observer.allowance();
  for (let [low, high] = [1, largest]; high - low > 1 && !isSpent();) {
    const middle = Math.floor((low + high) / 2);
    const other = shrunk(middle);
    if (fits(other)) [low, best] = [middle, other];
    else high = middle;
  }
  return best;
}

/** Makes the open sizes follow the global size and the shapes that the user gave. */
export function followKnown(problem: Problem, choice: Choice): Proposal {
  const { known, kernel } = problem;
  const targets = kernel.args.flatMap((arg): Target[] => {
    const sizes = known.shapes[arg.name];
    return sizes ? [{ sizes, measure: (proposal) => naturalShape(open, proposal, arg) }] : [];
  });
  // A shape says more when it has more dimensions.
  targets.sort((a, b) => b.sizes.length - a.sizes.length);
  if (known.global) targets.push({ sizes: known.global, measure: ({ wanted }) => wanted });
  if (targets.length === 0) return withRowsApart(problem, choice);
  const open: Problem = { ...problem, known: { ...known, global: undefined, shapes: byName() } };
  const sizes = freeSizes(problem, ['extent', 'small']);
  const start = withRowsApart(open, choice);
  // Writing a guess down must not move the others.
  const isMet = ({ sizes, measure }: Target) =>
    String(sizes) === String(sizes === known.global ? start.geometry.global : measure(start));
  if (targets.every(isMet)) return withRowsApart(problem, choice);
  const doubled = new Map(
    sizes.map((size) => [size, withRowsApart(open, size.set(start.choice, 2 * size.get(start)))]),
  );
  const settled = new Set<FreeSize>();
  const met = targets.reduce(
    (sofar, target) => meet(open, { ...start, choice: sofar }, target, doubled, settled),
    start.choice,
  );
  return staysInside(problem, withRowsApart(problem, met));
}

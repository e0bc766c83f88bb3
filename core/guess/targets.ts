// Works out the extents that the user left open from the numbers that they gave.
import { elementCount } from '../types/cl-type';
import type { KernelArg } from '../types/signature';
import { type FreeSize, freeSizes } from './free-sizes';
import type { ScalarInput } from './inputs';
import { extentsInUse, type Matrix, maxValueBytes } from './matrices';
import { soundsVertical } from './names';
import { byName, type Choice, inputsWithRole, type Problem, type Proposal, withoutScalars } from './problem';
import { withRowsApart } from './rows';
import { naturalShape } from './shapes';
import { overlaps, unionOf } from './trace/sources';

/** One number that the user gave, and how to measure it in a launch that ignores it. */
interface Target {
  wanted: number;
  measure(proposal: Proposal): number | undefined;
  /**
   * A `stride` must be met exactly, or the rows are sheared. A `length` is met where nothing else calls for less.
   * A `range` sets only what is still open, and a `pitch` only lowers what would not fit in a row.
   */
  kind: (typeof precedence)[number];
  isOfMatrix?: boolean;
  /** The rows and columns of which `wanted` is the product, for a matrix that the kernel takes as a list. */
  factors?: number[];
}

const precedence = ['stride', 'length', 'range', 'pitch'] as const;

/** One target for each extent, or one for their product when the launch has another number of them. */
function targetsFor(
  extents: number[],
  measure: (proposal: Proposal) => number[],
  start: Proposal,
  kindOf: (index: number) => Target['kind'],
): Target[] {
  if (measure(start).length !== extents.length)
    return [{ wanted: elementCount(extents), measure: (proposal) => elementCount(measure(proposal)), kind: kindOf(0) }];
  return extents.map((wanted, index) => ({
    wanted,
    kind: kindOf(index),
    measure(proposal) {
      const measured = measure(proposal);
      return measured.length === extents.length ? measured[index] : undefined;
    },
  }));
}

function shapeTargets(open: Problem, start: Proposal, arg: KernelArg, shape: number[], matrix?: Matrix): Target[] {
  const extents = matrix ? extentsInUse(open, start, matrix) : shape;
  const measure = (proposal: Proposal) => {
    const natural = naturalShape(open, proposal, arg, extents.length);
    // A matrix of which one column is used looks like a list.
    return matrix && natural.length === extents.length - 1 ? [...natural, 1] : natural;
  };
  const strideSources = unionOf(matrix?.strides.map(({ scaledBy }) => scaledBy) ?? []);
  // Under a pitch of its own, a row may be longer than the part that the kernel uses.
  const hasPitch = inputsWithRole(open, 'pitch').some(({ source }) => overlaps(source, strideSources));
  const targets = targetsFor(extents, measure, start, (index) =>
    matrix && index > 0 && !hasPitch ? 'stride' : 'length',
  );
  const factors = extents.length === 2 && targets.length === 1 ? extents : undefined;
  return targets.map((target) => ({ ...target, isOfMatrix: !!matrix, factors }));
}

/** The pitches that the user set, where they limit the rows. Among several pitches, a small one steps along a row. */
function givenPitches(problem: Problem, { trace }: Proposal): ScalarInput[] {
  const pitches = inputsWithRole(problem, 'pitch');
  const all = unionOf(pitches.map(({ source }) => source));
  const accesses = [...trace.accesses.values()].flat();
  return pitches.filter(({ name, source }) => {
    const isAlone = accesses.every(({ sources }) => !overlaps(sources, source) || (sources & all) === source);
    return (problem.known.scalars[name] ?? 0) > (isAlone ? 1 : maxValueBytes);
  });
}

interface Cause {
  size: FreeSize;
  /** What doubling the size multiplies the measure by. */
  growth: number;
}

const powerOf = ({ growth }: Cause) => Math.max(1, Math.round(Math.log2(growth)));

/** The sizes that multiply a measure by `ratio`, shared evenly between its causes. */
function sizesFor(causes: Cause[], ratio: number, start: Proposal): [FreeSize, number][] {
  let degree = causes.reduce((sum, cause) => sum + powerOf(cause), 0);
  // A linear measure may have a constant part, such as a halo.
  let left = degree === 1 ? 1 + (ratio - 1) / ((causes[0]?.growth ?? 2) - 1) : ratio;
  return causes.map((cause) => {
    const before = cause.size.get(start);
    const value = Math.max(1, Math.floor(before * Math.max(0, left) ** (1 / degree) + 1e-6));
    left /= (value / before) ** powerOf(cause);
    degree -= powerOf(cause);
    return [cause.size, value];
  });
}

/** Gives rows and columns to two sizes whose product is a list's length. A position is divided by the columns. */
function sizesFromFactors(
  { survey, numbers }: Problem,
  start: Proposal,
  { factors, now, causes }: Target & { now: number; causes: Cause[] },
): [FreeSize, number][] | undefined {
  const sizes = causes.map(({ size }) => size);
  if (!factors || sizes.length !== 2 || elementCount(sizes.map((size) => size.get(start))) !== now) return undefined;
  const vertical = unionOf(numbers.filter(({ name }) => soundsVertical(name)).map(({ source }) => source));
  const depth = ({ sources }: FreeSize) =>
    2 * Number(overlaps(sources, survey.uses.divisor)) - Number(overlaps(sources, vertical));
  return sizes.sort((a, b) => depth(a) - depth(b)).map((size, index) => [size, factors[index] ?? 1]);
}

/** Finds the sizes that each target depends on, by trying the launch with each size changed. */
function withCauses(open: Problem, start: Proposal, targets: Target[], sizes: FreeSize[]) {
  const scaledBy = (times: number) =>
    sizes.map((size) => ({
      size,
      proposal: withRowsApart(open, size.set(start.choice, Math.ceil(times * size.get(start)))),
    }));
  const doubled = scaledBy(2);
  let halved: typeof doubled | undefined;
  return targets.flatMap((target) => {
    const now = target.measure(start) ?? 1;
    const causesAmong = (list: typeof doubled, growthOf: (measured: number) => number): Cause[] =>
      list
        .map(({ size, proposal }) => ({ size, growth: growthOf(target.measure(proposal) ?? now) }))
        .filter(({ growth }) => growth > 1.2);
    const causes = causesAmong(doubled, (measured) => measured / now);
    if (causes.length > 0 || !target.isOfMatrix || now === target.wanted)
      return [{ ...target, now, causes, isShared: false }];
    // Where the least of several sizes counts, raising one shows nothing. Each must then meet the target by itself.
    const limits = causesAmong((halved ??= scaledBy(0.5)), (measured) => 3 - (2 * measured) / now);
    return limits.map((cause) => ({ ...target, now, causes: [cause], isShared: true }));
  });
}

/** Meets first the target with the fewest open causes, since it leaves the least to choose. */
function meetTargets(open: Problem, start: Proposal, targets: Target[], sizes: FreeSize[]): Choice {
  const waiting = withCauses(open, start, targets, sizes);
  const values = new Map<FreeSize, number>();
  const strides = new Set<FreeSize>();
  const choice = () => [...values].reduce((sofar, [size, value]) => size.set(sofar, value), start.choice);
  const openCauses = (causes: Cause[]) => causes.filter(({ size }) => !values.has(size));
  const order = ({ kind, causes, isShared }: (typeof waiting)[number]) =>
    kind === 'pitch'
      ? Infinity
      : (openCauses(causes).length + Number(isShared)) * precedence.length + precedence.indexOf(kind);

  for (let target; (target = waiting.sort((a, b) => order(a) - order(b) || 0).shift());) {
    const { kind, causes, wanted, now, isShared } = target;
    const free = openCauses(causes);
    if (free.length > 0 && kind !== 'pitch') {
      const reached = free.length < causes.length ? (target.measure(withRowsApart(open, choice())) ?? now) : now;
      const factored = free.length === causes.length ? sizesFromFactors(open, start, target) : undefined;
      for (const [size, value] of factored ?? sizesFor(free, wanted / reached, start)) {
        values.set(size, value);
        if (kind === 'stride') strides.add(size);
      }
    } else if (kind !== 'range' && !isShared && (causes.length === 1 || free.length === causes.length)) {
      for (const [size, value] of sizesFor(causes, wanted / now, start))
        if (!strides.has(size) && value < (values.get(size) ?? size.get(start))) values.set(size, value);
    }
  }
  return choice();
}

/** Gives the open extents the values that the given shapes, pitches and global size call for. */
export function meetKnown(problem: Problem, defaults: Proposal, choice: Choice, matrices: Matrix[]): Choice {
  const { known, kernel } = problem;
  const pitches = givenPitches(problem, defaults);
  const sizes = freeSizes(problem, ['extent', 'small']);
  if (sizes.length === 0 || (!known.global && pitches.length === 0 && Object.keys(known.shapes).length === 0))
    return choice;

  // Pitches grow with the rows, which shows the extents that a row holds. An offset would hide where a matrix ends.
  const strideSources = unionOf(matrices.flatMap(({ strides }) => strides.map(({ scaledBy }) => scaledBy)));
  const offsets = inputsWithRole(problem, 'offset').filter(({ name }) => matrices.length > 0 && known.scalars[name]);
  const strides = inputsWithRole(problem, 'pitch').filter(({ source }) => overlaps(source, strideSources));
  const { scalars } = withoutScalars(problem, [...pitches, ...strides, ...offsets]).known;
  const open: Problem = { ...problem, known: { ...known, global: undefined, scalars, shapes: byName() } };
  const isDefault =
    choice === defaults.choice &&
    offsets.length === 0 &&
    [...defaults.numbers].every(([{ name }, value]) => (scalars[name] ?? value) === value);
  const start = isDefault ? defaults : withRowsApart(open, choice);

  const targets = kernel.args.flatMap((arg) => {
    const [shape, matrix] = [known.shapes[arg.name], matrices.find((each) => each.arg === arg)];
    return shape ? shapeTargets(open, start, arg, shape, matrix) : [];
  });
  const itemsWanted = ({ wanted }: Proposal) => wanted;
  if (known.global && String(known.global) !== String(start.geometry.global))
    targets.push(...targetsFor(known.global, itemsWanted, start, () => 'range'));
  for (const input of pitches) {
    const measure = ({ numbers }: Proposal) => numbers.get(input);
    targets.push({ kind: 'pitch', wanted: known.scalars[input.name] ?? 1, measure });
  }
  const isMet = targets.every(({ wanted, measure }) => measure(start) === wanted);
  return isMet ? start.choice : meetTargets(open, start, targets, sizes);
}

// Lines the strides that a kernel uses up with the dimensions of the shapes that the user gave.
import { elementCount } from '../types/cl-type';
import type { ScalarInput } from './inputs';
import { inputsWithRole, type Problem, type Proposal } from './problem';
import { elementBytes, type PointerArg, type Stride, stridesOf } from './shapes';
import { fromAnyAxis, overlaps, sourcesIn, unionOf } from './trace/sources';

/** A given buffer that the kernel steps through in rows, and perhaps in slices. */
export interface Matrix {
  arg: PointerArg;
  /** In the default launch, the smallest first. */
  strides: Stride[];
  /** The given shape, merged until it has one dimension for each stride and one for the columns. */
  shape: number[];
}

/** A last dimension up to this long is taken for the channels of a pixel. */
const maxChannels = 4;
/** A pitch up to this large may be the size of one value in bytes. */
export const maxValueBytes = 16;

function merged(shape: number[], rank: number, elementsPerValue: number): number[] {
  if (shape.length === rank) return shape;
  const hasChannels = (shape.at(-1) ?? 0) <= maxChannels * elementsPerValue;
  const joined = hasChannels ? [...shape.slice(0, -2), elementCount(shape.slice(-2))] : shape;
  const outer = joined.length - rank + 1;
  return [elementCount(joined.slice(0, outer)), ...joined.slice(outer)];
}

/** `defaults` is the launch that `problem` gets with no size set. */
export function matricesOf(problem: Problem, defaults: Proposal): Matrix[] {
  return problem.buffers.flatMap(({ arg }) => {
    const given = problem.known.shapes[arg.name] ?? [];
    if (given.length < 2) return [];
    const strides = stridesOf(problem, defaults, arg);
    if (strides.length === 0 || strides.length >= given.length) return [];
    const valueBytes = defaults.trace.accesses.get(arg.name)?.[0]?.type.sizeBytes ?? 0;
    return { arg, strides, shape: merged(given, strides.length + 1, Math.max(1, valueBytes / elementBytes(arg))) };
  });
}

/** The given extents that a proposal still moves along. An extent of 1 takes its stride out of the address. */
export function extentsInUse(problem: Problem, proposal: Proposal, { arg, strides, shape }: Matrix): number[] {
  const used = stridesOf(problem, proposal, arg).map(({ scaledBy }) => scaledBy);
  return shape.filter((_, index) => {
    const stride = strides[shape.length - 2 - index];
    return !stride || used.includes(stride.scaledBy);
  });
}

/** A kernel that takes one element from each row, as in `a[i * ld]`, shows no rows while its pitch is 1. */
function lonePitches(problem: Problem, { trace }: Proposal): [ScalarInput, number][] {
  return problem.buffers.flatMap(({ arg }): [ScalarInput, number][] => {
    const [, columns, ...more] = problem.known.shapes[arg.name] ?? [];
    const terms = (trace.accesses.get(arg.name) ?? []).flatMap((access) => access.terms);
    const scales = unionOf(terms.map(({ scaledBy }) => scaledBy));
    const [pitch, other] = inputsWithRole(problem, 'pitch').filter(({ source }) => overlaps(source, scales));
    const isAlone = pitch && !other && terms.every(({ scaledBy }) => overlaps(scaledBy, pitch.source));
    return isAlone && columns && more.length === 0 ? [[pitch, columns]] : [];
  });
}

/**
 * Every input that a matrix's strides are made of, with the value that makes the kernel's rows the matrix's own.
 * `valueOf` gives the extents, which already follow the shapes.
 */
export function strideValues(
  problem: Problem,
  defaults: Proposal,
  matrices: Matrix[],
  valueOf: (input: ScalarInput) => number,
): Map<ScalarInput, number> {
  const values = new Map<ScalarInput, number>();
  const isOpen = (input: ScalarInput) => !(input.name in problem.known.scalars) && !values.has(input);
  const byDefault = (input: ScalarInput) => defaults.numbers.get(input) ?? 1;
  const change = (input: ScalarInput) =>
    (problem.known.scalars[input.name] ?? values.get(input) ?? byDefault(input)) / byDefault(input);
  for (const { strides, shape } of matrices) {
    strides.forEach(({ elements, scaledBy }, level) => {
      const among = (role: 'extent' | 'pitch') =>
        inputsWithRole(problem, role).filter(({ source }) => overlaps(source, scaledBy));
      for (const input of among('extent').filter(isOpen)) values.set(input, valueOf(input));
      const [pitch] = among('pitch')
        .filter(isOpen)
        .sort((a, b) => byDefault(b) - byDefault(a));
      if (!pitch || overlaps(scaledBy, fromAnyAxis)) return;
      const now = [...among('extent'), ...among('pitch')].reduce((stride, input) => stride * change(input), elements);
      const value = (byDefault(pitch) * elementCount(shape.slice(-1 - level))) / now;
      if (Math.abs(value - Math.round(value)) < 1e-6) values.set(pitch, Math.round(value));
    });
  }
  // What is left is the stride from one column to the next, which the default already makes one element.
  const inRows = sourcesIn(matrices.flatMap(({ arg }) => defaults.trace.accesses.get(arg.name) ?? []));
  const rowSources = unionOf(matrices.flatMap(({ strides }) => strides.map(({ scaledBy }) => scaledBy)));
  for (const pitch of inputsWithRole(problem, 'pitch').filter(isOpen))
    if (overlaps(pitch.source, inRows & ~rowSources) && byDefault(pitch) <= maxValueBytes)
      values.set(pitch, byDefault(pitch));
  for (const [pitch, value] of lonePitches(problem, defaults)) if (isOpen(pitch)) values.set(pitch, value);
  return values;
}

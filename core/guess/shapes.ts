import { elementCount } from '../types/cl-type';
import type { ImageKind, KernelArg } from '../types/signature';
import { type Proposal, type Problem, sourcesWithRole } from './problem';
import { fromAnyAxis, fromAnyInput, fromGroup, fromVague, overlaps, type Sources, unionOf } from './trace/sources';
import type { Access, AccessTerm } from './trace/trace';

export type PointerArg = Extract<KernelArg, { kind: 'buffer' | 'local' }>;

/** A guessed buffer stays under this, unless the user's sizes call for more. */
export const maxGuessedBytes = 32 * 2 ** 20;
/** An address past this means that the analysis could not bound it. */
const maxCredibleBytes = 2 ** 40;
const generousBytes = 4 * 2 ** 20;
const maxImageSide = 8192;

/** A `void` pointer is given floats. */
export const elementBytes = (arg: PointerArg): number => arg.element?.sizeBytes ?? 4;

/** A size that falls just short of a round one, as a stencil's interior does, becomes that one. */
export function snapped(size: number, roundSizes: number[]): number {
  const near = roundSizes.filter(
    (round) => round >= size && size >= Math.min(0.9 * round, round - 2) && size > 0.7 * round,
  );
  return near.length > 0 ? Math.min(...near) : size;
}

export function roundSizes({ roles }: Problem, { numbers, sides }: Proposal): number[] {
  return [...sides, ...[...numbers].filter(([input]) => roles.get(input) === 'extent').map(([, value]) => value)];
}

/** How far a term moves the address. */
export const spanOf = ({ factor, range }: AccessTerm): number =>
  Math.abs(factor) * Math.max(range[1], range[1] - range[0]);

export const isCertain = (access: Access): boolean =>
  access.endBytes < maxCredibleBytes && !overlaps(access.sources, fromVague);

export function neededBytes(accesses: Access[]): number {
  return accesses.reduce((most, access) => Math.max(most, access.endBytes), 0);
}

/** The terms with which an address moves on to the next row, the next slice and so on. */
function rowTerms({ terms, type }: Access, bytes: number, rowLengths: Sources, round: number[]): AccessTerm[] {
  const moving = terms
    .filter(({ range }) => range[1] > range[0])
    .sort((a, b) => Math.abs(a.factor) - Math.abs(b.factor));
  // Where groups are one work-item wide, the group is the whole position, although the group's size scales it.
  const isWholePosition = ({ meaning, axis }: AccessTerm['unknown']) =>
    meaning === 'group' &&
    terms.some(({ unknown }) => unknown.meaning === 'local' && unknown.axis === axis && unknown.range[1] === 0);
  const isPitched = ({ scaledBy, unknown }: AccessTerm) =>
    overlaps(scaledBy, rowLengths | fromAnyAxis) &&
    (isWholePosition(unknown) || !overlaps(scaledBy, unknown.meaning === 'trip' ? fromGroup | fromAnyAxis : fromGroup));
  const startsRow = (term: AccessTerm, index: number) => {
    const below = moving.slice(0, index);
    const span = below.reduce((sum, lower) => sum + spanOf(lower), type.sizeBytes);
    const stride = Math.abs(term.factor);
    // A group and the place inside it make one position, unless a row's length scales the group alone.
    const hasOwnRow = overlaps(term.scaledBy, rowLengths & ~unionOf(below.map(({ scaledBy }) => scaledBy)));
    if (
      term.unknown.meaning === 'group' &&
      !hasOwnRow &&
      below.some(({ unknown }) => unknown.axis === term.unknown.axis)
    )
      return false;
    if (index === 0) return isPitched(term) && stride > type.sizeBytes && round.includes(stride / bytes);
    if (stride % bytes !== 0 || stride === Math.abs(below.at(-1)?.factor ?? 0)) return false;
    if (moving.some(isPitched))
      return isPitched(term) && below.every((lower) => (lower.scaledBy & ~fromGroup) !== (term.scaledBy & ~fromGroup));
    const isTile = term.unknown.meaning === 'group' || below.every((lower) => lower.unknown.meaning === 'local');
    return !isTile && term.scaledBy === 0n && stride >= 16 * bytes && span <= 1.1 * stride && span > 0.7 * stride;
  };
  return moving.filter(startsRow);
}

/** A row this short cannot be told from a work-item's neighbours. */
const minRowValues = 32;

/** The bytes from one row to the next. A term steps over several rows in `2 * y * w`, beside `(2 * y + 1) * w`. */
export function rowBytesOf({ numbers }: Proposal, { factor, scaledBy }: AccessTerm, accesses: Access[]): number {
  const step = Math.abs(factor);
  const [, values = 0] = [...numbers].find(([{ source }]) => source === (scaledBy & fromAnyInput)) ?? [];
  if (values < minRowValues) return step;
  const between = accesses.find(({ type, constantBytes }) => {
    const rows = step / (values * type.sizeBytes);
    return Number.isInteger(rows) && Math.round(constantBytes / (values * type.sizeBytes)) % rows !== 0;
  });
  return between ? values * between.type.sizeBytes : step;
}

export interface Stride {
  elements: number;
  /** The inputs and axes that it is computed from. */
  scaledBy: Sources;
}

/** The strides at which the kernel moves on to a buffer's next row, next slice and so on, the smallest first. */
export function stridesOf(
  problem: Problem,
  proposal: Proposal,
  arg: PointerArg,
  accesses = proposal.trace.accesses.get(arg.name)?.filter(isCertain) ?? [],
): Stride[] {
  const [bytes, round] = [elementBytes(arg), roundSizes(problem, proposal)];
  const rowLengths = sourcesWithRole(problem, 'extent', 'pitch');
  const [finest = []] = accesses
    .map((access) => rowTerms(access, bytes, rowLengths, round))
    .filter((terms) => terms.length > 0)
    .sort((a, b) => Math.abs(a[0]?.factor ?? 0) - Math.abs(b[0]?.factor ?? 0) || b.length - a.length);
  return finest.map((term) => ({
    elements: rowBytesOf(proposal, term, accesses) / bytes,
    scaledBy: term.scaledBy & ~fromGroup,
  }));
}

/** The extents of all but the slowest dimension, for as many strides as divide each other and are really passed. */
function innerExtents(strides: number[], count: number): number[] {
  const extents: number[] = [];
  for (const stride of strides) {
    const below = elementCount(extents);
    if (stride % below !== 0 || count <= stride) break;
    extents.unshift(stride / below);
  }
  return String(extents) === '1' ? [] : extents;
}

export function limitBytes({ device, kernel }: Problem, arg: PointerArg): number {
  if (arg.kind === 'buffer') return arg.space === 'constant' ? device.constantBufferBytes : device.maxAllocationBytes;
  return (device.localBytes - kernel.staticLocalBytes) / kernel.args.filter(({ kind }) => kind === 'local').length;
}

/** The smallest natural shape that holds all that the kernel touches, or a generous one where that is not known. */
function shapeOf(problem: Problem, proposal: Proposal, arg: PointerArg, maxRank: number): number[] {
  const { trace, geometry } = proposal;
  const bytes = elementBytes(arg);
  const all = trace.accesses.get(arg.name) ?? [];
  const items = elementCount(arg.kind === 'local' ? (geometry.local ?? []) : geometry.global);
  const limit = Math.max(1, Math.floor(limitBytes(problem, arg) / bytes));
  const accesses = all.filter(
    (access) => isCertain(access) || access.endBytes <= Math.min(maxGuessedBytes, limit * bytes),
  );
  const count = Math.ceil(neededBytes(accesses) / bytes);
  if (accesses.length < all.length || !trace.isComplete) {
    const generous =
      arg.kind === 'local' ? Math.max(16 * items, 4096) : Math.max(4 * items, Math.ceil(generousBytes / bytes));
    return [Math.max(count, Math.min(limit, generous))];
  }
  if (count === 0) return [Math.min(limit, items)];
  if (arg.kind === 'local') return [count];
  const round = roundSizes(problem, proposal);
  const strides = stridesOf(problem, proposal, arg, accesses).map(({ elements }) => elements);
  const inner = innerExtents(strides.slice(0, maxRank - 1), count);
  const shape = [
    snapped(Math.ceil(count / elementCount(inner)), inner.length > 0 ? round : [...round, items]),
    ...inner,
  ];
  return elementCount(shape) <= limit ? shape : [count];
}

const imageRanks = { image1d_t: 1, image1d_array_t: 2, image2d_t: 2, image2d_array_t: 3, image3d_t: 3 };

/** An image is as large as the work, and as any coordinates that no sampler keeps inside. */
export function imageShape(kind: ImageKind, sides: number[], needs: number[] = []): number[] {
  const rank = imageRanks[kind];
  const cap = (axis: number) =>
    sides.length >= rank ? maxImageSide : rank === 3 ? 32 : axis === 0 ? maxImageSide : 64;
  const sizes = Array.from({ length: rank }, (_, axis) => {
    const size = Math.min(sides[axis] ?? sides[0] ?? 1, cap(axis));
    const needed = needs[axis] ?? 0;
    return needed > size && needed <= maxImageSide ? needed : size;
  });
  return sizes.reverse();
}

/** A buffer gets at most three dimensions, unless `rank` asks for more. */
export function naturalShape(problem: Problem, proposal: Proposal, arg: KernelArg, rank = 0): number[] {
  if (arg.kind === 'image')
    return imageShape(arg.imageKind, proposal.sides, proposal.trace.images.get(arg.name)?.needs);
  return arg.kind === 'buffer' || arg.kind === 'local' ? shapeOf(problem, proposal, arg, Math.max(3, rank)) : [];
}

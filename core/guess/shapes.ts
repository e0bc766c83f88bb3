import { elementCount } from '../types/cl-type';
import type { ImageKind, KernelArg } from '../types/signature';
import { type Proposal, type Problem, sourcesWithRole } from './problem';
import { fromAnyAxis, fromGroup, fromVague, overlaps, type Sources } from './trace/sources';
import type { Access, AccessTerm } from './trace/trace';

export type PointerArg = Extract<KernelArg, { kind: 'buffer' | 'local' }>;

/** A guessed buffer stays under this, unless the user's sizes call for more. */
export const maxGuessedBytes = 32 * 2 ** 20;
/** An address past this only shows that the analysis lost its bound. */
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

/** The strides, in elements, at which an address moves on to the next row and the next slice. */
function stridesOf({ terms, type }: Access, bytes: number, rowLengths: Sources, round: number[]): number[] {
  const moving = terms
    .filter(({ range }) => range[1] > range[0])
    .sort((a, b) => Math.abs(a.factor) - Math.abs(b.factor));
  const isPitched = ({ scaledBy, unknown }: AccessTerm) =>
    overlaps(scaledBy, rowLengths | fromAnyAxis) &&
    !overlaps(scaledBy, unknown.meaning === 'trip' ? fromGroup | fromAnyAxis : fromGroup);
  const startsRow = (term: AccessTerm, index: number) => {
    const below = moving.slice(0, index);
    const span = below.reduce((sum, lower) => sum + spanOf(lower), type.sizeBytes);
    const stride = Math.abs(term.factor);
    if (term.unknown.meaning === 'group' && below.some(({ unknown }) => unknown.axis === term.unknown.axis))
      return false;
    if (index === 0) return isPitched(term) && round.includes(stride / bytes);
    if (stride % bytes !== 0 || stride === Math.abs(below.at(-1)?.factor ?? 0)) return false;
    if (moving.some(isPitched))
      return isPitched(term) && below.every((lower) => (lower.scaledBy & ~fromGroup) !== (term.scaledBy & ~fromGroup));
    const isTile = term.unknown.meaning === 'group' || below.every((lower) => lower.unknown.meaning === 'local');
    return !isTile && term.scaledBy === 0n && stride >= 16 * bytes && span <= 1.1 * stride && span > 0.7 * stride;
  };
  return moving.filter(startsRow).map((term) => Math.abs(term.factor) / bytes);
}

export function limitBytes({ device, kernel }: Problem, arg: PointerArg): number {
  if (arg.kind === 'buffer') return arg.space === 'constant' ? device.constantBufferBytes : device.maxAllocationBytes;
  return (device.localBytes - kernel.staticLocalBytes) / kernel.args.filter(({ kind }) => kind === 'local').length;
}

/** The smallest natural shape that holds all that the kernel touches, or a generous one where that is not known. */
export function shapeOf(problem: Problem, proposal: Proposal, arg: PointerArg): number[] {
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
  const rowLengths = sourcesWithRole(problem, 'extent', 'pitch');
  const [[columns = 1, slice] = []] = accesses
    .map((access) => stridesOf(access, bytes, rowLengths, round))
    .filter((strides) => strides.length > 0)
    .sort((a, b) => Math.min(...a) - Math.min(...b) || b.length - a.length);
  const inner =
    slice && slice % columns === 0 && count > slice
      ? [slice / columns, columns]
      : columns > 1 && count > columns
        ? [columns]
        : [];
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

export function naturalShape(problem: Problem, proposal: Proposal, arg: KernelArg): number[] {
  if (arg.kind === 'image')
    return imageShape(arg.imageKind, proposal.sides, proposal.trace.images.get(arg.name)?.needs);
  return arg.kind === 'buffer' || arg.kind === 'local' ? shapeOf(problem, proposal, arg) : [];
}

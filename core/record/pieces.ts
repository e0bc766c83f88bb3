// The bytes that an access really uses. Padding and other lanes may hold anything, and belong to nobody.
import type { TypeSyntax } from '../source/ast';
import { numericOf } from '../source/check/types';
import { resolveType, type UnitModel } from '../source/model';
import { scalars } from '../types/cl-type';

export interface Piece {
  /** Where it is in the accessed object, and in the value that is written there. */
  offset: number;
  valueOffset: number;
  bytes: number;
}

const mostPieces = 8;

function joined(pieces: Piece[]): Piece[] {
  const runs: Piece[] = [];
  for (const piece of pieces) {
    const last = runs.at(-1);
    const follows =
      last && last.offset + last.bytes === piece.offset && last.valueOffset + last.bytes === piece.valueOffset;
    if (follows) last.bytes += piece.bytes;
    else runs.push({ ...piece });
  }
  return runs;
}

export const lanePieces = (lanes: number[], bytes: number) =>
  joined(lanes.map((lane, at) => ({ offset: lane * bytes, valueOffset: at * bytes, bytes })));

const shifted = (pieces: Piece[], by: number) =>
  pieces.map(({ offset, bytes }) => ({ offset: offset + by, valueOffset: offset + by, bytes }));

const whole = (bytes: number) => [{ offset: 0, valueOffset: 0, bytes }];

/** A type's bytes without its padding. Undefined where they cannot be told, or are too scattered. */
export function piecesOf(unit: UnitModel, written: TypeSyntax): Piece[] | undefined {
  const type = resolveType(unit, written);
  const layout = unit.layoutOf(type);
  const numeric = numericOf(unit, type);
  if (!layout || layout.isAssumed) return undefined;
  if (numeric) return whole(scalars[numeric.scalar].bytes * numeric.width);
  let parts: (Piece[] | undefined)[] = [];
  if (type.kind === 'array') {
    const [element, stride = 1] = [piecesOf(unit, type.element), unit.layoutOf(type.element)?.sizeBytes];
    if (element?.[0]?.bytes === stride) return whole(layout.sizeBytes);
    if (!element || layout.sizeBytes / stride > mostPieces) return undefined;
    parts = Array.from({ length: layout.sizeBytes / stride }, (_, at) => shifted(element, at * stride));
  } else if (type.kind === 'record') {
    const fields = type.fields.map((field) => piecesOf(unit, field.type));
    if (type.isUnion)
      return fields.every((field) => field?.[0]?.bytes === layout.sizeBytes) ? whole(layout.sizeBytes) : undefined;
    parts = fields.map((field, at) => field && shifted(field, layout.offsets[at] ?? 0));
  }
  const pieces = joined(parts.flatMap((part) => part ?? []));
  return parts.includes(undefined) || pieces.length === 0 || pieces.length > mostPieces ? undefined : pieces;
}

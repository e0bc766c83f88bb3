// The bytes that an access really uses. Padding and other lanes may hold anything, and belong to nobody.
import type { Declaration, TypeSyntax } from '../source/ast';
import { numericOf } from '../source/check/types';
import { resolveType } from '../source/model';
import type { Rewriter } from './rewriter';

export interface Piece {
  /** Where it is in the accessed object, and in the value that is written there. */
  offset: number;
  valueOffset: number;
  bytes: number;
}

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

/** Statements that copy the bytes of `part`, without its padding, from the variable `value` to the array `copy`. */
function keptText(out: Rewriter, written: TypeSyntax, part: string, value: string, copy: string): string {
  const { unit } = out;
  const type = resolveType(unit, written);
  const inner = (each: TypeSyntax, path: string) => keptText(out, each, part + path, value, copy);
  const field = ({ name, type: own }: Declaration) => inner(own, name && `.${name}`);
  const sizeOf = (each: Declaration) => unit.layoutOf(each.type)?.sizeBytes ?? 0;
  if (type.kind === 'record') {
    // Whichever member of a union was set, the bytes of its smallest one were.
    const fields = type.isUnion ? type.fields.toSorted((a, b) => sizeOf(a) - sizeOf(b)).slice(0, 1) : type.fields;
    return fields.map(field).join(' ');
  }
  if (type.kind === 'array') {
    if (!type.length) return '';
    const at = out.name();
    return `for (unsigned ${at} = 0; ${at} < sizeof(${part}) / sizeof(${part}[0]); ${at}++) { ${inner(type.element, `[${at}]`)} }`;
  }
  const bytes = `sizeof(${part})${numericOf(unit, type)?.width === 3 ? ' / 4 * 3' : ''}`;
  return `clpad_keep(${copy}, &${value}, &${part}, ${bytes});`;
}

/** Declares an array, `copy`, with the bytes of a variable that holds a struct, and zeros for its padding. */
export const withoutPaddingText = (out: Rewriter, type: TypeSyntax, value: string, copy: string) =>
  `unsigned char ${copy}[sizeof(${value})] = {0}; ${keptText(out, type, value, value, copy)}`;

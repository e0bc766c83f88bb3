import { roundUp } from '../../numbers';
import type { Expression, TypeSyntax } from '../../source/ast';
import { resolveType, type UnitModel } from '../../source/model';
import { type NumericType, numericType, parseNumericType } from '../../types/cl-type';

export interface Member {
  name: string;
  offsetBytes: number;
  type: Type;
}

/** A type of the body. Unlike an argument's, it is laid out by C's usual rules and not by asking the device. */
export type Type =
  | NumericType
  | { kind: 'array'; sizeBytes: number; element: Type; length: number }
  | { kind: 'struct'; sizeBytes: number; fields: Member[] }
  | { kind: 'pointer'; sizeBytes: number; to: Type }
  | { kind: 'other'; sizeBytes: number };

export const otherType: Type = { kind: 'other', sizeBytes: 1 };

const aliases: Record<string, string> = {
  bool: 'uchar',
  size_t: 'ulong',
  uintptr_t: 'ulong',
  intptr_t: 'long',
  ptrdiff_t: 'long',
  sampler_t: 'uint',
};

function alignmentOf(type: Type): number {
  if (type.kind === 'array') return alignmentOf(type.element);
  return type.kind === 'struct' ? Math.max(1, ...type.fields.map((field) => alignmentOf(field.type))) : type.sizeBytes;
}

export const pointerTo = (to: Type): Type => ({ kind: 'pointer', sizeBytes: 8, to });

/** A parameter that is declared as an array is a pointer. */
export const decayed = (type: Type): Type => (type.kind === 'array' ? pointerTo(type.element) : type);

export function arrayOf(element: Type, length: number): Type {
  return { kind: 'array', element, length, sizeBytes: element.sizeBytes * length };
}

/** Lays out the types of one unit. An array whose length `lengthOf` cannot tell is endless. */
export function createLayout(unit: UnitModel) {
  const known = new Map<TypeSyntax, Type>();
  const openRecords = new Set<unknown>();

  function build(syntax: TypeSyntax, lengthOf: (length: Expression) => number): Type {
    switch (syntax.kind) {
      case 'named':
        return parseNumericType(aliases[syntax.name] ?? syntax.name.replace(/^atomic_/, '')) ?? otherType;
      case 'enum':
        return numericType('int');
      case 'pointer':
        return pointerTo(layout(syntax.to, lengthOf));
      case 'array':
        return arrayOf(layout(syntax.element, lengthOf), syntax.length ? lengthOf(syntax.length) : Infinity);
      case 'function':
        return otherType;
      case 'record': {
        if (openRecords.has(syntax.fields)) return otherType;
        openRecords.add(syntax.fields);
        let end = 0;
        const fields = syntax.fields.flatMap((field): Member[] => {
          const type = layout(field.type, lengthOf);
          const offsetBytes = syntax.isUnion ? 0 : roundUp(end, alignmentOf(type));
          if (Number.isFinite(type.sizeBytes)) end = Math.max(end, offsetBytes + type.sizeBytes);
          if (field.name || type.kind !== 'struct') return [{ name: field.name, offsetBytes, type }];
          return type.fields.map((inner) => ({ ...inner, offsetBytes: offsetBytes + inner.offsetBytes }));
        });
        openRecords.delete(syntax.fields);
        const struct: Type = { kind: 'struct', fields, sizeBytes: end };
        return { ...struct, sizeBytes: roundUp(end || 1, alignmentOf(struct)) };
      }
    }
  }

  function layout(syntax: TypeSyntax, lengthOf: (length: Expression) => number): Type {
    const type = known.get(syntax) ?? build(resolveType(unit, syntax), lengthOf);
    known.set(syntax, type);
    return type;
  }
  return layout;
}

/** Arrays longer than this are not followed element by element. */
const maxParts = 64;

/** The lanes, fields or elements of a type. */
export function membersOf(type: Type): Member[] {
  if (type.kind === 'struct') return type.fields;
  const [element, count] =
    type.kind === 'array'
      ? [type.element, type.length > maxParts ? 0 : type.length]
      : type.kind === 'numeric' && type.width > 1
        ? [numericType(type.scalar), type.width]
        : [type, 0];
  const members: Member[] = [];
  for (let index = 0; index < count; index++)
    members.push({ name: '', offsetBytes: index * element.sizeBytes, type: element });
  return members;
}

/** The lanes that `.xy`, `.s01` or `.hi` picks from a vector. */
export function swizzle(name: string, width: number): number[] {
  const half = Array.from({ length: Math.ceil(width / 2) }, (_, lane) => lane);
  if (name === 'lo') return half;
  if (name === 'hi') return half.map((lane) => lane + half.length);
  if (name === 'even' || name === 'odd') return half.map((lane) => 2 * lane + Number(name === 'odd'));
  if (/^s/i.test(name)) return Array.from(name.slice(1), (digit) => parseInt(digit, 16));
  return Array.from(name, (letter) => Math.max('xyzw'.indexOf(letter), 'rgba'.indexOf(letter)));
}

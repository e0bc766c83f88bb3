import type { RecordSyntax, TypeSyntax } from '../../source/ast';
import { numericOf, withoutAtomic } from '../../source/check/types';
import { integerOf, resolveType, type UnitModel } from '../../source/model';
import { type NumericType, numericType } from '../../types/cl-type';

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

export const pointerTo = (to: Type): Type => ({ kind: 'pointer', sizeBytes: 8, to });

/** A parameter that is declared as an array is a pointer. */
export const decayed = (type: Type): Type => (type.kind === 'array' ? pointerTo(type.element) : type);

export function arrayOf(element: Type, length: number): Type {
  return { kind: 'array', element, length, sizeBytes: element.sizeBytes * length };
}

/** Gives the types of one unit their sizes and offsets. An array whose length is not known is endless. */
export function createLayout(unit: UnitModel) {
  const known = new Map<unknown, Type>();

  function struct(syntax: RecordSyntax): Type {
    const layout = unit.layoutOf(syntax);
    if (!layout) return otherType;
    // It is entered before its fields, which may point to it.
    const type: Type = { kind: 'struct', fields: [], sizeBytes: layout.sizeBytes || 1 };
    known.set(syntax.fields, type);
    type.fields = syntax.fields.flatMap(({ name, type: written }, index): Member[] => {
      const [inner, offsetBytes = 0] = [typeOf(written), layout.offsets[index]];
      if (name || inner.kind !== 'struct') return [{ name, offsetBytes, type: inner }];
      return inner.fields.map((field) => ({ ...field, offsetBytes: offsetBytes + field.offsetBytes }));
    });
    return type;
  }

  function build(syntax: TypeSyntax): Type {
    if (syntax.kind === 'pointer') return pointerTo(typeOf(syntax.to));
    if (syntax.kind === 'record') return known.get(syntax.fields) ?? struct(syntax);
    if (syntax.kind === 'array')
      return arrayOf(typeOf(syntax.element), (syntax.length && integerOf(unit, syntax.length)) ?? Infinity);
    if (syntax.kind === 'named' && syntax.name === 'sampler_t') return numericType('uint');
    return numericOf(unit, withoutAtomic(syntax)) ?? otherType;
  }

  function typeOf(syntax: TypeSyntax): Type {
    // A typedef that leads back to itself ends here.
    if (!known.has(syntax)) known.set(syntax, otherType).set(syntax, build(resolveType(unit, syntax)));
    return known.get(syntax) ?? otherType;
  }
  return typeOf;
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

// Questions about a type whose typedefs are followed.
import { type NumericType, numericType, parseNumericType, type ScalarName } from '../../types/cl-type';
import type { Declaration, EnumSyntax, TypeSyntax } from '../ast';
import { integerOf, membersOf, qualified, resolveType, type UnitModel, unqualified } from '../model';

export const named = (name: string): TypeSyntax => ({ kind: 'named', name });
export const vectorType = (scalar: ScalarName, width = 1) => named(numericType(scalar, width).name);

/** Types whose size is the device's to choose, as devices with 64-bit addresses have them. */
export const deviceSizedTypes = new Map<string, ScalarName>([
  ['bool', 'uchar'],
  ['size_t', 'ulong'],
  ['uintptr_t', 'ulong'],
  ['intptr_t', 'long'],
  ['ptrdiff_t', 'long'],
  ['cl_mem_fence_flags', 'uint'],
]);

/** Compilers make an enum unsigned unless it has a negative value. */
function enumScalar(unit: UnitModel, { enumerators }: EnumSyntax): ScalarName {
  return enumerators.some(({ value }) => value && (integerOf(unit, value) ?? 0) < 0) ? 'int' : 'uint';
}

/** The scalar or vector that a type computes as. */
export function numericOf(unit: UnitModel, type: TypeSyntax | undefined): NumericType | undefined {
  if (type?.kind === 'enum') return numericType(enumScalar(unit, type));
  return type?.kind === 'named' ? parseNumericType(deviceSizedTypes.get(type.name) ?? type.name) : undefined;
}

/** What an `atomic_int` or the like holds. Any other type is given back. */
export const withoutAtomic = (type: TypeSyntax): TypeSyntax =>
  type.kind === 'named' && type.name.startsWith('atomic_')
    ? named(type.name === 'atomic_flag' ? 'int' : type.name.slice('atomic_'.length))
    : type;

/** What a pointer points to, or an array holds. */
export function pointeeOf(unit: UnitModel, type: TypeSyntax | undefined): TypeSyntax | undefined {
  if (type?.kind === 'pointer') return resolveType(unit, type.to);
  return type?.kind === 'array' ? resolveType(unit, type.element) : undefined;
}

/** The type of the value that reading an object gives. An array gives a pointer to its first element. */
export function valueType(type: TypeSyntax | undefined): TypeSyntax | undefined {
  return type?.kind === 'array' ? { kind: 'pointer', to: type.element } : type && unqualified(type);
}

/** The lanes that `.xy`, `.s01` or `.hi` picks from a vector. A vector of three counts as one of four for its halves. */
export function swizzleLanes(name: string, width: number): number[] | undefined {
  const half = Array.from({ length: Math.ceil(width / 2) }, (_, lane) => lane);
  if (width < 2) return undefined;
  if (name === 'lo' || name === 'hi') return half.map((lane) => lane + (name === 'hi' ? half.length : 0));
  if (name === 'even' || name === 'odd') return half.map((lane) => 2 * lane + Number(name === 'odd'));
  const isNumbered = /^s[\da-f]+$/i.test(name);
  const letters = isNumbered ? '0123456789abcdef' : /^[rgba]/.test(name) ? 'rgba' : 'xyzw';
  const lanes = Array.from(isNumbered ? name.slice(1).toLowerCase() : name, (letter) => letters.indexOf(letter));
  const isValid = [1, 2, 3, 4, 8, 16].includes(lanes.length) && lanes.every((lane) => lane >= 0 && lane < width);
  return isValid ? lanes : undefined;
}

export type Member = Pick<Declaration, 'name' | 'type'> & Partial<Pick<Declaration, 'position'>>;

/** A field, or any valid swizzle. */
export function memberOf(type: TypeSyntax, name: string): Member | undefined {
  if (type.kind === 'record') return membersOf(type.fields).find((field) => field.name === name);
  const vector = type.kind === 'named' ? parseNumericType(type.name) : undefined;
  const lanes = vector && swizzleLanes(name, vector.width);
  return vector && lanes && { name, type: vectorType(vector.scalar, lanes.length) };
}

/** The type of a part of an object, which is in the same address space and as `const` as the whole. */
export const partType = (unit: UnitModel, part: TypeSyntax, { space, isConst, isVolatile }: TypeSyntax) =>
  qualified(resolveType(unit, part), { space, isConst, isVolatile });

/** The address space of an object, which an array has on its elements. */
export function spaceOf(unit: UnitModel, type: TypeSyntax): TypeSyntax['space'] {
  let current = resolveType(unit, type);
  for (let depth = 0; current.kind === 'array' && depth < 64; depth++) current = resolveType(unit, current.element);
  return current.space;
}

const signedBySize: Record<number, ScalarName> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long' };

/** What a comparison gives: an `int`, or for vectors signed lanes of the same size. */
export function truthType({ scalar, width }: NumericType): TypeSyntax {
  return width === 1 ? named('int') : vectorType(signedBySize[numericType(scalar).sizeBytes] ?? 'int', width);
}

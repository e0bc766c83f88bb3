import type { Declaration } from '../../source/ast';
import { numericType, type ScalarName } from '../../types/cl-type';
import { type Facts, rangeOf } from './facts';
import {
  add,
  anyValue,
  constant,
  type Form,
  hull,
  isConstant,
  plus,
  type Range,
  scale,
  subtract,
  within,
} from './form';
import { type Sources, sourcesIn } from './sources';
import { membersOf, otherType, pointerTo, type Type } from './types';

/** A buffer, an image, or an array that the kernel declares. */
export interface Region {
  /** The argument's name. */
  arg?: string;
  isLocal: boolean;
  sizeBytes: number;
  /** What it held at the start: a range of values, or a value that rises by a step from lane to lane. */
  initial?: { range: Range; step?: number; element?: Type; source: Sources };
  /** The number at an offset, in a buffer of parameters. */
  parameterAt?(scalar: ScalarName, offsetBytes: number): Form;
  /** Covers everything stored so far. */
  stored?: { range: Range; sources: Sources };
  /** Values by address, so that reading one place twice gives one unknown. */
  loaded: Map<string, Value>;
}

export type Place =
  /** There are several regions when a pointer depends on the path taken. */
  | { kind: 'memory'; regions: Region[]; offset: Form; type: Type }
  /** Each step of the path picks one member, or several lanes. None stands for a member that is not known. */
  | { kind: 'variable'; variable: Declaration; path: number[][]; type: Type };

export type Value =
  | Form
  | { kind: 'pointer'; to: Place }
  /** A vector, a struct, or an array inside a struct. */
  | { kind: 'parts'; type: Type; parts: Value[] }
  /** A variable that lives in memory: an array, or anything `local`. */
  | { kind: 'stored'; place: Place }
  | { kind: 'opaque' };

export const opaque: Value = { kind: 'opaque' };

export const asForm = (value: Value | undefined): Form => (value?.kind === 'form' ? value : anyValue('int'));
export const lanesIn = (value: Value): Value[] => (value.kind === 'parts' ? value.parts : [value]);

export function vectorOf(parts: Value[]): Value {
  const [first = opaque] = parts;
  if (parts.length < 2) return first;
  return { kind: 'parts', type: numericType(first.kind === 'form' ? first.scalar : 'float', parts.length), parts };
}

/** A value of a type, with each number made by `make` from its type and offset. */
export function valueOfType(
  type: Type,
  make: (scalar: ScalarName, offsetBytes: number) => Form,
  offsetBytes = 0,
): Value {
  if (type.kind === 'numeric' && type.width === 1) return make(type.scalar, offsetBytes);
  const parts = membersOf(type).map((member) => valueOfType(member.type, make, offsetBytes + member.offsetBytes));
  return parts.length > 0 ? { kind: 'parts', type, parts } : opaque;
}

/** Applies a function of numbers to each lane. A scalar among vectors stands for every lane. */
export function byLane(values: Value[], apply: (...lanes: Form[]) => Form): Value {
  const vector = values.find((value) => value.kind === 'parts');
  if (!vector) return apply(...values.map(asForm));
  return vectorOf(
    vector.parts.map((_, lane) =>
      apply(...values.map((value) => asForm(value.kind === 'parts' ? value.parts[lane] : value))),
    ),
  );
}

export function typeOfValue(value: Value): Type {
  if (value.kind === 'form') return numericType(value.scalar);
  if (value.kind === 'pointer') return pointerTo(value.to.type);
  return value.kind === 'parts' ? value.type : otherType;
}

export function formsIn(value: Value): Form[] {
  if (value.kind === 'parts') return value.parts.flatMap(formsIn);
  return value.kind === 'form' ? [value] : [];
}

export const sourcesOfValues = (values: Value[]): Sources => sourcesIn(values.flatMap(formsIn));

/** Rebuilds a value with each number, and each pointer's offset, changed. */
export function mapForms(value: Value, change: (form: Form) => Form): Value {
  if (value.kind === 'form') return change(value);
  if (value.kind === 'parts') return { ...value, parts: value.parts.map((part) => mapForms(part, change)) };
  if (value.kind !== 'pointer' || value.to.kind === 'variable') return value;
  return { kind: 'pointer', to: { ...value.to, offset: change(value.to.offset) } };
}

/** Walks two values of one type side by side. */
export function zipForms(a: Value, b: Value, combine: (a: Form, b: Form) => Form): Value {
  if (a === b || b.kind === 'opaque') return a;
  if (a.kind === 'form' && b.kind === 'form') return combine(a, b);
  if (a.kind === 'parts' && b.kind === 'parts')
    return { ...a, parts: a.parts.map((part, index) => zipForms(part, b.parts[index] ?? opaque, combine)) };
  if (a.kind !== 'pointer') return b;
  if (b.kind !== 'pointer' || a.to.kind === 'variable' || b.to.kind === 'variable') return a;
  const regions = [...new Set([...a.to.regions, ...b.to.regions])];
  return { kind: 'pointer', to: { ...a.to, regions, offset: combine(a.to.offset, b.to.offset) } };
}

/** A value that covers what two paths computed. `limits` receives what else is known about it. */
export function either(a: Value, aFacts: Facts, b: Value, bFacts: Facts, limits: Form[] = []): Value {
  return zipForms(a, b, (x, y) => {
    const gap = subtract(y, x);
    const origins = { sources: gap.sources, added: x.added | y.added, subtracted: x.subtracted | y.subtracted };
    if (isConstant(gap) && gap.constant === 0) return { ...x, ...origins };
    const range = hull(rangeOf(aFacts, x), rangeOf(bFacts, y));
    if (!isConstant(gap) || isConstant(x)) return { ...within(range, x.scalar, gap.sources), ...origins };
    // Keeping the shared unknowns lets a later guard on them bound this value too.
    const joined = add(x, scale(within([0, 1], 'int', gap.sources), gap.constant));
    limits.push(plus(joined, -range[1]), subtract(constant(range[0], x.scalar), joined));
    return { ...joined, ...origins };
  });
}

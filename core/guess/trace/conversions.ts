// What becomes of a number, or a pointer, that is given another type.
import { isFloat } from '../../data/scalar';
import { type ScalarName, scalars } from '../../types/cl-type';
import { roughRangeOf } from './facts';
import { anyValue, type Form, isConstant, type Range, rangeOfType, within, wrappedTo } from './form';
import type { Machine } from './machine';
import { membersOf, type Type } from './types';
import { opaque, type Value } from './values';

/** A new unknown that keeps the roles of the inputs in `origin`: half of a limit is still a limit. */
export function derived(range: Range, origin: Form, sources = origin.sources): Form {
  return { ...within(range, origin.scalar, sources), added: origin.added, subtracted: origin.subtracted };
}

/** Rounds a real number to a whole one. */
export function rounded(machine: Machine, form: Form, round: (value: number) => number): Form {
  const isWhole = form.terms.every((term) => !term.unknown.isReal && Number.isInteger(term.factor));
  const [low, high] = machine.range(form);
  if (isWhole && (low >= 0 || Number.isInteger(form.constant)))
    return { ...form, constant: round !== Math.trunc || low < 0 ? round(form.constant) : Math.floor(form.constant) };
  return { ...derived([round(low), round(high)], { ...form, scalar: 'long' }), scalar: form.scalar };
}

/** An integer that has overflowed, as a hash does, may be any value of its type. */
export function wrapped(machine: Machine, form: Form): Form {
  const limits = rangeOfType(form.scalar);
  const high = roughRangeOf(machine.facts, form)[1];
  const isCount = form.terms.some(({ unknown }) => unknown.meaning) && high === Infinity;
  return high > limits[1] && !isCount ? within(limits, form.scalar, form.sources) : form;
}

export function convert(machine: Machine, from: Form, scalar: ScalarName): Form {
  if (from.scalar === scalar && isFloat(scalar)) return from;
  if (isFloat(scalar)) return { ...(isFloat(from.scalar) ? from : wrapped(machine, from)), scalar };
  const form = { ...(isFloat(from.scalar) ? rounded(machine, from, Math.trunc) : from), scalar };
  const { bytes } = scalars[scalar];
  const [min, max] = rangeOfType(scalar);
  const fits = ([low, high]: Range) => high <= max && low >= (bytes < 4 || isConstant(form) ? min : -max - 1);
  if (fits(roughRangeOf(machine.facts, form))) return form;
  if (isConstant(form)) {
    if (!Number.isSafeInteger(form.constant)) return anyValue(scalar, form.sources);
    return bytes === 8 ? form : { ...form, constant: wrappedTo(form.constant, scalar) };
  }
  // An `int` that overflows stays as large as it would be, so that an address made from it shows as too large.
  const isOpenCount = form.terms.some(({ unknown }) => unknown.meaning && unknown.range[1] === Infinity);
  if (bytes >= 4 || isOpenCount || fits(machine.range(form))) return form;
  return anyValue(scalar, form.sources);
}

export function cast(machine: Machine, value: Value, type: Type): Value {
  if (type.kind === 'pointer') {
    if (value.kind !== 'pointer') return opaque;
    const isReinterpreted = value.to.kind === 'variable' && value.to.type.sizeBytes !== type.to.sizeBytes;
    return { kind: 'pointer', to: { ...value.to, type: type.to, ...(isReinterpreted && { path: [[]] }) } };
  }
  if (type.kind !== 'numeric' || value.kind === 'pointer') return value;
  const lane = (part?: Value) => (part?.kind === 'form' ? convert(machine, part, type.scalar) : anyValue(type.scalar));
  if (type.width === 1) return lane(value);
  const parts = membersOf(type).map((_, index) => lane(value.kind === 'parts' ? value.parts[index] : value));
  return { kind: 'parts', type, parts };
}

import { isFloat } from '../../data/scalar';
import { type ScalarName, scalars } from '../../types/cl-type';
import { fromVague, type Sources } from './sources';

export type Range = readonly [low: number, high: number];

/** A quantity that differs between work-items, iterations or runs, and is known only by its range. */
export interface Unknown {
  id: number;
  range: Range;
  isReal: boolean;
  sources: Sources;
  meaning?: 'global' | 'local' | 'group' | 'trip';
  axis?: number;
  /** For the outcome of a test: the forms that are at most zero when it fails, and when it holds. */
  implies?: [whenFalse: Form[], whenTrue: Form[]];
}

export interface Term {
  unknown: Unknown;
  factor: number;
  /** What the factor was computed from. */
  scaledBy: Sources;
}

/** A number, as a constant plus multiples of unknowns. */
export interface Form {
  kind: 'form';
  scalar: ScalarName;
  constant: number;
  terms: Term[];
  sources: Sources;
  /** The inputs that raise the value by being added to it, and those that lower it. */
  added: Sources;
  subtracted: Sources;
}

export const isConstant = (form: Form): boolean => form.terms.length === 0;

export function rangeOfType(scalar: ScalarName): Range {
  const { family, bytes } = scalars[scalar];
  if (family === 'float') return [-Infinity, Infinity];
  return family === 'signed' ? [-(2 ** (8 * bytes - 1)), 2 ** (8 * bytes - 1) - 1] : [0, 2 ** (8 * bytes) - 1];
}

/** A whole number as a cast to an integer type leaves it. */
export function wrappedTo(value: number, scalar: ScalarName): number {
  const { family, bytes } = scalars[scalar];
  const wrap = family === 'signed' ? BigInt.asIntN : BigInt.asUintN;
  return Number(wrap(8 * bytes, BigInt(value)));
}

export function constant(value: number, scalar: ScalarName = 'int', sources: Sources = 0n): Form {
  return { kind: 'form', scalar, constant: value, terms: [], sources, added: 0n, subtracted: 0n };
}

let unknownCount = 0;

type Details = Pick<Unknown, 'meaning' | 'axis' | 'implies'>;

/** A new number about which only the range is known. */
export function within([low, high]: Range, scalar: ScalarName, sources: Sources, details?: Details): Form {
  if (low === high && Number.isFinite(low) && !details) return constant(low, scalar, sources);
  const range: Range = [low < Infinity ? low : -Infinity, high > -Infinity ? high : Infinity];
  const unknown = { id: unknownCount++, range, isReal: isFloat(scalar), sources, ...details };
  const terms = [{ unknown, factor: 1, scaledBy: 0n }];
  return { kind: 'form', scalar, constant: 0, terms, sources, added: 0n, subtracted: 0n };
}

export function anyValue(scalar: ScalarName, sources: Sources = 0n): Form {
  const [low, high] = rangeOfType(scalar);
  const range: Range = scalars[scalar].bytes < 4 ? [low, high] : [low < 0 ? -Infinity : 0, Infinity];
  return within(range, scalar, sources | fromVague);
}

/** `a + times * b`. */
export function add(a: Form, b: Form, times = 1, scalar = a.scalar): Form {
  let terms = a.terms;
  if (b.terms.length > 0) {
    terms = [...terms];
    for (const { unknown, factor, scaledBy } of b.terms) {
      const index = terms.findIndex((term) => term.unknown === unknown);
      const present = terms[index];
      const sum = (present?.factor ?? 0) + times * factor;
      if (!present) terms.push({ unknown, factor: sum, scaledBy });
      else if (Math.abs(sum) < 1e-9) terms.splice(index, 1);
      else terms[index] = { unknown, factor: sum, scaledBy: scaledBy | present.scaledBy };
    }
  }
  return {
    kind: 'form',
    scalar,
    constant: a.constant + times * b.constant,
    terms,
    sources: a.sources | b.sources,
    added: a.added | (times > 0 ? b.added : b.subtracted),
    subtracted: a.subtracted | (times > 0 ? b.subtracted : b.added),
  };
}

export const subtract = (a: Form, b: Form): Form => add(a, b, -1);
export const plus = (form: Form, amount: number): Form => ({ ...form, constant: form.constant + amount });

export function scale(form: Form, times: number, by: Sources = 0n): Form {
  return {
    kind: 'form',
    scalar: form.scalar,
    constant: form.constant * times,
    terms:
      times === 0
        ? []
        : form.terms.map((term) => ({
            unknown: term.unknown,
            factor: term.factor * times,
            scaledBy: term.scaledBy | by,
          })),
    sources: form.sources | by,
    added: times < 0 ? form.subtracted : form.added,
    subtracted: times < 0 ? form.added : form.subtracted,
  };
}

/** Equal for two forms exactly when they always have the same value. */
export function keyOf(form: Form): string {
  return form.terms.reduce((key, term) => `${key} ${term.factor}*${term.unknown.id}`, String(form.constant));
}

export const hull = (a: Range, b: Range): Range => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];

export function multiplyRanges(a: Range, b: Range): Range {
  const products = [a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]].map((product) => product || 0);
  return [Math.min(...products), Math.max(...products)];
}

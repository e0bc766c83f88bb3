import { Refusal } from '../outcome';
import type { PadNumber } from '../pad/schema';
import { compile } from './compile';
import { constants } from './functions';
import { canonical, isExactInteger, toInteger, type Value, valueText } from './value';

export type { Value };

export type Scope = (name: string) => Value | undefined;

export const emptyScope: Scope = () => undefined;

export function lookUp(name: string, scope: Scope): Value {
  const value = scope(name) ?? constants.get(name);
  if (value === undefined) throw new Refusal(`${name} is not a var or a numeric define. Add it to "vars".`);
  return canonical(value);
}

/** The result is a bigint only for an integer past 2^53. */
export function evaluate(source: PadNumber, scope: Scope): Value {
  if (typeof source === 'number') return source;
  const { names, run } = compile(source);
  return run(names.map((name) => lookUp(name, scope)));
}

export function evaluateInteger(source: PadNumber, scope: Scope): bigint {
  const value = evaluate(source, scope);
  if (isExactInteger(value)) return BigInt(value);
  const text = valueText(value);
  return toInteger(value, String(source) === text ? text : `"${source}" is ${text}, which`);
}

/** The vars and defines that an expression needs. Built-in constants such as `inf` are left out. */
export function namesIn(source: PadNumber): string[] {
  return typeof source === 'number' ? [] : compile(source).names.filter((name) => !constants.has(name));
}

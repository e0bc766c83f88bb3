import type { Value } from '../expr/value';
import type { ScalarName } from '../types/cl-type';

/** A number that may differ between the turns of the loops around it. */
export interface Varying {
  /** What a table of the values would be called. */
  name: string;
  scalar: ScalarName | 'size';
  values: Value[];
  /** An expression that picks the present value, the same in C and in Python. */
  index: string;
}

export interface Spelling {
  literal(value: Value, scalar: Varying['scalar']): string;
  /** Declares a table, and gives its name. */
  table(varying: Varying): string;
}

/** Small enough that the host's arithmetic on it is exact in any type. */
const isSmall = (value: Value): value is number =>
  Number.isInteger(value) && Math.abs(Number(value)) <= 2 ** 24 && !Object.is(value, -0);

/** A constant if it is one, a line through the values if there is one, and otherwise a look-up. */
export function expressionOf(varying: Varying, spelling: Spelling): string {
  const { values, scalar, index } = varying;
  const [first = 0, second = 0] = values;
  if (values.every((value) => Object.is(value, first))) return spelling.literal(first, scalar);
  const step = Number(second) - Number(first);
  if (scalar === 'half' || !values.every((value, at) => isSmall(value) && value === Number(first) + at * step))
    return `${spelling.table(varying)}[${index}]`;
  const term = Math.abs(step) === 1 ? index : `${Math.abs(step)} * ${index}`;
  return first === 0 && step > 0 ? term : `${first} ${step < 0 ? '-' : '+'} ${term}`;
}

/** Lines of up to about a hundred characters. */
export function wrapped(items: readonly string[]): string[] {
  const perLine = Math.max(1, Math.floor(100 / (2 + items.reduce((most, item) => Math.max(most, item.length), 0))));
  return Array.from(
    { length: Math.ceil(items.length / perLine) },
    (_, line) => `${items.slice(line * perLine, (line + 1) * perLine).join(', ')},`,
  );
}

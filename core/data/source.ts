import { compile } from '../expr/compile';
import { evaluate, evaluateInteger, lookUp, type Scope } from '../expr/evaluate';
import { add, multiply } from '../expr/operators';
import { toInteger, type Value, valueText } from '../expr/value';
import { formatCount, plural } from '../format';
import { Refusal } from '../outcome';
import { extensionOf } from '../pad/names';
import type { PadData, PadExpect, PadNumber } from '../pad/schema';
import { type ClType, elementCount, lanesOf, type ScalarName } from '../types/cl-type';
import { located, within } from './context';
import { encodeValue } from './encode';
import type { Tolerance } from './results';
import { codecs, fitterOf, integerLimits, isFloat, nextFloat, rounderOf, viewOf } from './scalar';

/** The least and the greatest value that a random lane may take. Both are values of the lane's type. */
export interface RandomBounds {
  first: string;
  last: string;
}

/** A buffer's contents, resolved and checked. Numbers are decimal text, which JSON keeps exact. */
export type DataSource =
  | { kind: 'zeros' }
  /** One element's bytes, repeated. */
  | { kind: 'fill'; bytes: number[] }
  /** The whole buffer's bytes. */
  | { kind: 'values'; bytes: number[] }
  | { kind: 'range'; start: string; step: string }
  /** One entry for each lane of an element. */
  | { kind: 'random'; seed: string; lanes: RandomBounds[] }
  /** `values` holds every name in the expression that is not a coordinate. */
  | { kind: 'expr'; expr: string; values: Record<string, string> }
  /** With a `digest`, `path` only names one of the user's files. Without, it is a scratch file of the Workbench's. */
  | { kind: 'file'; path: string; digest?: string };

export interface DataTarget {
  type: ClType;
  shape: number[];
  /** An image's format says which lane holds which colour, and which value is full brightness. */
  image?: { order: string; channelType?: string };
}

export interface DataContext {
  scope: Scope;
  resolvePath(relative: string): string;
}

export const dataExtensions = ['npy', 'csv', 'png', 'bin'] as const;

export type DataFormat = (typeof dataExtensions)[number];

export function dataFormatOf(path: string): DataFormat {
  const format = dataExtensions.find((extension) => extension === extensionOf(path));
  if (!format)
    throw new Refusal(`Cannot tell the format of ${path}. Use a name that ends in .npy, .csv, .png or .bin.`);
  return format;
}

const forms = ['fill', 'values', 'range', 'random', 'expr', 'file'] as const;

function planValues(values: PadNumber[], { type, shape }: DataTarget, scope: Scope): DataSource {
  const lanes = lanesOf(type);
  const count = elementCount(shape);
  if (values.length !== count * lanes.length) {
    throw new Refusal(
      `"values" has ${plural(values.length, 'number')}, but ${shape.join(' × ')} of ${type.name} needs ${formatCount(count * lanes.length)}. Give one per lane, or change the shape.`,
    );
  }
  const bytes = new Uint8Array(count * type.sizeBytes);
  const view = viewOf(bytes);
  lanes.forEach(({ scalar, offsetBytes }, lane) => {
    const fit = fitterOf(scalar);
    for (let element = 0, index = lane; element < count; element++, index += lanes.length) {
      try {
        codecs[scalar].write(view, element * type.sizeBytes + offsetBytes, fit(evaluate(values[index] ?? 0, scope)));
      } catch (error) {
        throw located(`values[${index}]`, error);
      }
    }
  });
  return { kind: 'values', bytes: Array.from(bytes) };
}

function finitePair(pair: [PadNumber, PadNumber], form: string, scope: Scope): [Value, Value] {
  const values: [Value, Value] = [evaluate(pair[0], scope), evaluate(pair[1], scope)];
  if (values.every((value) => Number.isFinite(Number(value)))) return values;
  throw new Refusal(`"${form}" has ${values.map(valueText).join(' and ')}. Use two finite numbers.`);
}

function planRange([start, step]: [Value, Value], { type, shape }: DataTarget): DataSource {
  const lanes = lanesOf(type);
  const count = elementCount(shape);
  lanes.forEach(({ scalar }, lane) => {
    if (!isFloat(scalar)) within(`A range of ${scalar}`, () => [toInteger(start), toInteger(step)]);
    for (const index of [lane, (count - 1) * lanes.length + lane]) {
      within(`Value ${formatCount(index)} of the range`, () => fitterOf(scalar)(add(start, multiply(index, step))));
    }
  });
  return { kind: 'range', start: valueText(start), step: valueText(step) };
}

function floatBounds(low: Value, high: Value, scalar: ScalarName): [Value, Value] {
  const [first = 0, last = 0] = [low, high].map((value) => rounderOf(scalar)(Number(fitterOf(scalar)(value))));
  return [first < low ? nextFloat(first, scalar, 1) : first, last >= high ? nextFloat(last, scalar, -1) : last];
}

function integerBounds(low: Value, high: Value, scalar: ScalarName, inStruct: boolean): [Value, Value] {
  if (!inStruct) return [fitterOf(scalar)(low), fitterOf(scalar)(toInteger(high) - 1n)];
  // One interval serves fields of many types, so each takes the part that it can hold.
  const [least, most] = integerLimits(scalar);
  const ceiling = (value: Value) => BigInt(typeof value === 'bigint' ? value : Math.ceil(value));
  return [low < least ? least : ceiling(low), high > most ? most : ceiling(high) - 1n];
}

function planRandom([low, high]: [Value, Value], seed: bigint, type: ClType): DataSource {
  if (BigInt.asUintN(64, seed) !== seed && BigInt.asIntN(64, seed) !== seed) {
    throw new Refusal(`The seed ${seed} does not fit 64 bits. Use a smaller one.`);
  }
  const lanes = lanesOf(type).map(({ scalar, name }) => {
    const [first, last] = within(`Random ${scalar} from ${low} up to ${high}`, () =>
      isFloat(scalar) ? floatBounds(low, high, scalar) : integerBounds(low, high, scalar, type.kind === 'struct'),
    );
    if (first <= last) return { first: valueText(first), last: valueText(last) };
    throw new Refusal(
      `No ${scalar}${name && ` (${name})`} is at least ${low} and below ${high}. Give "random" a low and a greater high.`,
    );
  });
  return { kind: 'random', seed: String(BigInt.asUintN(64, seed)), lanes };
}

function planExpr(expr: string, scope: Scope): DataSource {
  const isCoordinate = (name: string) => /^[ixyz]$/.test(name) || (name === 'lane' && scope(name) === undefined);
  const names = compile(expr).names.filter((name) => !isCoordinate(name));
  return {
    kind: 'expr',
    expr,
    values: Object.fromEntries(names.map((name) => [name, valueText(lookUp(name, scope))])),
  };
}

function checkOneForm(data: PadExpect): void {
  const given = [...forms, 'buffer' as const].filter((form) => data[form] !== undefined);
  if (given.length > 1) throw new Refusal(`"${given.join('" and "')}" each give the whole data. Keep one of them.`);
  if (data.seed !== undefined && !data.random) throw new Refusal('"seed" goes with "random". Add that, or remove it.');
}

export function planData(data: PadData | undefined, target: DataTarget, context: DataContext): DataSource {
  if (!data) return { kind: 'zeros' };
  checkOneForm(data);
  const { scope } = context;
  if (data.values) return planValues(data.values, target, scope);
  if (data.range) return planRange(finitePair(data.range, 'range', scope), target);
  if (data.random) {
    return planRandom(finitePair(data.random, 'random', scope), evaluateInteger(data.seed ?? 0, scope), target.type);
  }
  if (data.expr !== undefined) return planExpr(data.expr, scope);
  if (data.file !== undefined) {
    dataFormatOf(data.file);
    return { kind: 'file', path: context.resolvePath(data.file) };
  }
  const bytes = data.fill === undefined ? [] : Array.from(encodeValue(data.fill, target.type, scope));
  return bytes.some(Boolean) ? { kind: 'fill', bytes } : { kind: 'zeros' };
}

export function planExpect(
  expect: PadExpect,
  target: DataTarget,
  context: DataContext,
): { source: DataSource | { kind: 'buffer'; name: string }; tolerance: Tolerance } {
  const limit = (name: keyof Tolerance) => {
    const value = Number((name === 'ulp' ? evaluateInteger : evaluate)(expect[name] ?? 0, context.scope));
    if (value >= 0 && value < Infinity) return value;
    throw new Refusal(`"${name}" is ${valueText(value)}. Use a finite number that is zero or more.`);
  };
  const tolerance = { rtol: limit('rtol'), atol: limit('atol'), ulp: limit('ulp') };
  checkOneForm(expect);
  if (expect.buffer !== undefined) return { source: { kind: 'buffer', name: expect.buffer }, tolerance };
  if (forms.every((form) => expect[form] === undefined)) {
    throw new Refusal(`"expect" does not say what is expected. Add one of ${forms.join(', ')} or buffer.`);
  }
  return { source: planData(expect, target, context), tolerance };
}

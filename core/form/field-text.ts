import { type Node, type ParseError, parseTree } from 'jsonc-parser';
import type { Json } from '../outcome';
import type { PadNumber } from '../pad/schema';

// Between what a form's field shows and what a pad holds.

/** A JSON number where that loses nothing. Anything else, such as a 64-bit integer, stays text for the evaluator. */
export function numberOfText(text: string): PadNumber {
  const trimmed = text.trim();
  const number = Number(trimmed);
  const isPlain = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(trimmed);
  return isPlain && Math.abs(number) <= Number.MAX_SAFE_INTEGER && !Object.is(number, -0) ? number : trimmed;
}

/** A length of time typed as a number of seconds, with or without its `s`. Missing unless it is above zero. */
export function secondsOfText(text: string): number | undefined {
  const seconds = Number(/^\s*([\d.e+-]+)\s*s?\s*$/i.exec(text)?.[1]);
  return seconds > 0 && Number.isFinite(seconds) ? seconds : undefined;
}

/** Splits at commas, except those inside an expression's brackets. */
export function listOfText(text: string): PadNumber[] {
  const items = [''];
  let depth = 0;
  for (const character of text) {
    if (character === '(') depth++;
    if (character === ')') depth--;
    items.push(character === ',' && depth === 0 ? '' : `${items.pop()}${character}`);
  }
  return items.filter((item, index) => index < items.length - 1 || item.trim() !== '').map(numberOfText);
}

function valueOfNode(node: Node, text: string): Json {
  const { type, children = [], offset, length } = node;
  if (type === 'array') return children.map((child) => valueOfNode(child, text));
  if (type === 'number') return numberOfText(text.slice(offset, offset + length));
  if (type !== 'object') return node.value as Json;
  return Object.fromEntries(
    children.flatMap(({ children: [key, value] = [] }) =>
      key && value ? [[key.value as string, valueOfNode(value, text)]] : [],
    ),
  );
}

/** A number, a list of them, or JSON for anything nested. */
export function valueOfText(text: string): Json {
  if (/^\s*[[{]/.test(text)) {
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    return tree && errors.length === 0 ? valueOfNode(tree, text) : text;
  }
  const list = listOfText(text);
  return list.length === 1 ? (list[0] ?? null) : list;
}

export function textOfValue(value: Json | undefined): string {
  if (value === undefined) return '';
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return value.join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export interface SliderRange {
  min: number;
  max: number;
  step: number;
}

/** A round range with a value well inside it. */
export function sliderRange(value: number, isInteger: boolean): SliderRange {
  const size = Math.abs(value);
  if (isInteger) {
    const max = Math.max(16, 2 ** Math.ceil(Math.log2(size * 2)));
    // Coarse steps keep a size a multiple of the usual group sizes.
    const step = value % (max / 128) === 0 ? Math.max(1, max / 128) : 1;
    return { min: value < 0 ? -max : value === 0 ? 0 : step, max, step };
  }
  const decade = 10 ** Math.floor(Math.log10(size || 1));
  const max = size === 0 ? 1 : Number((Math.ceil((size * 2) / decade) * decade).toPrecision(3));
  return { min: value > 0 ? 0 : -max, max, step: Number((decade / 100).toPrecision(1)) };
}

/** A macro is text: 1.0 must not become the integer 1. */
export const macroValue = (text: string) => (String(numberOfText(text)) === text ? numberOfText(text) : text);

/** Splits `NAME=value` or `NAME value`. A macro's parameters are part of its name. */
export function splitAssignment(text: string): { name: string; value: string } | undefined {
  const [, name, value = ''] = /^\s*([^=\s(]+(?:\([^)]*\))?)\s*=?\s*(.*)$/.exec(text) ?? [];
  return name === undefined ? undefined : { name, value: value.trim() };
}

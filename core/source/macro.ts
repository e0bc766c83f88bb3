import { limits } from '../limits';
import type { Position } from '../outcome';
import { positionOf, spell, type Token, tokenAt, tokensOf } from './lex';

export interface Macro {
  name: string;
  /** Missing for an object-like macro. A bare `...` is named `__VA_ARGS__`. */
  parameters?: string[];
  isVariadic: boolean;
  body: Token[];
  /** Missing when the pad or the device defines it. */
  position?: Position;
}

/** Reads what follows `#define`. */
export function parseMacro(tokens: readonly Token[]): Macro | undefined {
  const [name, open] = tokens;
  if (name?.kind !== 'name') return undefined;
  const position = name.file ? positionOf(name) : undefined;
  if (open?.text !== '(' || open.spaced) return { name: name.text, isVariadic: false, body: tokens.slice(1), position };
  const close = tokens.findIndex((token) => token.text === ')');
  if (close < 0) return undefined;
  const parameters = tokens.slice(2, close).flatMap((token) => (token.kind === 'name' ? [token.text] : []));
  const isVariadic = tokens[close - 1]?.text === '...';
  if (isVariadic && tokens[close - 2]?.kind !== 'name') parameters.push('__VA_ARGS__');
  return { name: name.text, parameters, isVariadic, body: tokens.slice(close + 1), position };
}

/** `NAME`, or `NAME(a, b)`. */
export function macroHead({ name, parameters, isVariadic }: Macro): string {
  return parameters ? `${name}(${parameters.join(', ').replace('__VA_ARGS__', '')}${isVariadic ? '...' : ''})` : name;
}

export function isSameMacro(a: Macro | undefined, b: Macro | undefined): boolean {
  return a === b || (!!a && !!b && macroHead(a) === macroHead(b) && spell(a.body) === spell(b.body));
}

/** How many tokens some count as. A long one counts as several, since `#` and `##` can double a token again and again. */
export function costOf(tokens: readonly Token[]): number {
  let cost = tokens.length;
  for (const { text } of tokens) if (text.length > 64) cost += text.length >> 2;
  return cost;
}

function stringify(tokens: readonly Token[], at: Token): Token {
  const escaped = tokens.map((token) =>
    token.kind === 'string' || token.kind === 'character'
      ? { ...token, text: token.text.replace(/["\\]/g, '\\$&') }
      : token,
  );
  return tokenAt(at, 'string', `"${spell(escaped)}"`, true);
}

function paste(left: Token, right: Token, at: Token): Token[] {
  const text = left.text + right.text;
  if (/^[a-z_$][\w$]*$/i.test(text)) return [tokenAt(at, 'name', text, left.spaced)];
  return tokensOf(text).map((token) => tokenAt(at, token.kind, token.text, left.spaced));
}

/** A macro's body with its arguments put in. The body's own tokens take the position of the use. */
export function substitute(macro: Macro, use: Token, args: Token[][], expand: (arg: Token[]) => Token[]): Token[] {
  const { body, parameters = [] } = macro;
  const expanded: Token[][] = [];
  const result: Token[] = [];
  let cost = 0;
  let pasting = false;
  let leftIsEmpty = false;
  for (let index = 0; index < body.length; index++) {
    const token = body[index];
    if (!token || cost > limits.sourceTokens) break;
    if (token.text === '##' && index > 0) {
      pasting = true;
      continue;
    }
    const next = body[index + 1]?.text ?? '';
    const parameter = token.kind === 'name' ? parameters.indexOf(token.text) : -1;
    let piece: Token[];
    if (token.text === '#' && parameters.includes(next)) {
      piece = [stringify(args[parameters.indexOf(next)] ?? [], use)];
      index++;
    } else if (parameter < 0) {
      piece = [tokenAt(use, token.kind, token.text, token.spaced)];
    } else {
      const arg = args[parameter] ?? [];
      piece = pasting || next === '##' ? arg : (expanded[parameter] ??= expand(arg));
    }
    cost += costOf(piece);
    const first = piece[0];
    const left = pasting && !leftIsEmpty ? result.at(-1) : undefined;
    const isCommaBeforeRest = left?.text === ',' && macro.isVariadic && parameter === parameters.length - 1;
    if (isCommaBeforeRest && !first) result.pop();
    if (first && left && !isCommaBeforeRest) result.splice(-1, 1, ...paste(left, first, use));
    else if (first) result.push(first.spaced === token.spaced ? first : { ...first, spaced: token.spaced });
    for (const rest of piece.slice(1)) result.push(rest);
    leftIsEmpty = !first && (!pasting || leftIsEmpty);
    pasting = false;
  }
  if (result[0] && result[0].spaced !== use.spaced) result[0] = { ...result[0], spaced: use.spaced };
  return result;
}

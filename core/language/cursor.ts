import type { Position } from '../outcome';
import { partsOf } from '../source/preprocessor-state';
import { isBefore, type Token } from '../source/lex';
import { linesOf, type UnitModel } from '../source/model';

export const endColumn = (token: Token) => token.column + Array.from(token.text).length;

/** The text around a position, as written. */
export interface Cursor {
  /** The name that the position touches. */
  word?: Token;
  /** What comes before that name, back to the last directive or the start of this one. */
  before: Token[];
  inDirective: boolean;
  /** In a comment, a string or a number. */
  inLiteral: boolean;
}

/** Only white space and comments lie between tokens, so the gap shows whether one is open. */
function inComment(lines: string[], last: Token | undefined, at: Position): boolean {
  const gap = lines.slice((last?.line ?? 1) - 1, at.line).map((line) => Array.from(line));
  gap.at(-1)?.splice(at.column - 1);
  if (last) gap[0]?.splice(0, endColumn(last) - 1);
  const text = gap.map((line) => line.join('')).join('\n');
  return /\/[/*]/.test(text.replace(/\/\/.*\n|\/\*[^]*?\*\//g, ''));
}

export function cursorAt(unit: UnitModel, at: Position): Cursor {
  const file = unit.preprocessed.files.get(at.file);
  const part = file && partsOf(file).findLast(({ tokens }) => tokens[0] && !isBefore(at, tokens[0]));
  const tokens = part?.tokens ?? [];
  const touches = (token: Token) =>
    token.line === at.line && token.column <= at.column && at.column <= endColumn(token);
  const wordIndex = tokens.findIndex((token) => token.kind === 'name' && touches(token));
  const before = wordIndex >= 0 ? tokens.slice(0, wordIndex) : tokens.filter((token) => isBefore(token, at));
  const last = before.at(-1);
  const inDirective = !!part?.isDirective && at.line <= part.lastLine;
  return {
    word: tokens[wordIndex],
    before: part?.isDirective && !inDirective ? [] : before,
    inDirective,
    inLiteral:
      wordIndex < 0 &&
      ((!!last && last.kind !== 'mark' && touches(last)) || inComment(linesOf(unit, at.file), last, at)),
  };
}

/** The index of the bracket that opens the one at `close`, or -1. */
export function openingIndex(tokens: readonly Token[], close: number): number {
  for (let index = close, depth = 0; index >= 0; index--) {
    const text = tokens[index]?.text;
    if (text === ')' || text === ']') depth++;
    else if ((text === '(' || text === '[') && --depth === 0) return index;
  }
  return -1;
}

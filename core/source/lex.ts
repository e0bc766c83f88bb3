import { limits } from '../limits';
import type { Position } from '../outcome';
import { splitLines } from '../text';
import type { SourceFile } from './input';

/** A macro's use in the user's text, arguments included. Macros that its body uses count as part of it. */
export interface MacroUse {
  name: string;
  start: Position;
  end: Position;
}

export interface Token extends Position {
  /** A pragma is one token, such as `#pragma unroll 4`, which only the preprocessor makes. */
  kind: 'name' | 'number' | 'string' | 'character' | 'mark' | 'pragma';
  text: string;
  /** White space or a comment comes before it. */
  spaced: boolean;
  /** It was met inside its own macro's expansion, so it never expands. */
  frozen: boolean;
  /** The use whose body wrote it. Its position is then that of the macro's name. */
  origin?: MacroUse;
}

/** One directive, from its `#`, or all the code between two directives. */
export interface Part {
  isDirective: boolean;
  tokens: Token[];
  lastLine: number;
}

const blanks = /(?:[^\S\n]+|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$))+/y;
const patterns = {
  name: /(?:[\w$]+|(?!\s)[\u00aa-\uffff])+/y,
  number: /\.?\d(?:[eEpP][+-]|[\w$.])*/y,
  string: /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/y,
  character: /'[^'\\\n]*(?:\\.[^'\\\n]*)*'/y,
  mark: /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^=!<>]=|[^]/y,
};

const isDigit = (code: number) => code >= 48 && code <= 57;

function kindAt(text: string, offset: number): keyof typeof patterns {
  const code = text.charCodeAt(offset);
  const lowerCase = code | 32;
  if ((lowerCase >= 97 && lowerCase <= 122) || code === 95 || code === 36 || code >= 0xaa) return 'name';
  if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(offset + 1)))) return 'number';
  return code === 34 ? 'string' : code === 39 ? 'character' : 'mark';
}

function matchEnd(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

/** Removes line continuations, and says where each of the user's lines starts in what is left. */
function joinLines(original: string): { text: string; lineStarts: number[] } {
  const lineStarts: number[] = [];
  let offset = 0;
  const lines = splitLines(original).map((line) => {
    const trimmed = line.trimEnd();
    const joined = trimmed.endsWith('\\') ? trimmed.slice(0, -1) : `${line}\n`;
    lineStarts.push(offset);
    offset += joined.length;
    return joined;
  });
  return { text: lines.join(''), lineStarts };
}

/** Counts without keeping anything, so that a huge file can be turned down before it fills the memory. */
export function hasTooManyTokens(text: string): boolean {
  let count = 0;
  for (let offset = 0; text.length - offset > limits.sourceTokens - count && count <= limits.sourceTokens;) {
    const code = text.charCodeAt(offset);
    const afterBlanks = code <= 32 ? offset + 1 : code === 47 ? matchEnd(blanks, text, offset) : offset;
    if (afterBlanks === offset) count++;
    offset =
      afterBlanks > offset ? afterBlanks : Math.max(offset + 1, matchEnd(patterns[kindAt(text, offset)], text, offset));
  }
  return count > limits.sourceTokens;
}

export function lex(source: SourceFile): Part[] {
  const { text, lineStarts } = joinLines(source.text);
  const hasSurrogates = /[\udc00-\udfff]/.test(text);
  const parts: Part[] = [];
  let part: Part | undefined;
  let line = 1;
  let column = 1;
  let columnOffset = 0;
  let startsLine = true;
  let spaced = false;

  const moveTo = (offset: number) => {
    while (offset >= (lineStarts[line] ?? Infinity)) {
      columnOffset = lineStarts[line++] ?? 0;
      column = 1;
    }
    column += hasSurrogates ? Array.from(text.slice(columnOffset, offset)).length : offset - columnOffset;
    columnOffset = offset;
  };

  for (let offset = 0; offset < text.length;) {
    const code = text.charCodeAt(offset);
    if (code === 10) {
      if (part?.isDirective) {
        moveTo(offset);
        part.lastLine = line;
        part = undefined;
      }
      startsLine = spaced = true;
      offset++;
      continue;
    }
    const afterBlanks = code <= 32 || code === 47 || code > 127 ? matchEnd(blanks, text, offset) : offset;
    if (afterBlanks > offset) {
      spaced = true;
      offset = afterBlanks;
      continue;
    }
    let kind = kindAt(text, offset);
    let end = matchEnd(patterns[kind], text, offset);
    if (end === offset) [kind, end] = ['mark', offset + 1];
    moveTo(offset);
    const isDirective = startsLine && code === 35;
    if (!part || isDirective) parts.push((part = { isDirective, tokens: [], lastLine: line }));
    part.tokens.push({
      kind,
      text: text.slice(offset, end),
      file: source.path,
      line,
      column,
      spaced,
      frozen: false,
      origin: undefined,
    });
    part.lastLine = line;
    startsLine = spaced = false;
    offset = end;
  }
  return parts;
}

export function tokensOf(text: string, path = ''): Token[] {
  return lex({ path, text }).flatMap((part) => part.tokens);
}

/** Tokens as one line of text, spaced as they were written. */
export function spell(tokens: readonly Token[]): string {
  return tokens.map((token, index) => (index > 0 && token.spaced ? ` ${token.text}` : token.text)).join('');
}

export function positionOf({ file, line, column }: Position): Position {
  return { file, line, column };
}

/** Just after a token, or after the use of the macro that wrote it. */
export function endOf({ file, line, column, text, origin }: Token): Position {
  return (
    origin?.end ?? { file, line, column: column + (/[\udc00-\udfff]/.test(text) ? Array.from(text) : text).length }
  );
}

type Place = Pick<Position, 'line' | 'column'>;

export const isBefore = (a: Place, b: Place) => a.line < b.line || (a.line === b.line && a.column < b.column);

/** A new token in the place of another, and from the same macro. */
export function tokenAt(
  at: Position & Pick<Token, 'origin'>,
  kind: Token['kind'],
  text: string,
  spaced: boolean,
): Token {
  return { kind, text, file: at.file, line: at.line, column: at.column, spaced, frozen: false, origin: at.origin };
}

/** The index of the bracket that closes the one at `open`, or the length when none does. */
export function closingIndex(tokens: readonly Token[], open: number): number {
  const opener = tokens[open]?.text;
  const closer = opener === '(' ? ')' : opener === '[' ? ']' : '}';
  for (let index = open, depth = 0; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    if (text === opener) depth++;
    else if (text === closer && --depth === 0) return index;
  }
  return tokens.length;
}

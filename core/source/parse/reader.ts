import type { Block, Expression, Located, TypeSyntax, Unknown } from '../ast';
import { closingIndex, endOf, isBefore, positionOf, type Token, tokenAt } from '../lex';
import type { Binder } from './binder';

/** No tree is deeper than this, so that everything that walks one may recurse. */
const maxDepth = 800;

export class TooDeep extends Error {}

export const notOpenClC = 'code that it cannot parse';
/** For a statement that would parse without its stray words. */
export const undefinedWord = 'a word that nothing defines';

/**
 * A run of tokens being parsed. A mistake does not stop the parser: it is noted in `problem`, and the statement around
 * it becomes an unknown one.
 */
export abstract class Reader {
  index = 0;
  problem: string | undefined;
  /** Names that stood where only a macro such as `INLINE` could. */
  readonly strayWords: Token[] = [];
  depth = 0;
  /** The depth of the deepest node so far in the chain of operators being read. */
  deepest = 0;
  private readonly afterLast: Token;
  /** For each token, the nearest one at or after it, and at or before it, that a macro's body wrote. */
  private readonly made: { after: Int32Array; before: Int32Array } | undefined;

  constructor(
    readonly tokens: readonly Token[],
    readonly binder: Binder,
  ) {
    const last = tokens.at(-1);
    this.afterLast = tokenAt(last ? endOf(last) : { file: '', line: 1, column: 1 }, 'mark', '', false);
    if (!tokens.some(({ origin }) => origin)) return;
    const [after, before] = [new Int32Array(tokens.length), new Int32Array(tokens.length)];
    for (let at = 0, found = -1; at < tokens.length; at++) before[at] = found = tokens[at]?.origin ? at : found;
    for (let at = tokens.length - 1, found = tokens.length; at >= 0; at--)
      after[at] = found = tokens[at]?.origin ? at : found;
    this.made = { after, before };
  }

  // Expressions, types and statements hold one another, so they call each other through these.
  abstract startsType(ahead: number): boolean;
  abstract typeName(): TypeSyntax;
  abstract block(): Block;

  get isDone(): boolean {
    return this.index >= this.tokens.length;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? this.afterLast;
  }

  text(ahead = 0): string {
    return this.peek(ahead).text;
  }

  next(): Token {
    const token = this.peek();
    if (!this.isDone) this.index++;
    return token;
  }

  accept(text: string): boolean {
    return this.text() === text && ++this.index > 0;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail();
  }

  fail(what = notOpenClC): void {
    this.problem ??= what;
  }

  /** Moves past the bracket that closes the next token. */
  skipBrackets(): void {
    this.index = Math.min(closingIndex(this.tokens, this.index) + 1, this.tokens.length);
  }

  /** Reads a node's child. Brackets `cost` more, as they take more of the parser's own stack. */
  nested<Result>(read: (reader: Reader) => Result, cost = 1): Result {
    this.depth += cost;
    if (this.depth > maxDepth) throw new TooDeep();
    this.deepest = Math.max(this.deepest, this.depth);
    const result = read(this);
    this.depth -= cost;
    return result;
  }

  /** A chain such as `a + b + c` is read in a loop, and each link pushes what came before one level down. */
  chain(first: (reader: Reader) => Expression, link: (left: Expression, start: number) => Expression | undefined) {
    const [start, outer] = [this.index, this.deepest];
    this.deepest = this.depth;
    let left = first(this);
    for (let linked = link(left, start); linked; linked = link(left, start)) {
      if (++this.deepest > maxDepth) throw new TooDeep();
      left = linked;
    }
    this.deepest = Math.max(outer, this.deepest);
    return left;
  }

  /** Gives a node the range of the tokens read since `start`. `own` is the index of its operator or name. */
  locate<const Node extends object>(node: Node, start: number, own = start): Node & Located {
    const located = node as Node & Located;
    const first = this.tokens[start] ?? this.afterLast;
    const last = this.index > start ? this.tokens[this.index - 1] : undefined;
    located.position = positionOf(first);
    located.end = last ? endOf(last) : located.position;
    if (!this.made || !last) return located;
    const { after, before } = this.made;
    if (this.tokens[own]?.origin) located.origin = this.tokens[own].origin;
    // The neighbours count too: a node may start among the arguments of a macro whose own tokens all precede it.
    for (const index of [own, after[start], before[this.index - 1], before[start - 1], after[this.index]]) {
      const use = this.tokens[index ?? -1]?.origin;
      if (!use || use.start.file !== located.position.file || use.end.file !== located.end.file) continue;
      const [startsEarlier, endsLater] = [isBefore(use.start, located.position), isBefore(located.end, use.end)];
      const isOwn = index !== undefined && index >= start && index < this.index;
      const overlaps = isBefore(located.position, use.end) && isBefore(use.start, located.end);
      if (!isOwn && (!overlaps || (startsEarlier && endsLater))) continue;
      if (startsEarlier) located.position = use.start;
      if (endsLater) located.end = use.end;
    }
    return located;
  }

  /** The tokens read since `start`, as a node that says what they are. */
  unknown(what: string, start: number): Unknown {
    return this.locate({ kind: 'unknown', what, tokens: this.tokens.slice(start, this.index) }, start);
  }
}

import type { Position } from '../outcome';
import { positionOf, type Token, tokenAt } from './lex';
import { type CNode, type ParseC, type Skeleton, skeletonOf } from './skeleton';

export interface Grammar {
  parse: ParseC;
  /** The unit's typedef names, which tell a cast from a parenthesised value. */
  typedefs: ReadonlySet<string>;
}

export const field = (node: CNode | undefined, name: string) => node?.children.find((child) => child.field === name);

/** A parsed run of tokens. `prefix` and `suffix` are the C that makes it a whole program. */
export class Fragment {
  readonly root: CNode;
  private readonly skeleton: Skeleton;
  private readonly blank: Token;

  constructor(
    readonly grammar: Grammar,
    tokens: readonly Token[],
    prefix = '',
    suffix = '',
  ) {
    this.skeleton = skeletonOf(prefix, tokens, grammar.typedefs);
    this.root = grammar.parse(this.skeleton.text + suffix);
    this.blank = tokenAt(tokens.at(-1) ?? { file: '', line: 1, column: 1 }, 'mark', '', false);
  }

  /** A node's first token. What the parser made up to mend half-typed code has no text. */
  token(node: CNode | undefined): Token {
    return (node && node.end > node.start ? this.skeleton.tokens.get(node.start) : undefined) ?? this.blank;
  }

  position(node: CNode | undefined): Position {
    return positionOf(this.token(node));
  }

  /** Where a node's last token is, given that it is one character long. */
  endPosition(node: CNode): Position {
    return positionOf(this.skeleton.tokens.get(node.end - 1) ?? this.blank);
  }

  deferredTokens(node: CNode): Token[] | undefined {
    return this.skeleton.deferred.get(this.token(node));
  }
}

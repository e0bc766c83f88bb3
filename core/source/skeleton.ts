import { parseNumericType } from '../types/cl-type';
import { attributeWords, builtInTypeNames, ignoredWords, integerWords, qualifierWords, syntaxWords } from './keywords';
import { closingIndex, type Token } from './lex';

/** A node of tree-sitter's C grammar: a named one, or an operator. */
export interface CNode {
  type: string;
  field?: string;
  start: number;
  end: number;
  children: CNode[];
}

export type ParseC = (text: string) => CNode;

/**
 * OpenCL C rewritten as the plainest C of the same shape: every type is `int`, every qualifier `const`, every name `x`.
 * A C grammar parses that, and its nodes lead back to the real tokens.
 */
export interface Skeleton {
  text: string;
  /** By the offset where each starts in the text. */
  tokens: Map<number, Token>;
  /** Long initialisers, by the brace that stands for them. */
  deferred: Map<Token, Token[]>;
}

const longInitializer = 256;
const tagWords = new Set(['struct', 'union', 'enum']);
const beforeTypedefName = new Set(['const', ';', '{', '}', '(', '']);
const unaryOrBinary = new Set(['+', '-', '*', '&', '++', '--']);

function joinIntegerWords(first: string, second: string): string {
  if (second === 'unsigned') return first.startsWith('u') ? first : `u${first}`;
  if (second === 'signed' || second === 'int') return first;
  return first.startsWith('u') ? `u${second}` : second;
}

export function skeletonOf(prefix: string, source: readonly Token[], typedefs: ReadonlySet<string>): Skeleton {
  const skeleton: Skeleton = { text: prefix, tokens: new Map(), deferred: new Map() };
  let previous = '';
  let beforePrevious = '';
  /** Where the `int` stands that further words, as in `unsigned const long`, add to. */
  let integerOffset = -1;

  function emit(word: string, token: Token): void {
    skeleton.tokens.set(skeleton.text.length, token);
    skeleton.text += `${word} `;
    beforePrevious = previous;
    previous = word;
    if (word !== 'const') integerOffset = -1;
  }

  function nameAt(index: number, text: string): string {
    const next = source[index + 1];
    if (previous === '.' || previous === '->' || tagWords.has(previous)) return 'x';
    if (builtInTypeNames.has(text)) return previous === 'int' ? 'x' : 'int';
    if (typedefs.has(text)) {
      const isArgument = previous === '(' && ['x', 'if', 'while', 'switch'].includes(beforePrevious);
      const fits = next?.kind === 'name' || ['*', '(', ')'].includes(next?.text ?? '');
      return beforeTypedefName.has(previous) && beforePrevious !== 'int' && !isArgument && fits ? 'int' : 'x';
    }
    // The grammar does not know which names are types, so it could take `(a) - b` or `(a[1]) & b` for a cast.
    const looksLikeCast =
      next?.text === '[' ||
      (next?.text === ')' && (beforePrevious === 'sizeof' || unaryOrBinary.has(source[index + 2]?.text ?? '')));
    return previous === '(' && looksLikeCast ? '0' : 'x';
  }

  for (let index = 0; index < source.length; index++) {
    const token = source[index];
    if (!token) break;
    const { kind, text } = token;
    if (kind === 'mark') {
      const close = text === '{' && previous === '=' ? closingIndex(source, index) : index;
      const isDeferred = close - index > longInitializer;
      emit(isDeferred ? '0' : text, token);
      if (isDeferred) skeleton.deferred.set(token, source.slice(index, (index = close) + 1));
    } else if (kind === 'string') {
      if (previous !== '""') emit('""', token);
    } else if (kind !== 'name') emit('0', token);
    else if (attributeWords.has(text))
      index = source[index + 1]?.text === '(' ? closingIndex(source, index + 1) : index;
    else if (qualifierWords.has(text)) emit('const', token);
    else if (syntaxWords.has(text)) emit(text, token);
    else if (integerWords.has(text)) {
      const first = skeleton.tokens.get(integerOffset);
      const offset = first ? integerOffset : skeleton.text.length;
      if (first) skeleton.tokens.set(offset, { ...first, text: joinIntegerWords(first.text, text) });
      else emit('int', { ...token, text: parseNumericType(text)?.name ?? text });
      integerOffset = offset;
    } else if (!ignoredWords.has(text) && !(/^(pipe|generic)$/.test(text) && source[index + 1]?.kind === 'name')) {
      emit(nameAt(index, text), token);
    }
  }
  return skeleton;
}

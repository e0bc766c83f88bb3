import type { Binding, TypeSyntax } from '../source/ast';
import { type Member, memberOf, pointeeOf } from '../source/check/types';
import { expandWith } from '../source/expand';
import { syntaxWords } from '../source/keywords';
import type { Token } from '../source/lex';
import { membersOf, type UnitModel } from '../source/model';
import { parseNumericType } from '../types/cl-type';
import { openingIndex } from './cursor';

const isSelector = (token: Token | undefined) => token?.text === '.' || token?.text === '->';

/** Every field, or the usual swizzles. */
export function listMembers(type: TypeSyntax): Member[] {
  if (type.kind === 'record') return membersOf(type.fields);
  const width = (type.kind === 'named' && parseNumericType(type.name)?.width) || 0;
  const lettered = width <= 4 ? ['x', 'y', 'z', 'w', 'xy', 'zw', 'xyz', 'xyzw'] : [];
  const numbered = Array.from({ length: width }, (_, lane) => `s${lane.toString(16)}`);
  return [...lettered, ...numbered, 'lo', 'hi', 'even', 'odd'].flatMap((name) => memberOf(type, name) ?? []);
}

/** Where the chain of names, brackets and selectors that ends before `end` starts. */
function chainStart(tokens: readonly Token[], end: number): number {
  for (let start = end; ;) {
    const token = tokens[start - 1];
    if (token?.text === ')' || token?.text === ']') {
      const open = openingIndex(tokens, start - 1);
      if (open < 0 || /^(if|for|while)$/.test(tokens[open - 1]?.text ?? '')) return start;
      start = open;
    } else if (token?.kind !== 'name' || syntaxWords.has(token.text)) return start;
    else if (isSelector(tokens[start - 2])) start -= 2;
    else return start - 1;
  }
}

/** After `.` or `->`, the type whose members come next: `unknown` when it cannot be told. */
export function selectedType(
  unit: UnitModel,
  locals: Map<string, Binding>,
  before: Token[],
): TypeSyntax | 'unknown' | undefined {
  if (!isSelector(before.at(-1))) return undefined;
  const chain = before.slice(chainStart(before, before.length - 1), -1);
  const type = unit.typeOf(unit.parseExpression(expandWith(chain, unit.preprocessed.macros), locals.values()));
  return (before.at(-1)?.text === '->' ? pointeeOf(unit, type) : type) ?? 'unknown';
}

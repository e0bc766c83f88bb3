import type { Expression } from './ast';
import { applyOperator, isTrue } from './check/numbers';
import { closingIndex, type Token, tokenAt } from './lex';
import { type Constant, literalOf } from './literal';
import { parseExpression } from './parse/parser';

export interface ConditionHost {
  isDefined(name: Token): boolean;
  hasInclude(operand: Token[]): boolean;
  /** Such as `__has_builtin(__builtin_assume)`, which only the compiler can answer. */
  ask(query: Token, operand: Token[]): boolean;
  /** A name that is no macro was read as 0. */
  readAsZero(name: Token): void;
}

export const compilerQueries = ['__has_builtin', '__has_attribute', '__has_extension', '__has_feature'];

/** The macro that stands for the compiler's yes to a query. Any other name is given back. */
export const answerMacro = (query: string) => query.replace(/\W/g, '_');

/** Puts 1 or 0 in place of each name, with its operand if it has one. */
function withoutNames(tokens: readonly Token[], host: ConditionHost): Token[] {
  const result: Token[] = [];
  for (let index = 0, token = tokens[0]; token; token = tokens[++index]) {
    if (token.kind !== 'name') {
      result.push(token);
      continue;
    }
    const close = tokens[index + 1]?.text === '(' ? closingIndex(tokens, index + 1) : undefined;
    const operand = close === undefined ? undefined : tokens.slice(index + 2, close);
    let holds = token.text === 'true';
    if (token.text === 'defined') {
      const name = operand ? operand[0] : tokens[++index];
      holds = !!name && host.isDefined(name);
    } else if (operand)
      holds =
        token.text === '__has_include'
          ? host.hasInclude(operand)
          : compilerQueries.includes(token.text) && host.ask(token, operand);
    else if (!holds && token.text !== 'false') host.readAsZero(token);
    result.push(tokenAt(token, 'number', holds ? '1' : '0', true));
    index = close ?? index;
  }
  return result;
}

/** `#if` computes in the widest integer, which for OpenCL C compilers is a `long long` of 128 bits. */
const widestBits = 128;

function valueOf(expression: Expression): Constant | undefined {
  if (expression.kind === 'number') {
    const { value } = literalOf(expression.text) ?? {};
    if (typeof value !== 'bigint') return undefined;
    return { scalar: /^\d.*u/i.test(expression.text) ? 'ulong' : 'long', value };
  }
  const result = applyOperator(expression, valueOf, (operand) => valueOf(operand)?.scalar ?? 'long', widestBits);
  return result?.scalar === 'int' ? { ...result, scalar: 'long' } : result;
}

const noTypedefs = new Map<string, boolean>();

/** Evaluates the expanded tokens of an `#if`. A malformed one does not hold. */
export function conditionHolds(tokens: readonly Token[], host: ConditionHost): boolean {
  const value = valueOf(parseExpression(withoutNames(tokens, host), noTypedefs));
  return !!value && isTrue(value);
}

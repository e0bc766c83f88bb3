import { applyBinary, applyUnary, integerLiteral, isBinaryOperator, precedence } from './integers';
import { closingIndex, type Token } from './lex';

export interface ConditionHost {
  isDefined(name: Token): boolean;
  hasInclude(operand: Token[]): boolean;
  /** A name that is no macro was read as 0. */
  readAsZero(name: Token): void;
}

interface Value {
  value: bigint;
  isUnsigned: boolean;
}

const maxNesting = 500;
const truth = (holds: boolean): Value => ({ value: BigInt(holds), isUnsigned: false });
const wrapped = (value: bigint, isUnsigned: boolean): Value => ({
  value: isUnsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value),
  isUnsigned,
});

/** Evaluates the expanded tokens of an `#if` in 64 bits. Whatever is malformed counts as 0. */
export function conditionHolds(tokens: readonly Token[], host: ConditionHost): boolean {
  let index = 0;
  const accept = (text: string) => tokens[index]?.text === text && ++index > 0;

  function named(name: Token): Value {
    if (name.text === 'defined') {
      const parenthesised = accept('(');
      const operand = tokens[index++];
      if (parenthesised) accept(')');
      return truth(!!operand && host.isDefined(operand));
    }
    if (tokens[index]?.text === '(') {
      const close = closingIndex(tokens, index);
      const operand = tokens.slice(index + 1, close);
      index = close + 1;
      return truth(name.text === '__has_include' && host.hasInclude(operand));
    }
    if (name.text !== 'true' && name.text !== 'false') host.readAsZero(name);
    return truth(name.text === 'true');
  }

  function operand(depth: number): Value {
    const token = tokens[index++];
    if (!token || depth > maxNesting) return truth(false);
    if (token.kind === 'name') return named(token);
    if (token.kind !== 'mark') return integerLiteral(token.text) ?? truth(false);
    if (token.text === '(') {
      let inner = conditional(depth + 1);
      while (accept(',')) inner = conditional(depth + 1);
      accept(')');
      return inner;
    }
    const { value, isUnsigned } = operand(depth + 1);
    return wrapped(applyUnary(token.text, value), isUnsigned && token.text !== '!');
  }

  function binary(lowest: number, depth: number): Value {
    let left = operand(depth);
    for (;;) {
      const operator = tokens[index]?.text ?? '';
      if (!isBinaryOperator(operator) || precedence[operator] < lowest) return left;
      index++;
      const right = binary(precedence[operator] + 1, depth + 1);
      const isUnsigned = left.isUnsigned || (right.isUnsigned && operator !== '<<' && operator !== '>>');
      const result = applyBinary(
        operator,
        wrapped(left.value, isUnsigned).value,
        wrapped(right.value, isUnsigned).value,
      );
      left = typeof result === 'boolean' ? truth(result) : wrapped(result, isUnsigned);
    }
  }

  function conditional(depth: number): Value {
    const condition = binary(1, depth);
    if (depth > maxNesting || !accept('?')) return condition;
    const whenTrue = conditional(depth + 1);
    accept(':');
    const whenFalse = conditional(depth + 1);
    return wrapped((condition.value ? whenTrue : whenFalse).value, whenTrue.isUnsigned || whenFalse.isUnsigned);
  }

  return conditional(0).value !== 0n;
}

// C's rules for numbers: their common types, and arithmetic on known values.
import { f16round } from '@petamoriken/float16';
import { type ScalarName, scalars } from '../../types/cl-type';
import type { BinaryOperator, Expression } from '../ast';
import type { Constant } from '../literal';
import { isShift } from '../operators';

const ranks: ScalarName[] = ['int', 'uint', 'long', 'ulong', 'half', 'float', 'double'];

/** The type in which C computes with two scalars. Anything narrower than `int` becomes one. */
export function commonScalar(a: ScalarName, b: ScalarName = a): ScalarName {
  return ranks[Math.max(0, ranks.indexOf(a), ranks.indexOf(b))] ?? 'int';
}

/** The type in which an operator computes. A shift's count has no say in it. */
export const operandScalar = (operator: BinaryOperator, left: ScalarName, right: ScalarName) =>
  commonScalar(left, isShift(operator) ? left : right);

/** `longBits` is the width of `long`, which differs in `#if`. */
const bitsOf = (scalar: ScalarName, longBits: number) =>
  scalars[scalar].bytes === 8 ? longBits : 8 * scalars[scalar].bytes;

function wrapped(value: bigint, scalar: ScalarName, longBits = 64): Constant {
  const bits = bitsOf(scalar, longBits);
  return {
    scalar,
    value: scalars[scalar].family === 'signed' ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value),
  };
}

/** A long integer as a double whose last bit shows that bits were lost, so that rounding it again is right. */
function roundedToOdd(value: bigint): number {
  const size = value < 0n ? -value : value;
  if (size < 2n ** 53n) return Number(value);
  const kept = Number((size >> 11n) | BigInt((size & 2047n) !== 0n)) * 2048;
  return value < 0n ? -kept : kept;
}

/** Undefined where C leaves the result to the device: a float that does not fit the integer type. */
export function converted({ value }: Constant, scalar: ScalarName, longBits = 64): Constant | undefined {
  if (scalar === 'double') return { scalar, value: Number(value) };
  if (scalars[scalar].family === 'float') {
    const round = scalar === 'float' ? Math.fround : f16round;
    return { scalar, value: round(typeof value === 'bigint' ? roundedToOdd(value) : value) };
  }
  if (typeof value === 'bigint') return wrapped(value, scalar, longBits);
  if (!Number.isFinite(value)) return undefined;
  const whole = BigInt(Math.trunc(value));
  return wrapped(whole, scalar).value === whole ? { scalar, value: whole } : undefined;
}

export const truth = (holds: boolean): Constant => ({ scalar: 'int', value: BigInt(holds) });
export const isTrue = ({ value }: Constant) => value !== 0n && value !== 0;

type Value = Constant['value'];

const comparisons: Partial<Record<BinaryOperator, (a: Value, b: Value) => boolean>> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

const onFloats: Partial<Record<BinaryOperator, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

const onIntegers: Partial<Record<BinaryOperator, (a: bigint, b: bigint, bits: bigint) => bigint | undefined>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b ? a / b : undefined),
  '%': (a, b) => (b ? a % b : undefined),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  // Unlike C, OpenCL uses only the low bits of the count.
  '<<': (a, b, bits) => a << (b & (bits - 1n)),
  '>>': (a, b, bits) => a >> (b & (bits - 1n)),
};

function applyBinary(
  operator: BinaryOperator,
  left: Constant,
  right: Constant,
  longBits: number,
): Constant | undefined {
  const scalar = operandScalar(operator, left.scalar, right.scalar);
  const [a, b] = [converted(left, scalar, longBits)?.value, converted(right, scalar, longBits)?.value];
  if (a === undefined || b === undefined) return undefined;
  const compare = comparisons[operator];
  if (compare) return truth(compare(a, b));
  const value =
    typeof a === 'bigint' && typeof b === 'bigint'
      ? onIntegers[operator]?.(a, b, BigInt(bitsOf(scalar, longBits)))
      : onFloats[operator]?.(Number(a), Number(b));
  return value === undefined ? undefined : converted({ scalar, value }, scalar, longBits);
}

function applyUnary(operator: string, operand: Constant, longBits: number): Constant | undefined {
  const { value } = operand;
  const scalar = commonScalar(operand.scalar);
  if (operator === '!') return truth(!isTrue(operand));
  if (operator === '+' || operator === '-')
    return converted({ scalar, value: operator === '-' ? -value : value }, scalar, longBits);
  return operator === '~' && typeof value === 'bigint' ? wrapped(~value, scalar, longBits) : undefined;
}

/**
 * The value of an operator from those of its operands. `scalarOf` gives the type of an operand that is not evaluated,
 * and so need not be constant.
 */
export function applyOperator(
  expression: Expression,
  valueOf: (operand: Expression) => Constant | undefined,
  scalarOf: (operand: Expression) => ScalarName | undefined,
  longBits = 64,
): Constant | undefined {
  switch (expression.kind) {
    case 'unary': {
      const operand = valueOf(expression.operand);
      return operand && applyUnary(expression.operator, operand, longBits);
    }
    case 'binary': {
      const { operator } = expression;
      const isLogical = operator === '&&' || operator === '||';
      const left = valueOf(expression.left);
      if (left && isLogical && isTrue(left) === (operator === '||')) return truth(isTrue(left));
      const right = left && valueOf(expression.right);
      if (!left || !right) return undefined;
      return isLogical ? truth(isTrue(right)) : applyBinary(operator, left, right, longBits);
    }
    case 'conditional': {
      const { condition, whenTrue, whenFalse } = expression;
      const test = valueOf(condition);
      if (!test) return undefined;
      const taken = isTrue(test) ? (whenTrue ? valueOf(whenTrue) : test) : valueOf(whenFalse);
      const other = isTrue(test) ? scalarOf(whenFalse) : whenTrue ? scalarOf(whenTrue) : test.scalar;
      return taken && other && converted(taken, commonScalar(taken.scalar, other), longBits);
    }
    case 'comma':
      return valueOf(expression.left) && valueOf(expression.right);
    default:
      return undefined;
  }
}

import { Refusal } from '../outcome';
import { canonical, isExactInteger, toInteger, type Value } from './value';

export type Unary = (a: Value) => Value;
export type Binary = (a: Value, b: Value) => Value;

const safe = Number.MAX_SAFE_INTEGER;
const isInt32 = (a: Value): a is number => typeof a === 'number' && (a | 0) === a;

/** The slow path: exact when both sides are integers. */
function wide(a: Value, b: Value, exact: (a: bigint, b: bigint) => bigint, rounded: number): Value {
  return isExactInteger(a) && isExactInteger(b) ? canonical(exact(BigInt(a), BigInt(b))) : rounded;
}

export function add(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a + b) <= safe) return a + b;
  return wide(a, b, (x, y) => x + y, Number(a) + Number(b));
}

export function subtract(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= safe) return a - b;
  return wide(a, b, (x, y) => x - y, Number(a) - Number(b));
}

export function multiply(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a * b) <= safe) return a * b;
  return wide(a, b, (x, y) => x * y, Number(a) * Number(b));
}

export function divide(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number') return a / b;
  const rounded = Number(a) / Number(b);
  if (b === 0 || !isExactInteger(a) || !isExactInteger(b)) return rounded;
  if (BigInt(a) % BigInt(b) === 0n) return canonical(BigInt(a) / BigInt(b));
  // Rounding must not pass a fraction off as an integer.
  return Number.isSafeInteger(rounded) ? rounded * (1 + Number.EPSILON) : rounded;
}

export function remainder(a: Value, b: Value): Value {
  if (b === 0) throw new Refusal('The right side of % is zero. Use another divisor.');
  if (isInt32(a) && isInt32(b)) return (a % b) | 0;
  if (typeof a === 'number' && typeof b === 'number') return a % b;
  return wide(a, b, (x, y) => x % y, Number(a) % Number(b));
}

const bitwise =
  (small: (a: number, b: number) => number, exact: (a: bigint, b: bigint) => bigint): Binary =>
  (a, b) => {
    if (typeof a !== 'number' || typeof b !== 'number' || !Number.isSafeInteger(a) || !Number.isSafeInteger(b)) {
      return canonical(exact(toInteger(a), toInteger(b)));
    }
    return small(Math.floor(a / 2 ** 32), Math.floor(b / 2 ** 32)) * 2 ** 32 + (small(a, b) >>> 0);
  };

function powerOfTwo(count: Value): Value {
  if (!isInt32(count) || count < 0 || count > 128) {
    throw new Refusal(`Cannot shift by ${count} bits. Use a whole number from 0 to 128.`);
  }
  return count < 31 ? 1 << count : canonical(1n << BigInt(count));
}

const exactInteger: Unary = (a) => (isExactInteger(a) ? a : toInteger(a));

export function floorDivide(a: Value, b: Value): Value {
  if (b === 0) throw new Refusal('Division by zero. Use another divisor.');
  if (typeof a === 'number' && typeof b === 'number') return Math.floor(a / b);
  const exact = (x: bigint, y: bigint) => x / y - (x % y !== 0n && x < 0n !== y < 0n ? 1n : 0n);
  return wide(a, b, exact, Math.floor(Number(a) / Number(b)));
}

const equal = (a: Value, b: Value) => a === b || (typeof a !== typeof b && Number(a) === Number(b));

export const unaryOperators: Record<string, Unary> = {
  '-': (a) => -a,
  '+': (a) => a,
  '!': (a) => (a === 0 ? 1 : 0),
  '~': (a) => subtract(-1, exactInteger(a)),
};

/** `&&` and `||` are not here, since they may skip their right side. */
export const binaryOperators: Record<string, Binary> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
  '%': remainder,
  '&': bitwise(
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  '|': bitwise(
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  '^': bitwise(
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
  '<<': (a, b) => multiply(exactInteger(a), powerOfTwo(b)),
  '>>': (a, b) => floorDivide(exactInteger(a), powerOfTwo(b)),
  '<': (a, b) => (a < b ? 1 : 0),
  '<=': (a, b) => (a <= b ? 1 : 0),
  '>': (a, b) => (a > b ? 1 : 0),
  '>=': (a, b) => (a >= b ? 1 : 0),
  '==': (a, b) => (equal(a, b) ? 1 : 0),
  '!=': (a, b) => (equal(a, b) ? 0 : 1),
};

import type { BinaryOperator } from './ast';

// prettier-ignore
export const precedence: Record<BinaryOperator, number> = {
  '||': 1, '&&': 2, '|': 3, '^': 4, '&': 5, '==': 6, '!=': 6, '<': 7, '<=': 7, '>': 7, '>=': 7,
  '<<': 8, '>>': 8, '+': 9, '-': 9, '*': 10, '/': 10, '%': 10,
};

export function isBinaryOperator(text: string): text is BinaryOperator {
  return Object.hasOwn(precedence, text);
}

const operations: Record<BinaryOperator, (a: bigint, b: bigint) => bigint | boolean> = {
  '||': (a, b) => a !== 0n || b !== 0n,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  // The side of `||` that is not evaluated may divide by zero.
  '/': (a, b) => b && a / b,
  '%': (a, b) => b && a % b,
};

/** A comparison or a logical operator gives a boolean. */
export function applyBinary(operator: BinaryOperator, left: bigint, right: bigint): bigint | boolean {
  return operations[operator](left, right);
}

export function applyUnary(operator: string, value: bigint): bigint {
  return operator === '-' ? -value : operator === '~' ? ~value : operator === '!' ? BigInt(!value) : value;
}

const escapes: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

function characterValue(text: string): number {
  const [, hex, octal, escaped, plain = '\0'] = /^'(?:\\x([\da-f]{1,8})|\\([0-7]{1,3})|\\(.)|(.))/i.exec(text) ?? [];
  if (hex) return parseInt(hex, 16);
  if (octal) return parseInt(octal, 8);
  return escaped ? (escapes[escaped] ?? escaped.charCodeAt(0)) : plain.charCodeAt(0);
}

/** The value of an integer or character literal. */
export function integerLiteral(text: string): { value: bigint; isUnsigned: boolean } | undefined {
  if (text.startsWith("'")) return { value: BigInt(characterValue(text)), isUnsigned: false };
  const [, digits, suffix = ''] = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)([ul]*)$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  return { value, isUnsigned: /u/i.test(suffix) || value >= 2n ** 63n };
}

import type { ScalarName } from '../types/cl-type';

/** A value known without running. An integer is a bigint within its type's range. */
export interface Constant {
  scalar: ScalarName;
  value: bigint | number;
}

const escapes: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };

/** The bytes between the quotes of a character or of strings. */
export function bytesOf(quoted: string): number[] {
  const pieces = quoted.startsWith("'") ? [quoted] : (quoted.match(/"[^"\\]*(?:\\.[^"\\]*)*"/g) ?? []);
  return pieces.flatMap((piece) =>
    [...piece.slice(1, -1).matchAll(/\\x([\da-fA-F]+)|\\([0-7]{1,3})|\\(.)|[^\\]+/g)].flatMap(
      ([plain, hex, octal, escaped]) => {
        if (hex) return parseInt(hex.slice(-2), 16);
        if (octal) return parseInt(octal, 8) & 255;
        return escaped ? (escapes[escaped] ?? escaped.charCodeAt(0)) : [...new TextEncoder().encode(plain)];
      },
    ),
  );
}

function character(text: string): Constant {
  const bytes = bytesOf(text);
  const joined = bytes.reduce((value, byte) => (value << 8) | byte, 0);
  // OpenCL's `char` is signed.
  return { scalar: 'int', value: BigInt.asIntN(bytes.length === 1 ? 8 : 32, BigInt(joined)) };
}

/** The first type that holds the value. Only a decimal number without `u` passes over `uint`. */
function integerScalar(value: bigint, isDecimal: boolean, suffix: string): ScalarName {
  const [isUnsigned, isLong] = [/u/i.test(suffix), /l/i.test(suffix)];
  if (!isLong && !isUnsigned && value < 2n ** 31n) return 'int';
  if (!isLong && (isUnsigned || !isDecimal) && value < 2n ** 32n) return 'uint';
  return isUnsigned || value >= 2n ** 63n ? 'ulong' : 'long';
}

const integerPattern = /^(0x[\da-f]{1,64}|0b[01]{1,256}|0[0-7]{0,64}|[1-9]\d{0,64})(u?l{0,2}|l{1,2}u)$/i;
const decimalPattern = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([fhl]?)$/i;
const hexPattern = /^0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)([fhl]?)$/i;

const floatScalar = (suffix = ''): ScalarName => (/f/i.test(suffix) ? 'float' : /h/i.test(suffix) ? 'half' : 'double');

/** A number or a character as C types it. A float's value is not yet rounded to its type. */
export function literalOf(text: string): Constant | undefined {
  if (text.startsWith("'")) return character(text);
  const [, digits, suffix = ''] = integerPattern.exec(text) ?? [];
  if (digits !== undefined) {
    const value = BigInt.asUintN(64, BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits));
    return { scalar: integerScalar(value, !digits.startsWith('0'), suffix), value };
  }
  const decimal = decimalPattern.exec(text);
  if (decimal) return { scalar: floatScalar(decimal[2]), value: Number(decimal[1]) };
  const [, whole = '', fraction = '', exponent, kind] = hexPattern.exec(text) ?? [];
  if (!exponent || !(whole + fraction)) return undefined;
  const mantissa = parseInt(whole + fraction, 16) * 2 ** (-4 * fraction.length);
  return { scalar: floatScalar(kind), value: mantissa && mantissa * 2 ** Number(exponent) };
}

import { canonical, type Value } from './value';

const integer = /^(0x[\da-f]+|0b[01]+|\d+)(?:ul{0,2}|l{1,2}u?)?$/i;
const decimal = /^(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const hexFloat = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;

/** Unsigned decimal text. A whole number is exact however it is written, so `1e18` is an integer. */
export function parseDecimal(text: string): Value | undefined {
  const parts = decimal.exec(text);
  if (!parts) return undefined;
  const rounded = Number(text);
  if (rounded <= Number.MAX_SAFE_INTEGER || rounded >= 2 ** 65) return rounded;
  const [, whole = '', fraction = '', exponent = '0'] = parts;
  const digits = BigInt(whole + fraction);
  const shift = Number(exponent) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  if (shift >= 0) return digits * scale;
  return digits % scale === 0n ? digits / scale : rounded;
}

function parseFloating(text: string): Value | undefined {
  const [, whole, fraction = '', exponent] = hexFloat.exec(text) ?? [];
  if (whole === undefined) return parseDecimal(text);
  return Number(BigInt(`0x${whole}${fraction}`)) * 16 ** -fraction.length * 2 ** Number(exponent);
}

/** A number as C writes it, suffix included. */
export function parseLiteral(text: string): Value | undefined {
  const digits = integer.exec(text)?.[1];
  if (digits !== undefined) {
    if (!/^0\d/.test(digits)) return canonical(BigInt(digits));
    return /^[0-7]+$/.test(digits) ? canonical(BigInt(`0o${digits}`)) : undefined;
  }
  const value = parseFloating(text.replace(/[fhl]$/i, ''));
  return value !== undefined && /f$/i.test(text) ? Math.fround(Number(value)) : value;
}

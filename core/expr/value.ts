import { Refusal } from '../outcome';

/** An integer past 2^53 is a bigint. Every other value is a double, which keeps the common case fast. */
export type Value = bigint | number;

const safeLimit = BigInt(Number.MAX_SAFE_INTEGER);
// Room for products of 64-bit values, while a runaway expression stays cheap.
const exactLimit = 1n << 256n;

export function canonical(value: Value): Value {
  if (typeof value === 'number') return value;
  const size = value < 0n ? -value : value;
  return size <= safeLimit || size > exactLimit ? Number(value) : value;
}

/** A double past 2^53 has lost digits, so it is not exact. */
export const isExactInteger = (value: Value) => typeof value === 'bigint' || Number.isSafeInteger(value);

/** Text that evaluates to the same value. */
export function valueText(value: Value): string {
  if (typeof value === 'bigint' || Number.isFinite(value)) return String(value);
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}

/** `subject` names the value in the message. */
export function toInteger(value: Value, subject = valueText(value)): bigint {
  if (isExactInteger(value)) return BigInt(value);
  if (Number.isInteger(value)) {
    throw new Refusal(
      `${subject} is past 2^53, where a JSON number or a floating-point result loses digits. Write the integer as a string, in quotes.`,
    );
  }
  throw new Refusal(`${subject} is not an integer. Use a whole number, or round it with floorDiv, ceilDiv or floor.`);
}

// What a guard region holds. A write shows only if it changes a value, so neighbouring values are chosen to be changed
// by different operations: one is negative and the next positive, one is large and another small, and so on.
import { isUniform } from '../data/columns';
import { type ClType, lanesOf, type ScalarName, scalars } from '../types/cl-type';

/** Odd, so that writes at a stride of a power of two still meet every kind of value. */
const kindCount = 7;
/** The pattern repeats after this many values. */
const valuesPerTile = 19 * kindCount;
const largestTileBytes = 2 ** 16;

const mask = (bits: number) => (1n << BigInt(bits)) - 1n;

/**
 * The value next to the buffer is a signalling NaN, which any arithmetic changes, even x * 1 and x + 0. The finite ones
 * are for comparisons, which a NaN fails. They are small enough that adding to them shows.
 */
function floatBits(kind: number, bits: number, noise: bigint): bigint {
  const fractionBits = bits === 16 ? 10 : bits === 32 ? 23 : 52;
  const allOnes = mask(bits - fractionBits - 1);
  const isNegative = [true, true, false, false, true, false, false][kind];
  const power = [undefined, 9, 9, undefined, -2, -2, 15][kind];
  const exponent = power === undefined ? allOnes : allOnes / 2n + BigInt(power);
  // A NaN whose highest fraction bit is clear signals. The lowest keeps it from being an infinity.
  const fraction = ((noise << 1n) | 1n) & mask(fractionBits - 1);
  return (isNegative ? 1n << BigInt(bits - 1) : 0n) | (exponent << BigInt(fractionBits)) | fraction;
}

/** Each even kind is followed by its complement, so that any mask changes one of the two. */
function integerBits(kind: number, bits: number, noise: bigint, position: number, isSigned: boolean): bigint {
  const middle = (noise & mask(bits - 3)) << 1n;
  if (kind < 6) {
    const even = [
      (2n << BigInt(bits - 2)) | middle,
      (3n << BigInt(bits - 2)) | middle | 1n,
      mask(bits) - 64n - (noise & 31n),
    ];
    const value = even[kind >> 1] ?? 0n;
    return kind % 2 === 0 ? value : value ^ mask(bits);
  }
  // Only zero is changed by max(x, 1u). It is rare, since it hides a write of zero.
  return position === kind && !isSigned ? 0n : 2n + (noise % 29n);
}

function valueBits(scalar: ScalarName, position: number, lane: number, variant: number): bigint {
  const { bytes, family } = scalars[scalar];
  const kind = position % kindCount;
  const pair = position - (kind % 2);
  const hash = BigInt.asUintN(64, BigInt(pair + valuesPerTile * lane + 1) * 0x9e3779b97f4a7c15n) >> 11n;
  const noise = hash + BigInt(variant);
  return family === 'float'
    ? floatBits(kind, 8 * bytes, noise)
    : integerBits(kind, 8 * bytes, noise, position, family === 'signed');
}

/**
 * Bytes to repeat along a guard, from the buffer outwards: `after` starts at the buffer's end, and `before` ends at its
 * start. Buffers get different `variant`s, so that a copy from one guard to another shows.
 */
export function guardTile(type: ClType, side: 'before' | 'after', variant: number): Uint8Array {
  const all = lanesOf(type);
  const [lanes, itemBytes] = isUniform(type) ? [all.slice(0, 1), type.sizeBytes / all.length] : [all, type.sizeBytes];
  const count = Math.max(1, Math.min(valuesPerTile, Math.floor(largestTileBytes / itemBytes)));
  // Padding is changed by a copy of a whole element.
  const tile = new Uint8Array(count * itemBytes).fill(0xa5 + variant);
  const value = new BigUint64Array(1);
  const valueBytes = new Uint8Array(value.buffer);
  for (let position = 0; position < count; position++) {
    const start = (side === 'after' ? position : count - 1 - position) * itemBytes;
    lanes.forEach(({ scalar, offsetBytes }, lane) => {
      value[0] = valueBits(scalar, position, lane, 2 * variant + Number(side === 'before'));
      tile.set(valueBytes.subarray(0, scalars[scalar].bytes), start + offsetBytes);
    });
  }
  return tile;
}

import { f16round, getFloat16, setFloat16 } from '@petamoriken/float16';
import { canonical, toInteger, type Value, valueText } from '../expr/value';
import { Refusal } from '../outcome';
import { type ScalarName, scalars } from '../types/cl-type';
import type { LaneValue } from './results';

/** Reads and writes one little-endian scalar. */
export interface ScalarCodec {
  read: (view: DataView, offset: number) => Value;
  /** Takes a value that fits. */
  write: (view: DataView, offset: number, value: Value) => void;
}

export const codecs: Record<ScalarName, ScalarCodec> = {
  char: { read: (view, at) => view.getInt8(at), write: (view, at, value) => view.setInt8(at, Number(value)) },
  uchar: { read: (view, at) => view.getUint8(at), write: (view, at, value) => view.setUint8(at, Number(value)) },
  short: {
    read: (view, at) => view.getInt16(at, true),
    write: (view, at, value) => view.setInt16(at, Number(value), true),
  },
  ushort: {
    read: (view, at) => view.getUint16(at, true),
    write: (view, at, value) => view.setUint16(at, Number(value), true),
  },
  int: {
    read: (view, at) => view.getInt32(at, true),
    write: (view, at, value) => view.setInt32(at, Number(value), true),
  },
  uint: {
    read: (view, at) => view.getUint32(at, true),
    write: (view, at, value) => view.setUint32(at, Number(value), true),
  },
  long: {
    read: (view, at) => canonical(view.getBigInt64(at, true)),
    write: (view, at, value) => view.setBigInt64(at, BigInt(value), true),
  },
  ulong: {
    read: (view, at) => canonical(view.getBigUint64(at, true)),
    write: (view, at, value) => view.setBigUint64(at, BigInt(value), true),
  },
  half: {
    read: (view, at) => getFloat16(view, at, true),
    write: (view, at, value) => setFloat16(view, at, Number(value), true),
  },
  float: {
    read: (view, at) => view.getFloat32(at, true),
    write: (view, at, value) => view.setFloat32(at, Number(value), true),
  },
  double: {
    read: (view, at) => view.getFloat64(at, true),
    write: (view, at, value) => view.setFloat64(at, Number(value), true),
  },
};

export type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

const arrayTypes: Partial<
  Record<ScalarName, new (buffer: ArrayBufferLike, offset: number, length: number) => NumberArray>
> = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  float: Float32Array,
  double: Float64Array,
};

/** Evenly spaced scalars as every `step`th number of a typed array, where their type and alignment allow one. */
export function stridedArray(
  bytes: Uint8Array,
  { scalar, offsetBytes }: { scalar: ScalarName; offsetBytes: number },
  strideBytes: number,
  count: number,
): { array: NumberArray; step: number } | undefined {
  const [Typed, start, size] = [arrayTypes[scalar], bytes.byteOffset + offsetBytes, scalars[scalar].bytes];
  if (!Typed || start % size !== 0 || strideBytes % size !== 0) return undefined;
  const step = strideBytes / size;
  return { array: new Typed(bytes.buffer, start, (count - 1) * step + 1), step };
}

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const isFloat = (scalar: ScalarName) => scalars[scalar].family === 'float';

/** Rounds to the nearest value of a floating-point type. */
export function rounderOf(scalar: ScalarName): (value: number) => number {
  return scalar === 'half' ? f16round : scalar === 'float' ? Math.fround : Number;
}

export function integerLimits(scalar: ScalarName): [bigint, bigint] {
  const count = 1n << BigInt(8 * scalars[scalar].bytes);
  return scalars[scalar].family === 'signed' ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** Makes a function that passes on a value if the type can hold it, and refuses it if not. Floats may round. */
export function fitterOf(scalar: ScalarName): (value: Value) => Value {
  if (isFloat(scalar)) {
    const round = rounderOf(scalar);
    return (value) => {
      const number = Number(value);
      if (Math.abs(number) <= 65504 || Number.isFinite(round(number)) || !Number.isFinite(number)) return number;
      throw new Refusal(`${value} is too large for ${scalar}. Use a smaller value or a wider type, or write "inf".`);
    };
  }
  const [low = 0, high = 0] = integerLimits(scalar).map(canonical);
  return (value) => {
    if (value >= low && value <= high) return Number.isSafeInteger(value) ? value : toInteger(value);
    throw new Refusal(
      `${valueText(value)} does not fit ${scalar}, which holds ${low} to ${high}. Change the value or the type.`,
    );
  };
}

/** The shortest decimal that identifies a value in its own type. */
export function laneValue(value: Value, scalar: ScalarName): LaneValue {
  if (!isFloat(scalar)) return scalars[scalar].bytes === 8 ? String(value) : Number(value);
  const number = Number(value);
  if (!Number.isFinite(number)) return valueText(number);
  if (scalar === 'double' || (Number.isInteger(number) && Math.abs(number) <= 2 ** 24)) return number;
  const round = rounderOf(scalar);
  // Any shorter float shows at six digits with trailing zeros, unless it is subnormal.
  for (let digits = scalar === 'float' && Math.abs(number) > 2 ** -126 ? 6 : 1; digits <= 9; digits++) {
    const short = Number(number.toPrecision(digits));
    if (round(short) === number) return short;
  }
  return number;
}

/** The next value of a floating-point type, above or below a value of that type. */
export function nextFloat(value: number, scalar: ScalarName, direction: 1 | -1): number {
  const view = new DataView(new ArrayBuffer(8));
  const from = value !== 0 ? value : direction > 0 ? 0 : -0;
  codecs[scalar].write(view, 0, from);
  const awayFromZero = value === 0 || Math.sign(value) === direction;
  view.setBigUint64(0, view.getBigUint64(0, true) + (awayFromZero ? 1n : -1n), true);
  return Number(codecs[scalar].read(view, 0));
}

import { type ScalarName, scalars } from '../../types/cl-type';
import type { Column } from '../columns';
import { codecs, isFloat, stridedArray, viewOf } from '../scalar';

/** A run of a column's values. Every type becomes doubles, so that each loop over them is compiled once. */
export interface Block {
  values: Float64Array;
  /** For 64-bit integers, which doubles round. */
  exact?: BigInt64Array | BigUint64Array;
}

export const isWideInteger = (scalar: ScalarName) => !isFloat(scalar) && scalars[scalar].bytes === 8;

/** The column's offset is into `bytes`. The values go into `scratch`. */
export function loadBlock(bytes: Uint8Array, column: Column, scratch = new Float64Array(column.count)): Block {
  const { scalar, offsetBytes, strideBytes, count } = column;
  const values = scratch.subarray(0, count);
  const typed = stridedArray(bytes, column, strideBytes, count);
  if (typed) {
    const { array, step } = typed;
    if (step === 1) values.set(array);
    else for (let j = 0; j < count; j++) values[j] = array[j * step]!;
    return { values };
  }
  const view = viewOf(bytes);
  if (!isWideInteger(scalar)) {
    const { read } = codecs[scalar];
    for (let j = 0; j < count; j++) values[j] = Number(read(view, offsetBytes + j * strideBytes));
    return { values };
  }
  const exact = new (scalar === 'long' ? BigInt64Array : BigUint64Array)(count);
  for (let j = 0, at = offsetBytes; j < count; j++, at += strideBytes) {
    exact[j] = view.getBigUint64(at, true);
    const high = scalar === 'long' ? view.getInt32(at + 4, true) : view.getUint32(at + 4, true);
    values[j] = high * 2 ** 32 + view.getUint32(at, true);
  }
  return { values, exact };
}

/** `a - b`, written over `a`. Two NaNs, or two infinities of one sign, differ by zero. */
export function subtractBlock({ values, exact }: Block, b: Block): Block {
  for (let j = 0; j < values.length; j++) {
    if (exact && b.exact) values[j] = Number(exact[j]! - b.exact[j]!);
    else values[j] = Object.is(values[j], b.values[j]) ? 0 : values[j]! - b.values[j]!;
  }
  return { values };
}

import { type Value, valueText } from '../../expr/value';
import { formatCount } from '../../format';
import { Refusal } from '../../outcome';
import { type ClType, elementCount, type Lane, lanesOf, type ScalarName, scalars } from '../../types/cl-type';
import { located } from '../context';
import { codecs, fitterOf, isFloat, type NumberArray, stridedArray, viewOf } from '../scalar';
import type { DataTarget } from '../source';

export interface StoredLane extends Lane {
  bigEndian?: boolean;
}

/** How a file lays out one item: a number, or a record of several. */
export interface StoredItem {
  sizeBytes: number;
  lanes: StoredLane[];
}

export const shapeText = (shape: readonly number[]) => shape.map(formatCount).join(' × ') || '1';

/** A shape in lanes: those of a vector or a struct are the last dimension. */
export function laneShape({ type, shape }: DataTarget): number[] {
  const laneCount = lanesOf(type).length;
  return laneCount > 1 ? [...shape, laneCount] : shape;
}

const boundaries = (shape: number[]) => shape.map((_, axis) => elementCount(shape.slice(0, axis + 1)));

/** A file may flatten the buffer's dimensions or split them, but not arrange them another way. */
export function checkShape(fileShape: number[], target: DataTarget): void {
  const wanted = laneShape(target);
  const [has, needs] = [fileShape, wanted].map(elementCount);
  const buffer = `${shapeText(target.shape)} of ${target.type.name}`;
  if (has !== needs) {
    const size = `${formatCount(has ?? 0)} values${fileShape.length > 1 ? ` (${shapeText(fileShape)})` : ''}`;
    throw new Refusal(`it has ${size}, but ${buffer} needs ${formatCount(needs ?? 0)}. Change the shape or the file.`);
  }
  const covers = (fine: number[], coarse: number[]) =>
    boundaries(coarse).every((count) => count === 1 || count === has || boundaries(fine).includes(count));
  if (!covers(wanted, fileShape) && !covers(fileShape, target.shape)) {
    throw new Refusal(
      `its shape is ${shapeText(fileShape)}, but the buffer is ${buffer}. Shapes list the slowest dimension first. Change the shape, or transpose the data.`,
    );
  }
}

/** The same item several times over. */
export function repeated(item: StoredItem, times: number): StoredItem {
  const copies = Array.from({ length: times }, (_, copy) =>
    item.lanes.map((lane) => ({ ...lane, offsetBytes: lane.offsetBytes + copy * item.sizeBytes })),
  );
  return { sizeBytes: item.sizeBytes * times, lanes: copies.flat() };
}

export const itemOf = (type: ClType): StoredItem => ({ sizeBytes: type.sizeBytes, lanes: lanesOf(type) });

export const sameLayout = (a: StoredItem, b: StoredItem) =>
  a.sizeBytes === b.sizeBytes &&
  a.lanes.every((lane, index) => {
    const other = b.lanes[index];
    return lane.scalar === other?.scalar && lane.offsetBytes === other.offsetBytes && !lane.bigEndian;
  });

/** Like `fitterOf`, with advice that suits a file. */
export function storedFitter(scalar: ScalarName): (value: Value) => Value {
  const fit = fitterOf(scalar);
  if (isFloat(scalar)) return fit;
  return (value) => {
    if (typeof value === 'bigint' || Number.isInteger(value)) return fit(value);
    throw new Refusal(
      `${valueText(value)} is not an integer, and the buffer holds ${scalar}. Give it a "type" such as "float", or round the data.`,
    );
  };
}

function reverseBytes(bytes: Uint8Array, lane: Lane, strideBytes: number): void {
  for (let start = lane.offsetBytes; start < bytes.length; start += strideBytes) {
    for (let low = start, high = start + scalars[lane.scalar].bytes - 1; low < high; low++, high--) {
      const byte = bytes[low]!;
      bytes[low] = bytes[high]!;
      bytes[high] = byte;
    }
  }
}

/** Copies between typed arrays. It stops at the first value that may not fit, and gives its index. */
function copyWhileFitting(
  from: NumberArray,
  fromStep: number,
  to: NumberArray,
  toStep: number,
  count: number,
  mayRound: boolean,
): number {
  for (let index = 0; index < count; index++) {
    const value = from[index * fromStep]!;
    to[index * toStep] = value;
    const stored = to[index * toStep]!;
    if (stored !== value && (!mayRound || Math.abs(stored) === Infinity)) return index;
  }
  return count;
}

/** Converts items lane by lane, and may overwrite `input`. `firstIndex` numbers the items in messages. */
export function convertItems(
  input: Uint8Array,
  from: StoredItem,
  output: Uint8Array,
  to: StoredItem,
  firstIndex = 0,
): void {
  const [source, destination] = [viewOf(input), viewOf(output)];
  const count = input.length / from.sizeBytes;
  from.lanes.forEach((lane, position) => {
    const wanted = to.lanes[position];
    if (!wanted) return;
    if (lane.bigEndian) reverseBytes(input, lane, from.sizeBytes);
    const [{ read }, { write }, fit] = [codecs[lane.scalar], codecs[wanted.scalar], storedFitter(wanted.scalar)];
    const had = stridedArray(input, lane, from.sizeBytes, count);
    const made = stridedArray(output, wanted, to.sizeBytes, count);
    let index = 0;
    try {
      if (had && made)
        index = copyWhileFitting(had.array, had.step, made.array, made.step, count, isFloat(wanted.scalar));
      for (; index < count; index++) {
        const value = fit(read(source, index * from.sizeBytes + lane.offsetBytes));
        write(destination, index * to.sizeBytes + wanted.offsetBytes, value);
      }
    } catch (error) {
      throw located(`element ${formatCount(firstIndex + index)}${wanted.name && ` (${wanted.name})`}`, error);
    }
  });
}

import { type ClType, elementCount, lanesOf, type ScalarName, scalars } from '../types/cl-type';
import type { DataTarget } from './source';

/** Evenly spaced scalars of one type in a buffer: the unit of work for the host's loops and the device's kernels. */
export interface Column {
  scalar: ScalarName;
  offsetBytes: number;
  strideBytes: number;
  count: number;
  /** Value `j` is lane `firstLane + j * laneStep` of the buffer, counting through every element. */
  firstLane: number;
  laneStep: number;
}

/** Of one scalar type throughout, with no padding and no overlap. */
export function isUniform(type: ClType): boolean {
  const lanes = lanesOf(type);
  const bytes = type.sizeBytes / lanes.length;
  return lanes.every(
    ({ scalar, offsetBytes }, index) =>
      scalar === lanes[0]?.scalar && scalars[scalar].bytes === bytes && offsetBytes === index * bytes,
  );
}

/** Covers one lane of each element, or all of them. */
export function columnsOf({ type, shape }: DataTarget, lane?: number): Column[] {
  const [lanes, count] = [lanesOf(type), elementCount(shape)];
  const columns = lanes.map(({ scalar, offsetBytes }, firstLane) => {
    return { scalar, offsetBytes, strideBytes: type.sizeBytes, count, firstLane, laneStep: lanes.length };
  });
  if (lane !== undefined) return columns.slice(lane, lane + 1);
  if (!columns[0] || !isUniform(type)) return columns;
  return [{ ...columns[0], strideBytes: type.sizeBytes / lanes.length, count: count * lanes.length, laneStep: 1 }];
}

export function sliceColumn<T extends Column>(column: T, first: number, count: number): T {
  return {
    ...column,
    offsetBytes: column.offsetBytes + first * column.strideBytes,
    firstLane: column.firstLane + first * column.laneStep,
    count,
  };
}

/** The offset just past a column's last value. */
export const endBytes = ({ offsetBytes, count, strideBytes, scalar }: Column) =>
  offsetBytes + (count - 1) * strideBytes + scalars[scalar].bytes;

/** Reads the last dimension, if it has this length, as the lanes of one element. */
export function withLastAsLanes<Target extends DataTarget>(target: Target, length: number | undefined): Target {
  const { type: element, shape } = target;
  if (length === undefined || shape.at(-1) !== length) return target;
  const type = { kind: 'array', name: element.name, sizeBytes: element.sizeBytes * length, element, length };
  return { ...target, type, shape: shape.slice(0, -1) };
}

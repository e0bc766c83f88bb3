import { Refusal } from '../outcome';
import { type ClType, elementCount, lanesOf, type ScalarName } from '../types/cl-type';

/** A data file's extents, in lanes. A raw file has none. */
export interface DataFileShape {
  shape: number[];
  scalar?: ScalarName;
  sizeBytes: number;
  /** A line that was taken for a column's heading, and may have been meant as its first value. */
  doubtfulHeading?: string;
  /** A line that was taken for values, and may be the headings that pandas gives to numbered columns. */
  doubtfulRow?: string;
  /** A picture's second channel is alpha, where an array's would be green. */
  isPicture?: boolean;
}

/** The shape, in elements, of data that has these extents in lanes. */
export function shapeFromLanes(extents: readonly number[], type: ClType): number[] {
  const lanes = lanesOf(type).length;
  const last = extents.at(-1) ?? 0;
  if (lanes > 1 && last === lanes && extents.length > 1) return extents.slice(0, -1);
  if (last % lanes === 0) return [...extents.slice(0, -1), last / lanes];
  const count = elementCount(extents);
  if (count % lanes === 0) return [count / lanes];
  throw new Refusal(`${count} values do not make whole elements of ${type.name}, which has ${lanes} lanes.`);
}

/** The same bytes as elements of another type. Rows stay rows where they hold whole elements. */
export function shapeAs(shape: number[], from: ClType, to: ClType, round: (count: number) => number): number[] {
  const ratio = from.sizeBytes / to.sizeBytes;
  if (ratio === 1) return shape;
  const columns = (shape.at(-1) ?? 1) * ratio;
  if (!Number.isInteger(columns)) return [Math.max(1, round(elementCount(shape) * ratio))];
  return columns === 1 && shape.length > 1 ? shape.slice(0, -1) : shape.with(-1, columns);
}

export function shapeFromFile(file: DataFileShape, type: ClType): number[] {
  if (file.shape.length > 0) return shapeFromLanes(file.shape, type);
  if (file.sizeBytes % type.sizeBytes === 0) return [file.sizeBytes / type.sizeBytes];
  throw new Refusal(
    `${file.sizeBytes} bytes do not make whole elements of ${type.name}, which takes ${type.sizeBytes}.`,
  );
}

/** A guessed image format, changed to hold a picture's own pixels. */
export function formatForFile(guessed: { order: string; channelType: string }, file: DataFileShape, rank: number) {
  const channels = file.shape.length > 0 ? (file.shape[rank] ?? 1) : undefined;
  const order =
    channels === undefined ? guessed.order : (['R', file.isPicture ? 'RGBA' : 'RG'][channels - 1] ?? 'RGBA');
  const bits = file.scalar === 'uchar' ? 8 : file.scalar === 'ushort' ? 16 : undefined;
  if (!bits || guessed.channelType.startsWith('SIGNED')) return { order, channelType: guessed.channelType };
  return { order, channelType: `${guessed.channelType.startsWith('UNSIGNED') ? 'UNSIGNED' : 'UNORM'}_INT${bits}` };
}

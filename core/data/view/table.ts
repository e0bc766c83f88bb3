import { type ClType, elementCount, type Lane, lanesOf, type ScalarName, scalars } from '../../types/cl-type';
import { loadBlock, subtractBlock } from '../analysis/block';
import { compareBlocks } from '../analysis/compare';
import { decodeLane, laneHex } from '../encode';
import type { LaneValue, Tolerance } from '../results';
import { laneValue, viewOf } from '../scalar';
import type { DataTarget } from '../source';
import { coordinatesOf } from './position';

/** A buffer as rows: one element's lanes, a row of a matrix, or a list folded to the width at hand. */
export interface TableLayout {
  kind: 'lanes' | 'matrix' | 'list';
  /** Elements in a row. */
  pitch: number;
  rows: number;
  columns: number;
}

const decimalCharacters: Record<ScalarName, number> = {
  char: 4,
  uchar: 4,
  short: 6,
  ushort: 6,
  int: 11,
  uint: 11,
  long: 20,
  ulong: 20,
  half: 11,
  float: 14,
  double: 24,
};

/** The widest text that a cell or its heading may have. */
export function cellCharacters(lanes: Lane[], hex: boolean): number {
  const widthOf = ({ scalar, name }: Lane) =>
    Math.max(hex ? 2 + 2 * scalars[scalar].bytes : decimalCharacters[scalar], Math.min(name.length, 20));
  return lanes.reduce((widest, lane) => Math.max(widest, widthOf(lane)), 5);
}

export function tableLayout({ type, shape }: DataTarget, columnsThatFit: number): TableLayout {
  const [count, laneCount] = [elementCount(shape), lanesOf(type).length];
  if (laneCount > 1) return { kind: 'lanes', pitch: 1, rows: count, columns: laneCount };
  const folded = Math.min(2 ** Math.floor(Math.log2(Math.max(columnsThatFit, 1))), 16, count);
  const pitch = shape.length > 1 ? (shape.at(-1) ?? 1) : folded;
  return { kind: shape.length > 1 ? 'matrix' : 'list', pitch, rows: Math.ceil(count / pitch), columns: pitch };
}

export function rowHeading({ kind, pitch }: TableLayout, shape: number[], row: number): string {
  return coordinatesOf(row * pitch, shape)
    .slice(0, kind === 'matrix' ? -1 : undefined)
    .join(', ');
}

/** The same elements of up to three views. */
export interface Pages {
  shown: Uint8Array;
  /** Subtracted from `shown`. */
  minus?: Uint8Array;
  /** What `shown` is checked against. */
  expected?: { bytes: Uint8Array; tolerance: Tolerance };
}

export const laneText = (value: LaneValue) => (Object.is(value, -0) ? '-0' : String(value));

/** A measured figure, to six digits. */
export const shortText = (value: LaneValue) => {
  if (typeof value === 'string' || (Number.isInteger(value) && Math.abs(value) < 1e15)) return String(value);
  const rounded = Number(value.toPrecision(6));
  return Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e9 ? rounded.toExponential() : String(rounded);
};

/** One lane of the element at `position` in the pages. `wanted` is present when it does not match. */
function cellOf(
  pages: Pages,
  type: ClType,
  position: number,
  lane: Lane,
  hex = false,
): { text: string; wanted?: string } {
  const at = position * type.sizeBytes;
  const column = {
    scalar: lane.scalar,
    offsetBytes: at + lane.offsetBytes,
    strideBytes: type.sizeBytes,
    count: 1,
    firstLane: 0,
    laneStep: 1,
  };
  const block = (bytes: Uint8Array) => loadBlock(bytes, column);
  const textIn = (bytes: Uint8Array) =>
    hex ? laneHex(viewOf(bytes), at, lane) : laneText(decodeLane(viewOf(bytes), at, lane));
  const { shown, minus, expected } = pages;
  const text = minus
    ? shortText(laneValue(subtractBlock(block(shown), block(minus)).values[0] ?? NaN, 'double'))
    : textIn(shown);
  const fails =
    expected && compareBlocks(block(shown), block(expected.bytes), column, expected.tolerance).mismatches > 0;
  return fails ? { text, wanted: textIn(expected.bytes) } : { text };
}

/** All the lanes of the pages' first element. */
export function elementText(pages: Pages, type: ClType): string {
  const lanes = lanesOf(type).slice(0, 16);
  const texts = lanes.map((lane) => {
    const { text, wanted } = cellOf(pages, type, 0, lane);
    return `${type.kind === 'struct' ? `${lane.name}: ` : ''}${text}${wanted === undefined ? '' : ` (expected ${wanted})`}`;
  });
  return texts.length > 1 ? `(${texts.join(', ')})` : texts.join();
}

/** The part of a table that a page was read for. */
interface TableWindow {
  layout: TableLayout;
  place: { start: number; count: number; rows?: number };
  left: number;
  columns: number;
}

/** A page's cells, row by row. The last row ends where the buffer does. */
export function tableCells(
  pages: Pages,
  { type, shape }: DataTarget,
  { layout, place, left, columns }: TableWindow,
  hex: boolean,
) {
  const [count, lanes] = [elementCount(shape), lanesOf(type)];
  return Array.from({ length: place.rows ?? 1 }, (_, row) =>
    Array.from({ length: columns }, (__, column) => column).flatMap((column) => {
      const [lane, offset] = layout.kind === 'lanes' ? [left + column, 0] : [0, column];
      const index = place.start + row * layout.pitch + offset;
      return index < count
        ? [{ index, lane, ...cellOf(pages, type, row * place.count + offset, lanes[lane]!, hex) }]
        : [];
    }),
  );
}

// The cells of a watch, and of local memory at a barrier.
import { viewOf } from '../data/scalar';
import { cellStatus, type LocalArray, type LocalMemory, type WatchTable } from './result';
import type { Value } from './values';

export const cellProblems = {
  [cellStatus.stray]: 'out of bounds',
  [cellStatus.dividesByZero]: 'divides by zero',
};

/** The visits of an item that the table holds. */
export const visitsHeld = ({ firstVisit, visitsKept }: WatchTable, visits: number) =>
  Math.max(0, Math.min(visitsKept, visits - firstVisit));

export const mostVisits = ({ items }: WatchTable) => items.reduce((most, { visits }) => Math.max(most, visits), 0);

/** `column` counts from the table's first visit. A cell with a problem has no value. */
export function watchCell(table: WatchTable, place: number, column: number): { value?: Value; problem?: string } {
  const { cells, rowBytes, cellBytes, type } = table;
  const at = column * rowBytes + place * cellBytes;
  const view = viewOf(cells);
  const problem = cellProblems[view.getUint32(at, true)];
  return problem
    ? { problem }
    : { value: { type, bytes: cells.subarray(at + 8, at + 8 + view.getUint32(at + 4, true)) } };
}

export interface LocalCell {
  /** Missing while nothing has written it. */
  value?: Value;
  /** At the barrier before. */
  before?: Value;
  hasChanged: boolean;
}

export const localCellCount = ({ bytes, type }: LocalArray) => Math.floor(bytes / type.sizeBytes);

export function localCell(memory: LocalMemory, array: LocalArray, barrier: number, index: number): LocalCell {
  const { type, stamps, stampBytes } = array;
  const start = index * type.sizeBytes;
  const valueAt = (number: number): Value | undefined => {
    const snapshot = memory.barriers[number - memory.first]?.snapshot;
    const known = Uint8Array.from({ length: type.sizeBytes }, (_, at) => {
      const stamp = stamps[Math.floor((start + at) / stampBytes)] ?? 0;
      return Number(stamp > 0 && stamp <= number + 1);
    });
    const bytes = snapshot?.subarray(array.at + start, array.at + start + type.sizeBytes);
    return bytes && known.includes(1) ? { type, bytes, known } : undefined;
  };
  const [value, before] = [valueAt(barrier), valueAt(barrier - 1)];
  const differs = (byte: number, at: number) =>
    !!value?.known?.[at] && (!before?.known?.[at] || before.bytes[at] !== byte);
  return { value, before, hasChanged: value?.bytes.some(differs) ?? false };
}

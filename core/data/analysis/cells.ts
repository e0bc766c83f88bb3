import type { Block } from './block';

/** A rectangle of a buffer's elements, divided into cells. The last cells of a row or a column may be smaller. */
export interface Grid {
  /** The element at the top left. */
  start: number;
  /** Elements from one row to the next. */
  pitch: number;
  width: number;
  height: number;
  cellWidth: number;
  cellHeight: number;
}

/** Each cell is its least and its greatest finite value, then the sum of all its values. */
export const numbersPerCell = 3;

export const cellCounts = (grid: Grid) => ({
  across: Math.ceil(grid.width / grid.cellWidth),
  down: Math.ceil(grid.height / grid.cellHeight),
});

export function emptyCells(grid: Grid): Float64Array {
  const { across, down } = cellCounts(grid);
  const cells = new Float64Array(across * down * numbersPerCell);
  for (let at = 0; at < cells.length; at += numbersPerCell) {
    cells[at] = Infinity;
    cells[at + 1] = -Infinity;
  }
  return cells;
}

/** Adds consecutive elements, the first of them `offset` after the grid's start. Those beside the grid are skipped. */
export function addToCells({ values }: Block, offset: number, grid: Grid, cells: Float64Array): void {
  const { pitch, width, cellWidth, cellHeight } = grid;
  const { across } = cellCounts(grid);
  for (let y = Math.floor(offset / pitch); y * pitch < offset + values.length; y++) {
    const rowStart = y * pitch - offset;
    const rowEnd = Math.min(rowStart + width, values.length);
    let j = Math.max(rowStart, 0);
    for (let cellX = Math.floor((j - rowStart) / cellWidth); j < rowEnd; cellX++) {
      const at = (Math.floor(y / cellHeight) * across + cellX) * numbersPerCell;
      const end = Math.min(rowStart + (cellX + 1) * cellWidth, rowEnd);
      let least = cells[at]!;
      let most = cells[at + 1]!;
      let sum = cells[at + 2]!;
      for (; j < end; j++) {
        const value = values[j]!;
        if (value < least && value > -Infinity) least = value;
        if (value > most && value < Infinity) most = value;
        sum += value;
      }
      cells[at] = least;
      cells[at + 1] = most;
      cells[at + 2] = sum;
    }
  }
}

import { type Block, loadBlock, subtractBlock } from '../../../core/data/analysis/block';
import { addToCells, emptyCells, type Grid } from '../../../core/data/analysis/cells';
import { compareBlocks, type Errors, mergeErrors, noErrors } from '../../../core/data/analysis/compare';
import { countBlock, type Tally, tallyBlock } from '../../../core/data/analysis/summary';
import { chunksOf } from '../../../core/data/chunks';
import { endBytes, sliceColumn } from '../../../core/data/columns';
import type { Histogram, Tolerance } from '../../../core/data/results';
import type { Analysis } from './analysis';
import type { Transfers } from './transfers';
import type { DeviceColumn } from './typed-buffer';

// Two blocks stay in the processor's second-level cache.
const blockLength = 16_384;
// Reading past a gap this wide costs less than another trip to the driver.
const cheapGapBytes = 64 << 10;

interface Visit {
  /** Which of the columns, and the part of it that the blocks hold. */
  position: number;
  part: DeviceColumn;
  block: Block;
  other?: Block;
}

const numbersOf = ({ block, other }: Visit) => (other ? subtractBlock(block, other) : block);

export class HostAnalysis implements Analysis {
  private readonly scratch = [new Float64Array(blockLength), new Float64Array(blockLength)];

  constructor(private readonly transfers: Transfers) {}

  async tally(columns: DeviceColumn[]): Promise<Tally[]> {
    const tallies: Tally[] = [];
    await this.scan(columns, (visit) => {
      const { scalar, other, firstLane, laneStep } = visit.part;
      tallies.push(tallyBlock(numbersOf(visit), other ? 'double' : scalar, firstLane, laneStep));
    });
    return tallies;
  }

  count(columns: DeviceColumn[], histogram: Histogram): Promise<void> {
    return this.scan(columns, (visit) => countBlock(numbersOf(visit), histogram));
  }

  async compare(columns: DeviceColumn[], tolerance: Tolerance): Promise<Errors> {
    let errors = noErrors;
    await this.scan(columns, ({ part, block, other = block }) => {
      errors = mergeErrors(errors, compareBlocks(block, other, part, tolerance));
    });
    return errors;
  }

  async cells(columns: DeviceColumn[], grid: Grid): Promise<Float64Array[]> {
    const planes = columns.map(() => emptyCells(grid));
    const gapBytes = (grid.pitch - grid.width) * (columns[0]?.strideBytes ?? 0);
    const rowsPerRead = gapBytes > cheapGapBytes ? 1 : grid.height;
    const count = (rowsPerRead - 1) * grid.pitch + grid.width;
    for (let y = 0; y < grid.height; y += rowsPerRead) {
      const rows = columns.map((column) => sliceColumn(column, grid.start + y * grid.pitch, count));
      await this.scan(rows, (visit) => {
        const element = Math.floor(visit.part.firstLane / visit.part.laneStep);
        addToCells(numbersOf(visit), element - grid.start, grid, planes[visit.position]!);
      });
    }
    return planes;
  }

  /** Reads the elements once, however many of their lanes are wanted. */
  private async scan(columns: DeviceColumn[], visit: (visit: Visit) => void): Promise<void> {
    if (!columns[0]) return;
    const { memory, other, strideBytes } = columns[0];
    using room = this.transfers.borrow(2 * strideBytes);
    using otherRoom = other && this.transfers.borrow(2 * strideBytes);
    for (const { first, count } of chunksOf(0, columns[0].count, strideBytes)) {
      const chunks = columns.map((column) => sliceColumn(column, first, count));
      const start = chunks.reduce((least, chunk) => Math.min(least, chunk.offsetBytes), Infinity);
      const length = chunks.reduce((most, chunk) => Math.max(most, endBytes(chunk)), 0) - start;
      const bytes = await this.transfers.read(memory, start, room.bytes.subarray(0, length));
      const otherBytes =
        other && otherRoom && (await this.transfers.read(other, start, otherRoom.bytes.subarray(0, length)));
      for (const piece of chunksOf(0, count, 1, blockLength)) {
        chunks.forEach((chunk, position) => {
          const part = sliceColumn({ ...chunk, offsetBytes: chunk.offsetBytes - start }, piece.first, piece.count);
          const block = loadBlock(bytes, part, this.scratch[0]);
          visit({ position, part, block, other: otherBytes && loadBlock(otherBytes, part, this.scratch[1]) });
        });
      }
    }
  }
}

import { type Block, loadBlock, subtractBlock } from '../../core/data/analysis/block';
import { addToCells, emptyCells, type Grid } from '../../core/data/analysis/cells';
import { compareBlocks, type Errors, mergeErrors, noErrors } from '../../core/data/analysis/compare';
import { countBlock, type Tally, tallyBlock } from '../../core/data/analysis/summary';
import { chunksOf } from '../../core/data/chunks';
import { type Column, sliceColumn, spanBytes } from '../../core/data/columns';
import type { Histogram, Tolerance } from '../../core/data/results';
import type { Analysis } from './analysis';
import type { Transfers } from './transfers';
import type { DeviceColumn } from './typed-buffer';

// Two blocks stay in the processor's second-level cache.
const blockLength = 16_384;
// Reading past a gap this wide costs less than another trip to the driver.
const cheapGapBytes = 64 << 10;

const difference = (block: Block, other?: Block) => (other ? subtractBlock(block, other) : block);

export class HostAnalysis implements Analysis {
  private readonly scratch = [new Float64Array(blockLength), new Float64Array(blockLength)];

  constructor(private readonly transfers: Transfers) {}

  async tally(column: DeviceColumn): Promise<Tally[]> {
    const tallies: Tally[] = [];
    const scalar = column.other ? 'double' : column.scalar;
    await this.scan(column, ({ firstLane, laneStep }, block, other) => {
      tallies.push(tallyBlock(difference(block, other), scalar, firstLane, laneStep));
    });
    return tallies;
  }

  count(column: DeviceColumn, histogram: Histogram): Promise<void> {
    return this.scan(column, (_, block, other) => countBlock(difference(block, other), histogram));
  }

  async compare(column: DeviceColumn, tolerance: Tolerance): Promise<Errors> {
    let errors = noErrors;
    await this.scan(column, (part, got, wanted = got) => {
      errors = mergeErrors(errors, compareBlocks(got, wanted, part, tolerance));
    });
    return errors;
  }

  async cells(column: DeviceColumn, grid: Grid): Promise<Float64Array> {
    const cells = emptyCells(grid);
    const rowsPerRead = (grid.pitch - grid.width) * column.strideBytes > cheapGapBytes ? 1 : grid.height;
    for (let y = 0; y < grid.height; y += rowsPerRead) {
      const rows = sliceColumn(column, grid.start + y * grid.pitch, (rowsPerRead - 1) * grid.pitch + grid.width);
      await this.scan(rows, ({ firstLane, laneStep }, block, other) =>
        addToCells(difference(block, other), Math.floor(firstLane / laneStep) - grid.start, grid, cells),
      );
    }
    return cells;
  }

  private async scan(column: DeviceColumn, visit: (part: Column, block: Block, other?: Block) => void): Promise<void> {
    const { memory, other, strideBytes } = column;
    using room = this.transfers.borrow(2 * strideBytes);
    using otherRoom = other && this.transfers.borrow(2 * strideBytes);
    for (const { first, count } of chunksOf(0, column.count, strideBytes)) {
      const chunk = sliceColumn(column, first, count);
      const [at, length] = [chunk.offsetBytes, spanBytes(chunk)];
      const bytes = await this.transfers.read(memory, at, room.bytes.subarray(0, length));
      const otherBytes =
        other && otherRoom && (await this.transfers.read(other, at, otherRoom.bytes.subarray(0, length)));
      for (const piece of chunksOf(0, count, 1, blockLength)) {
        const part = sliceColumn({ ...chunk, offsetBytes: 0 }, piece.first, piece.count);
        visit(
          part,
          loadBlock(bytes, part, this.scratch[0]),
          otherBytes && loadBlock(otherBytes, part, this.scratch[1]),
        );
      }
    }
  }
}

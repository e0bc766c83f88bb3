import { cellCounts, type Grid, numbersPerCell } from '../../../core/data/analysis/cells';
import { type Errors, mergeErrors } from '../../../core/data/analysis/compare';
import { binScale, type Tally } from '../../../core/data/analysis/summary';
import { isWideInteger } from '../../../core/data/analysis/block';
import { sliceColumn } from '../../../core/data/columns';
import type { Histogram, Tolerance } from '../../../core/data/results';
import { codecs, viewOf } from '../../../core/data/scalar';
import { scalars } from '../../../core/types/cl-type';
import type { DeviceBuffer } from '../../opencl/buffer';
import type { KernelArgValue } from '../../opencl/kernel';
import { dispose } from '../../opencl/owned';
import type { Range } from '../../opencl/queue';
import type { DeviceSession } from '../../opencl/session';
import type { Analysis } from './analysis';
import { double, type Helpers, ulong } from './helpers';
import type { DeviceColumn } from './typed-buffer';

// Each work-item leaves a record for the host to merge. This many still keep a large GPU's memory busy.
const maxRecords = 32_768;
const eightsPerItem = 64;
// Allocating on a GPU takes longer than summarising a million values.
const keptRecordsBytes = 2 ** 19;

/** At most this many loop turns: a row of a cell goes by eights, and then one value at a time. */
export const turnsPerCell = ({ cellWidth, cellHeight }: Grid) => 1 + cellHeight * (Math.floor(cellWidth / 8) + 10);

async function inTurn<T>(columns: DeviceColumn[], work: (column: DeviceColumn) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (const column of columns) results.push(await work(column));
  return results;
}

/** Runs assets/kernels/analyse.cl, which needs doubles. */
export class DeviceAnalysis implements Analysis, Disposable {
  private records: DeviceBuffer | undefined;

  constructor(
    private readonly session: DeviceSession,
    private readonly helpers: Helpers,
    private readonly host: Analysis,
  ) {}

  async tally(columns: DeviceColumn[]): Promise<Tally[]> {
    return (await inTurn(columns, (column) => this.tallyColumn(column))).flat();
  }

  async count(columns: DeviceColumn[], histogram: Histogram): Promise<void> {
    await inTurn(columns, (column) => this.countColumn(column, histogram));
  }

  async compare(columns: DeviceColumn[], tolerance: Tolerance): Promise<Errors> {
    return (await inTurn(columns, (column) => this.compareColumn(column, tolerance))).reduce(mergeErrors);
  }

  cells(columns: DeviceColumn[], grid: Grid): Promise<Float64Array[]> {
    return inTurn(columns, (column) => this.columnCells(column, grid));
  }

  [Symbol.dispose](): void {
    dispose(this.records);
  }

  private async tallyColumn(column: DeviceColumn): Promise<Tally[]> {
    const { eights, rest, range } = this.split(column);
    const view = viewOf(await this.run('tally', column, eights, range, range.items * 48));
    const scalar = column.other ? 'double' : column.scalar;
    const { read } = codecs[isWideInteger(scalar) ? scalar : 'double'];
    const total = {
      scalar,
      least: read(view, 0),
      most: read(view, 8),
      sum: 0,
      count: eights * 8,
      nans: 0,
      infinities: 0,
      firstNan: Infinity,
    };
    for (let at = 0; at < view.byteLength; at += 48) {
      const [least, most, nans] = [read(view, at), read(view, at + 8), view.getFloat64(at + 24, true)];
      if (least < total.least) total.least = least;
      if (most > total.most) total.most = most;
      total.sum += view.getFloat64(at + 16, true);
      total.nans += nans;
      total.infinities += view.getFloat64(at + 32, true);
      if (nans > 0)
        total.firstNan = Math.min(total.firstNan, column.firstLane + view.getFloat64(at + 40, true) * column.laneStep);
    }
    return [total, ...(await this.host.tally([rest]))];
  }

  private async countColumn(column: DeviceColumn, histogram: Histogram): Promise<void> {
    const { eights, rest, range } = this.split(column);
    const { low, high, counts } = histogram;
    const args = [...[low, high, binScale(histogram)].map(double), Uint32Array.of(counts.length)];
    const { buffer } = await this.run('histogram', column, eights, range, range.groups * counts.length * 4, args);
    new Uint32Array(buffer).forEach((count, index) => (counts[index % counts.length]! += count));
    await this.host.count([rest], histogram);
  }

  private async compareColumn(column: DeviceColumn, tolerance: Tolerance): Promise<Errors> {
    const { eights, rest, range } = this.split(column);
    const args = [tolerance.rtol, tolerance.atol, tolerance.ulp].map(double);
    const records = new Float64Array((await this.run('compare', column, eights, range, range.items * 40, args)).buffer);
    let errors = await this.host.compare([rest], tolerance);
    for (let at = 0; at < records.length; at += 5) {
      const mismatches = records[at]!;
      errors = mergeErrors(errors, {
        mismatches,
        absolute: records[at + 1]!,
        relative: records[at + 2]!,
        ulp: records[at + 3]!,
        firstMismatch: mismatches > 0 ? column.firstLane + records[at + 4]! * column.laneStep : Infinity,
      });
    }
    return errors;
  }

  private async columnCells(column: DeviceColumn, grid: Grid): Promise<Float64Array> {
    const { across, down } = cellCounts(grid);
    const count = across * down;
    const args = [across, grid.pitch, grid.width, grid.height, grid.cellWidth, grid.cellHeight].map(ulong);
    const fromStart = sliceColumn(column, grid.start, column.count - grid.start);
    const range = this.helpers.range(count, Infinity, turnsPerCell(grid));
    return new Float64Array(
      (await this.run('cells', fromStart, count, range, count * numbersPerCell * 8, args)).buffer,
    );
  }

  /** The kernels take whole groups of eight values, and the host takes the rest. */
  private split(column: DeviceColumn) {
    const eights = Math.floor(column.count / 8);
    const rest = sliceColumn(column, eights * 8, column.count % 8);
    return { eights, rest, range: this.helpers.range(Math.ceil(eights / eightsPerItem), maxRecords, eightsPerItem) };
  }

  private async run(
    name: string,
    column: DeviceColumn,
    units: number,
    range: Range,
    resultBytes: number,
    args: KernelArgValue[] = [],
  ) {
    const { memory, other = memory, offsetBytes, scalar } = column;
    using large = resultBytes > keptRecordsBytes ? this.session.createBuffer(resultBytes) : undefined;
    const records = large ?? (this.records ??= this.session.createBuffer(keptRecordsBytes));
    const common = [memory, other, ulong(offsetBytes / scalars[scalar].bytes), ulong(units), records];
    dispose(await this.helpers.launch('analyse', column, name, [...common, ...args], range));
    return await this.session.queue.readBytes(records, 0, resultBytes);
  }
}

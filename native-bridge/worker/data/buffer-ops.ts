import type { Grid } from '../../../core/data/analysis/cells';
import { mergeErrors, noErrors } from '../../../core/data/analysis/compare';
import { summaryOf } from '../../../core/data/analysis/summary';
import { columnsOf, sliceColumn } from '../../../core/data/columns';
import { located } from '../../../core/data/context';
import { decodeLanes } from '../../../core/data/encode';
import { convertItems, itemOf, sameLayout, shapeText } from '../../../core/data/formats/stored';
import { generator } from '../../../core/data/generate';
import type { Comparison, FieldTolerance, Histogram, Summary, Tolerance } from '../../../core/data/results';
import { laneValue } from '../../../core/data/scalar';
import { dataFormatOf, type DataSource } from '../../../core/data/source';
import { Refusal } from '../../../core/outcome';
import { elementCount, lanesOf, type ScalarName } from '../../../core/types/cl-type';
import { dispose } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';
import type { Analysis } from './analysis';
import { withDataFile } from './data-file';
import { DeviceAnalysis, turnsPerCell } from './device-analysis';
import { DeviceFill } from './device-fill';
import { type DeviceThresholds, Helpers } from './helpers';
import { HostAnalysis } from './host-analysis';
import { fileFiller } from './import';
import { Transfers } from './transfers';
import type { DeviceColumn, FillEvent, TypedBuffer } from './typed-buffer';

export type { DeviceThresholds, FillEvent, TypedBuffer };

/** Which numbers of a buffer to look at: every lane unless one or a type is named, less another buffer's if one is given. */
export interface Selection {
  lane?: number;
  scalar?: ScalarName;
  minus?: TypedBuffer;
}

const describe = ({ name, type, shape }: TypedBuffer) => `${name} (${shapeText(shape)} of ${type.name})`;

const incomparable = (a: TypedBuffer, b: TypedBuffer) =>
  new Refusal(`${describe(a)} cannot be compared with ${describe(b)}. Give them the same type and size.`);

function columns(target: TypedBuffer, { lane, scalar, minus }: Selection = {}): DeviceColumn[] {
  if (minus && JSON.stringify(columnsOf(minus)) !== JSON.stringify(columnsOf(target)))
    throw incomparable(target, minus);
  return columnsOf(target, lane)
    .filter((column) => !scalar || column.scalar === scalar)
    .map((column) => ({ ...column, memory: target.memory, other: minus?.memory }));
}

/** Fills and examines one device's buffers: on the device when they are large, otherwise on the host. */
export class BufferOps implements Disposable {
  readonly transfers: Transfers;
  private readonly helpers: Helpers;
  private readonly deviceFill: DeviceFill;
  private readonly host: Analysis;
  private readonly device: DeviceAnalysis;

  constructor(
    private readonly session: DeviceSession,
    thresholds?: DeviceThresholds,
  ) {
    this.transfers = new Transfers(session.queue);
    this.helpers = new Helpers(session, thresholds);
    this.deviceFill = new DeviceFill(session, this.helpers);
    this.host = new HostAnalysis(this.transfers);
    this.device = new DeviceAnalysis(session, this.helpers, this.host);
  }

  /** The caller owns the events. Large data takes several. */
  async fill(target: TypedBuffer, source: DataSource): Promise<FillEvent[]> {
    const events: FillEvent[] = [];
    const record = (event: FillEvent) => void events.push(event);
    try {
      if (source.kind === 'file') {
        const format = dataFormatOf(source.path);
        await withDataFile(source, async (file) =>
          this.transfers.upload(target, await fileFiller(file, format, target), record),
        );
      } else if (!(await this.deviceFill.enqueue(target, source, record))) {
        await this.transfers.upload(target, generator(source, target), record);
      }
      if (events.at(-1)?.kind === 'fill') await this.session.queue.finish();
      return events;
    } catch (error) {
      dispose(...events.map(({ event }) => event));
      throw error;
    }
  }

  /** Copies a buffer into one of another type, with as many elements and lanes. Every value must fit. */
  async convert(from: TypedBuffer, to: TypedBuffer): Promise<void> {
    const [had, wanted] = [itemOf(from.type), itemOf(to.type)];
    if (had.lanes.length !== wanted.lanes.length || elementCount(from.shape) !== elementCount(to.shape)) {
      throw incomparable(to, from);
    }
    await this.transfers.download(from, async (chunk, first) => {
      const converted = new Uint8Array((chunk.length / had.sizeBytes) * wanted.sizeBytes);
      try {
        if (sameLayout(had, wanted)) converted.set(chunk);
        else convertItems(chunk, had, converted, wanted, first);
      } catch (error) {
        throw located(from.name, error);
      }
      dispose(await this.session.queue.write(to.memory, first * wanted.sizeBytes, converted));
    });
  }

  /** Elements as the device holds them, cut short at the buffer's end. */
  page({ memory, type, shape }: TypedBuffer, start: number, count: number): Promise<Uint8Array> {
    const length = Math.max(0, Math.min(count, elementCount(shape) - start));
    return this.session.queue.readBytes(memory, start * type.sizeBytes, length * type.sizeBytes);
  }

  async summarize(target: TypedBuffer, selection?: Selection): Promise<Summary> {
    const all = columns(target, selection);
    return summaryOf(await (await this.analysis('tally', all)).tally(all), lanesOf(target.type).length);
  }

  async histogram(
    target: TypedBuffer,
    low: number,
    high: number,
    bins: number,
    selection?: Selection,
  ): Promise<Histogram> {
    const histogram = { low, high, counts: Array.from({ length: bins }, () => 0) };
    const all = columns(target, selection);
    await (await this.analysis('histogram', all)).count(all, histogram);
    return histogram;
  }

  /** One plane of cells for each lane. */
  async cells(target: TypedBuffer, grid: Grid, lanes: number[], minus?: TypedBuffer): Promise<Float64Array[]> {
    const all = lanes.flatMap((lane) => columns(target, { lane, minus }));
    const end = grid.start + (grid.height - 1) * grid.pitch + grid.width;
    if (all.length < lanes.length || end > elementCount(target.shape)) {
      throw new Refusal(`That part lies outside ${describe(target)}. Ask for one inside it.`);
    }
    if (turnsPerCell(grid) > this.helpers.maxTurns) return this.host.cells(all, grid);
    return (await this.analysis('cells', all, grid.width * grid.height)).cells(all, grid);
  }

  async compare(got: TypedBuffer, wanted: TypedBuffer, tolerance: FieldTolerance): Promise<Comparison> {
    const [laneCount, count] = [lanesOf(got.type).length, elementCount(got.shape)];
    const errors = await this.errors(got, wanted, tolerance, 0, count);
    const comparison: Comparison = {
      passed: errors.mismatches === 0,
      tolerance,
      compared: count * laneCount,
      mismatches: errors.mismatches,
      maxAbsoluteError: laneValue(errors.absolute, 'double'),
      maxRelativeError: laneValue(errors.relative, 'double'),
      maxUlpError: laneValue(errors.ulp, 'double'),
    };
    if (comparison.passed) return comparison;
    const [index, lane] = [Math.floor(errors.firstMismatch / laneCount), errors.firstMismatch % laneCount];
    const valueIn = async ({ memory }: TypedBuffer) =>
      decodeLanes(await this.page({ ...got, memory }, index, 1), got.type, 1)[lane] ?? 'nan';
    return { ...comparison, firstMismatch: { index, lane, got: await valueIn(got), wanted: await valueIn(wanted) } };
  }

  /** The first element from `start` on that does not match. */
  async findMismatch(
    got: TypedBuffer,
    wanted: TypedBuffer,
    tolerance: Tolerance,
    start: number,
  ): Promise<number | undefined> {
    const end = elementCount(got.shape);
    for (let count = 4096; start < end; start += count, count *= 8) {
      const { firstMismatch } = await this.errors(got, wanted, tolerance, start, Math.min(count, end - start));
      if (firstMismatch < Infinity) return Math.floor(firstMismatch / lanesOf(got.type).length);
    }
    return undefined;
  }

  [Symbol.dispose](): void {
    dispose(this.device, this.helpers);
  }

  private async errors(got: TypedBuffer, wanted: TypedBuffer, tolerance: FieldTolerance, start: number, count: number) {
    const all = columns(got, { minus: wanted }).map((whole) => {
      const perElement = whole.count / elementCount(got.shape);
      return sliceColumn(whole, start * perElement, count * perElement);
    });
    if (!tolerance.byType) return (await this.analysis('compare', all)).compare(all, tolerance);
    let errors = noErrors;
    for (const [scalar, own] of Object.entries(tolerance.byType)) {
      const alike = all.filter((column) => column.scalar === scalar);
      errors = mergeErrors(errors, await (await this.analysis('compare', alike)).compare(alike, own));
    }
    return errors;
  }

  private async analysis(kernel: string, all: DeviceColumn[], count?: number): Promise<Analysis> {
    return this.helpers.hasDoubles && (await this.helpers.suit('analyse', kernel, all, count))
      ? this.device
      : this.host;
  }
}

import type { Grid } from '../../core/data/analysis/cells';
import { type Errors, mergeErrors, noErrors } from '../../core/data/analysis/compare';
import { summaryOf, type Tally } from '../../core/data/analysis/summary';
import { chunksOf } from '../../core/data/chunks';
import { columnsOf, isUniform, sliceColumn } from '../../core/data/columns';
import { located } from '../../core/data/context';
import { decodeLanes } from '../../core/data/encode';
import { convertItems, itemOf, sameLayout, shapeText } from '../../core/data/formats/stored';
import { generator } from '../../core/data/generate';
import type { Comparison, Histogram, Summary, Tolerance } from '../../core/data/results';
import { laneValue } from '../../core/data/scalar';
import { dataFormatOf, type DataSource } from '../../core/data/source';
import { Refusal } from '../../core/outcome';
import { elementCount, lanesOf } from '../../core/types/cl-type';
import { dispose } from '../opencl/owned';
import type { DeviceSession } from '../opencl/session';
import type { Analysis } from './analysis';
import { withDataFile } from './data-file';
import { DeviceAnalysis } from './device-analysis';
import { fillColumn, fillsExactly, type Formula } from './device-fill';
import { type Helper, Helpers } from './helpers';
import { HostAnalysis } from './host-analysis';
import { fileFiller } from './import';
import { Transfers } from './transfers';
import type { DeviceColumn, FillEvent, TypedBuffer } from './typed-buffer';

export type { FillEvent, TypedBuffer };

/** Which numbers of a buffer to look at: every lane unless one is named, less another buffer's if one is given. */
export interface Selection {
  lane?: number;
  minus?: TypedBuffer;
}

/** How many values make the device worth it. Building a helper kernel takes 100 ms or more. */
export interface DeviceThresholds {
  toBuild: number;
  onceBuilt: number;
}

// Drivers' own fills go wrong past 32-bit sizes.
const maxFillBytes = 1 << 30;

const sizeOf = ({ type, shape }: TypedBuffer) => elementCount(shape) * type.sizeBytes;

const describe = ({ name, type, shape }: TypedBuffer) => `${name} (${shapeText(shape)} of ${type.name})`;

const incomparable = (a: TypedBuffer, b: TypedBuffer) =>
  new Refusal(`${describe(a)} cannot be compared with ${describe(b)}. Give them the same type and size.`);

function columns(target: TypedBuffer, { lane, minus }: Selection = {}): DeviceColumn[] {
  if (minus && JSON.stringify(columnsOf(minus)) !== JSON.stringify(columnsOf(target)))
    throw incomparable(target, minus);
  return columnsOf(target, lane).map((column) => ({ ...column, memory: target.memory, other: minus?.memory }));
}

/** Fills and examines one device's buffers: on the device when they are large, otherwise on the host. */
export class BufferOps implements Disposable {
  readonly transfers: Transfers;
  private readonly helpers: Helpers;
  private readonly host: Analysis;
  private readonly device: Analysis;

  constructor(
    private readonly session: DeviceSession,
    private readonly thresholds: DeviceThresholds = { toBuild: 1 << 24, onceBuilt: 1 << 18 },
  ) {
    this.transfers = new Transfers(session.queue);
    this.helpers = new Helpers(session);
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
        await withDataFile(source.path, async (file) =>
          this.transfers.upload(target, await fileFiller(file, format, target), record),
        );
      } else if (!(await this.fillOnDevice(target, source, record))) {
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
    const tallies: Tally[][] = [];
    for (const column of columns(target, selection)) tallies.push(await this.analysis(column).tally(column));
    return summaryOf(tallies.flat(), lanesOf(target.type).length);
  }

  async histogram(
    target: TypedBuffer,
    low: number,
    high: number,
    bins: number,
    selection?: Selection,
  ): Promise<Histogram> {
    const histogram = { low, high, counts: Array.from({ length: bins }, () => 0) };
    for (const column of columns(target, selection)) await this.analysis(column).count(column, histogram);
    return histogram;
  }

  async cells(target: TypedBuffer, grid: Grid, selection: Selection & { lane: number }): Promise<Float64Array> {
    const [column] = columns(target, selection);
    if (!column || grid.start + (grid.height - 1) * grid.pitch + grid.width > column.count) {
      throw new Refusal(`That part lies outside ${describe(target)}. Ask for one inside it.`);
    }
    return this.analysis(column, grid.width * grid.height).cells(column, grid);
  }

  async compare(got: TypedBuffer, wanted: TypedBuffer, tolerance: Tolerance): Promise<Comparison> {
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
    dispose(this.helpers);
  }

  private async errors(got: TypedBuffer, wanted: TypedBuffer, tolerance: Tolerance, start: number, count: number) {
    let errors: Errors = noErrors;
    for (const whole of columns(got, { minus: wanted })) {
      const perElement = whole.count / elementCount(got.shape);
      const column = sliceColumn(whole, start * perElement, count * perElement);
      errors = mergeErrors(errors, await this.analysis(column).compare(column, tolerance));
    }
    return errors;
  }

  private analysis(column: DeviceColumn, values = column.count): Analysis {
    return this.helpers.hasDoubles && this.suitsDevice('analyse', column, values) ? this.device : this.host;
  }

  private suitsDevice(helper: Helper, column: DeviceColumn, values: number): boolean {
    if (this.session.type === 'Emulator' || !this.helpers.canReach(column) || values < 8) return false;
    // The host reads whole elements, once for each lane.
    const work = values * column.laneStep;
    return work >= (this.helpers.isBuilt(helper, column) ? this.thresholds.onceBuilt : this.thresholds.toBuild);
  }

  private async fillOnDevice(target: TypedBuffer, source: DataSource, record: (event: FillEvent) => void) {
    if (source.kind === 'zeros') return this.repeat(target, new Uint8Array(target.type.sizeBytes), record);
    if (source.kind === 'fill') return this.repeat(target, Uint8Array.from(source.bytes), record);
    return (source.kind === 'range' || source.kind === 'random') && this.compute(target, source, record);
  }

  private async compute(target: TypedBuffer, formula: Formula, record: (event: FillEvent) => void): Promise<boolean> {
    const all = columns(target);
    const suits = (column: DeviceColumn) =>
      this.suitsDevice('fill', column, column.count) && fillsExactly(column, formula, this.helpers.hasDoubles);
    if (!all.every(suits)) return false;
    if (!isUniform(target.type)) this.repeat(target, new Uint8Array(target.type.sizeBytes), record);
    for (const column of all) {
      record({
        kind: 'fill',
        event: await fillColumn(this.helpers, column, formula),
        bytes: sizeOf(target) / all.length,
      });
    }
    return true;
  }

  /** Repeats an element with the driver's own fill, whose pattern is a power of two up to 128 bytes. */
  private repeat(target: TypedBuffer, element: Uint8Array, record: (event: FillEvent) => void): boolean {
    const sizeBytes = sizeOf(target);
    // The longest pattern is the fastest on a CPU device.
    const length = [128, 64, 32, 16, 8, 4, 2, 1].find((bytes) => sizeBytes % bytes === 0) ?? 1;
    const pattern = Uint8Array.from({ length }, (_, at) => element[at % element.length]!);
    const shift = length % element.length;
    const repeats = element.every((byte, at) => byte === element[(at + shift) % element.length]);
    if (!repeats || this.session.type === 'Emulator') return false;
    for (const { first, count } of chunksOf(0, sizeBytes, 1, maxFillBytes)) {
      record({ kind: 'fill', event: this.session.queue.fill(target.memory, pattern, first, count), bytes: count });
    }
    return true;
  }
}

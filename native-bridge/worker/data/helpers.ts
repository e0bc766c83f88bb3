import analyseSource from '../../../assets/kernels/analyse.cl';
import columnSource from '../../../assets/kernels/column.cl';
import fillSource from '../../../assets/kernels/fill.cl';
import { maxBins } from '../../../core/contract/buffers';
import { isFloat } from '../../../core/data/scalar';
import { scalars } from '../../../core/types/cl-type';
import type { Event } from '../../opencl/event';
import type { KernelArgValue } from '../../opencl/kernel';
import { dispose, Owner } from '../../opencl/owned';
import type { Program } from '../../opencl/program';
import type { Range } from '../../opencl/queue';
import type { DeviceSession } from '../../opencl/session';
import type { DeviceColumn } from './typed-buffer';

const sources = { fill: fillSource, analyse: analyseSource };

export type Helper = keyof typeof sources;

export const ulong = (value: number | bigint) => BigUint64Array.of(BigInt(value));
export const double = (value: number) => Float64Array.of(value);

const signedTypes = { 1: 'char', 2: 'short', 4: 'int', 8: 'long' };

/** How many values make the device worth it. Building a helper kernel takes 100 ms or more. */
export interface DeviceThresholds {
  toBuild: number;
  onceBuilt: number;
}

/** For where a build costs less than usual, or serves many runs. */
export const lowThresholds: DeviceThresholds = { toBuild: 2 ** 20, onceBuilt: 2 ** 18 };

/** NVIDIA's cache answers in 2 ms for a helper that it has once built. */
const usualThresholds = ({ traits }: DeviceSession): DeviceThresholds =>
  traits.nvidiaArch && !process.env.CLPAD_CACHE_STARTS_EMPTY ? lowThresholds : { ...lowThresholds, toBuild: 2 ** 24 };

/** Only a packed struct has lanes that a kernel cannot address. */
const isAligned = ({ scalar, offsetBytes, strideBytes }: DeviceColumn) =>
  [offsetBytes, strideBytes].every((bytes) => bytes % scalars[scalar].bytes === 0);

/** Our own kernels for one device, each built for a column's layout when first needed. */
export class Helpers implements Disposable {
  readonly hasDoubles: boolean;
  private readonly programs = new Map<string, Promise<Program | undefined>>();
  /** Helpers and layouts that the device has worked on. */
  private readonly inUse = new Set<string>();
  private readonly valuesOnHost = new Map<string, number>();
  private readonly owner = new Owner();

  constructor(
    private readonly session: DeviceSession,
    private readonly thresholds = usualThresholds(session),
  ) {
    this.hasDoubles = session.traits.extensions.includes('cl_khr_fp64');
  }

  /** The most loop turns to plan for one work-item. The rest is left for a kernel's other loops. */
  get maxTurns(): number {
    return Math.floor(this.session.maxLoopTurns / 2);
  }

  /** Whether the device should take `count` values of each of these columns, and has built the kernel for them. */
  async suit(
    helper: Helper,
    kernel: string,
    columns: DeviceColumn[],
    count = columns[0]?.count ?? 0,
  ): Promise<boolean> {
    if (!this.isWorthwhile(helper, columns, count)) return false;
    for (const column of columns) if (!(await this.program(helper, column, kernel))) return false;
    return true;
  }

  /** Enough work-items for `units` pieces of work of `turns` loop turns each, and on a GPU usually at most `maxItems`. */
  range(units: number, maxItems: number, turns = 1): Range & { items: number; groups: number } {
    const { type, traits } = this.session;
    const groupSize = type === 'CPU' ? 1 : Math.min(128, traits.maxGroupSize);
    const fewest = Math.ceil(units / Math.floor(this.maxTurns / turns));
    const items = Math.max(fewest, Math.min(units, type === 'CPU' ? 8 * traits.computeUnits : maxItems));
    const groups = Math.ceil(items / groupSize);
    return { global: [groups * groupSize], local: [groupSize], items: groups * groupSize, groups };
  }

  async launch(
    helper: Helper,
    column: DeviceColumn,
    name: string,
    args: KernelArgValue[],
    range: Range,
  ): Promise<Event> {
    const program = await this.program(helper, column, name);
    if (!program) throw new Error(`${name} was launched without asking whether it suits`);
    using kernel = program.createKernel(name);
    return this.session.queue.launch(kernel.setArgs(args), range);
  }

  [Symbol.dispose](): void {
    dispose(this.owner);
  }

  private isWorthwhile(helper: Helper, columns: DeviceColumn[], count: number): boolean {
    if (this.session.type === 'Emulator' || count < 8 || !columns.every(isAligned)) return false;
    const keys = [...new Set(columns.map((column) => helper + this.options(column)))];
    const values = count * columns.length;
    if (values < this.thresholds.onceBuilt) return false;
    if (keys.every((key) => this.inUse.has(key))) return true;
    // A GPU's data crosses the bus to reach the host, so the values of repeated runs count towards the threshold.
    const total = values + (this.session.type === 'GPU' ? (this.valuesOnHost.get(keys.join()) ?? 0) : 0);
    this.valuesOnHost.set(keys.join(), total);
    return total >= this.thresholds.toBuild;
  }

  private options({ scalar, strideBytes, other }: DeviceColumn): string {
    const { bytes } = scalars[scalar];
    const defines = {
      SCALAR: scalar,
      BITS: signedTypes[bytes],
      BYTES: bytes,
      STRIDE: strideBytes / bytes,
      IS_FLOAT: Number(isFloat(scalar)),
      IS_HALF: Number(scalar === 'half'),
      DIFFERENCE: Number(other !== undefined),
      ON_CPU: Number(this.session.type === 'CPU'),
      MAX_BINS: maxBins,
    };
    return Object.entries(defines).reduce((text, [name, value]) => `${text} -D${name}=${value}`, '-w');
  }

  /** Undefined where the compiler refuses it, which is remembered too. */
  private program(helper: Helper, column: DeviceColumn, name: string): Promise<Program | undefined> {
    this.inUse.add(helper + this.options(column));
    const options = `${this.options(column)} -DWITH_${name}`;
    const program =
      this.programs.get(helper + options) ??
      this.session
        .tryBuildHelper(columnSource + sources[helper], options)
        .then((built) => built.program && this.owner.own(built.program));
    this.programs.set(helper + options, program);
    return program;
  }
}

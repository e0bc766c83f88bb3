import { chunksOf } from '../../../core/data/chunks';
import { columnsOf, isUniform } from '../../../core/data/columns';
import { randomKeys } from '../../../core/data/random';
import { isFloat } from '../../../core/data/scalar';
import type { DataSource } from '../../../core/data/source';
import { emptyScope, evaluate } from '../../../core/expr/evaluate';
import { scalars, sizeOf } from '../../../core/types/cl-type';
import type { DeviceSession } from '../../opencl/session';
import { double, type Helpers, ulong } from './helpers';
import type { DeviceColumn, FillEvent, TypedBuffer } from './typed-buffer';

type Formula = Extract<DataSource, { kind: 'range' | 'random' }>;

const maxItems = 1 << 18;
// Keeps each of the driver's own fills within a 32-bit size.
const maxFillBytes = 1 << 30;

/** Whether the device's arithmetic gives exactly the host's bits. */
function fillsExactly({ scalar, firstLane }: DeviceColumn, formula: Formula, hasDoubles: boolean): boolean {
  if (!isFloat(scalar)) return true;
  // Some drivers round a double to a half in two steps.
  if (formula.kind === 'range') return hasDoubles && scalar !== 'half';
  if (scalar === 'double') return hasDoubles;
  // A device may flush subnormal floats to zero, which matters only when nothing larger is added to them.
  const { first, last } = formula.lanes[firstLane]!;
  return Math.max(Math.abs(Number(first)), Math.abs(Number(last))) > 2 ** -60;
}

function termsOf({ scalar, firstLane }: DeviceColumn, formula: Formula): ArrayBufferView[] {
  const term = (text: string) => {
    const value = evaluate(text, emptyScope);
    if (!isFloat(scalar)) return ulong(value);
    return formula.kind === 'range' || scalar === 'double' ? double(Number(value)) : Float32Array.of(Number(value));
  };
  if (formula.kind === 'range') return [term(formula.start), term(formula.step)];
  const { first, last } = formula.lanes[firstLane]!;
  return [randomKeys(formula.seed), term(first), term(last)];
}

type Recorder = (event: FillEvent) => void;

/** Data that the device makes itself: with the driver's fill, or with assets/kernels/fill.cl. */
export class DeviceFill {
  constructor(
    private readonly session: DeviceSession,
    private readonly helpers: Helpers,
  ) {}

  /** Enqueues the commands, or gives false when the host should make the data. */
  async enqueue(target: TypedBuffer, source: DataSource, record: Recorder): Promise<boolean> {
    if (source.kind === 'zeros') return this.repeat(target, [0], record);
    if (source.kind === 'fill') return this.repeat(target, source.bytes, record);
    return (source.kind === 'range' || source.kind === 'random') && this.compute(target, source, record);
  }

  private async compute(target: TypedBuffer, formula: Formula, record: Recorder): Promise<boolean> {
    const { helpers } = this;
    const columns = columnsOf(target).map((column) => ({ ...column, memory: target.memory }));
    const isExact = columns.every((column) => fillsExactly(column, formula, helpers.hasDoubles));
    if (!isExact || !(await helpers.suit('fill', `fill_${formula.kind}`, columns))) return false;
    if (!isUniform(target.type)) this.repeat(target, [0], record);
    for (const column of columns) {
      const { memory, scalar, offsetBytes, count, firstLane, laneStep } = column;
      const place = [offsetBytes / scalars[scalar].bytes, count, firstLane, laneStep].map(ulong);
      const args = [memory, ...place, ...termsOf(column, formula)];
      const event = await helpers.launch('fill', column, `fill_${formula.kind}`, args, helpers.range(count, maxItems));
      record({ kind: 'fill', event, bytes: count * scalars[scalar].bytes });
    }
    return true;
  }

  /** The driver's pattern is a power of two up to 128 bytes, and the longest is the fastest on a CPU device. */
  private repeat(target: TypedBuffer, element: number[], record: Recorder): boolean {
    const sizeBytes = sizeOf(target);
    const length = [128, 64, 32, 16, 8, 4, 2].find((bytes) => sizeBytes % bytes === 0) ?? 1;
    const byteAt = (at: number) => element[at % element.length]!;
    if (this.session.type === 'Emulator' || element.some((byte, at) => byte !== byteAt(at + length))) return false;
    const pattern = Uint8Array.from({ length }, (_, at) => byteAt(at));
    for (const { first, count } of chunksOf(0, sizeBytes, 1, maxFillBytes)) {
      record({ kind: 'fill', event: this.session.queue.fill(target.memory, pattern, first, count), bytes: count });
    }
    return true;
  }
}

import type { Summary } from '../../../core/data/results';
import type { DataSource } from '../../../core/data/source';
import type { PlannedBuffer } from '../../../core/plan/plan';
import { reading } from '../../../core/plan/refuse';
import type { BufferOps, TypedBuffer } from '../data/buffer-ops';
import type { DeviceBuffer } from '../../opencl/buffer';
import type { Event } from '../../opencl/event';
import { dispose } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';
import type { Storage } from './storage';

/** A move of a buffer's data, perhaps in pieces. The receiver owns the events. */
export interface Transfer {
  kind: 'write' | 'fill' | 'copy' | 'read';
  events: Event[];
}

/** Beyond this, data that the device makes itself is made again rather than kept twice. */
const largestSpareCopyBytes = 2 ** 28;

/** Buffers with equal keys can share memory across runs. */
export const layoutKey = ({ type, shape, access, image }: PlannedBuffer) =>
  JSON.stringify([type, shape, access, image]);

const dataKey = (source: DataSource) => JSON.stringify(source);

let lastVersion = 0;

/** A buffer that stays on the device between runs, so that only what changed is made or uploaded again. */
export class HeldBuffer implements Disposable {
  /** Of the present contents, once worked out. */
  summary: Summary | undefined;
  /** The data in `storage`, until a kernel may have changed it. */
  private contentsKey: string | undefined;
  /** The data that the last run started from. */
  private startKey = '';
  private version = 0;
  private readonly copies: Partial<Record<'start' | 'expected', { key: string; memory: DeviceBuffer }>> = {};

  constructor(
    public planned: PlannedBuffer,
    public storage: Storage,
    private readonly session: DeviceSession,
    private readonly ops: BufferOps,
  ) {}

  get current(): TypedBuffer {
    return this.typed(this.storage.memory);
  }

  markChanged(): void {
    this.contentsKey = this.summary = undefined;
    this.version = ++lastVersion;
  }

  /** Puts the initial data in place. `willRestore` says that this will be asked again after kernels have written. */
  async reset(willRestore: boolean): Promise<Transfer[]> {
    const { init, sizeBytes } = this.planned;
    const key = (this.startKey = dataKey(init));
    if (this.contentsKey === key) return [];
    this.markChanged();
    const { queue } = this.session;
    const transfers: Transfer[] = [];
    if (this.copies.start?.key === key) {
      transfers.push({ kind: 'copy', events: [queue.copy(this.copies.start.memory, this.storage.memory)] });
    } else {
      this.dropCopy('start');
      transfers.push(await this.fill(this.current, init));
      const isCheap = init.kind === 'zeros' || init.kind === 'fill';
      const isMadeOnDevice = init.kind === 'range' || init.kind === 'random';
      if (willRestore && !isCheap && !(isMadeOnDevice && sizeBytes > largestSpareCopyBytes)) this.keepStart(key);
    }
    const { image, memory } = this.storage;
    if (image) transfers.push({ kind: 'copy', events: [queue.copy(memory, image)] });
    this.contentsKey = key;
    return transfers;
  }

  /** Starts the next run from the present contents. */
  carryOn(): void {
    if (this.contentsKey === undefined) this.keepStart((this.startKey = 'the last result'));
  }

  /** The contents before the last run. */
  async before(): Promise<TypedBuffer> {
    return this.contentsKey === this.startKey
      ? this.current
      : this.copyOf('start', this.startKey, this.filler(this.planned.init));
  }

  expected(source: DataSource): Promise<TypedBuffer> {
    return this.copyOf('expected', dataKey(source), this.filler(source));
  }

  /** Another buffer's present contents, in this one's type. */
  async expectedFrom(other: HeldBuffer): Promise<TypedBuffer> {
    if (other.planned.type.name === this.planned.type.name) return this.typed(other.storage.memory);
    return this.copyOf('expected', String(other.version), (copy) => this.ops.convert(other.current, copy));
  }

  [Symbol.dispose](): void {
    dispose(this.storage);
    this.dropCopy('start');
    this.dropCopy('expected');
  }

  private typed(memory: DeviceBuffer): TypedBuffer {
    const { name, type, shape, image } = this.planned;
    return { name, type, shape, image, memory };
  }

  private async fill(target: TypedBuffer, source: DataSource): Promise<Transfer> {
    const pieces = await this.ops.fill(target, source).catch((error: unknown) =>
      reading(this.planned.path, () => {
        throw error;
      }),
    );
    return { kind: pieces[0]?.kind ?? 'write', events: pieces.map(({ event }) => event) };
  }

  private filler(source: DataSource) {
    return async (copy: TypedBuffer) => (await this.fill(copy, source)).events.forEach((event) => dispose(event));
  }

  private keepStart(key: string): void {
    const memory = this.copies.start?.memory ?? this.session.createBuffer(this.planned.sizeBytes);
    this.copies.start = { key, memory };
    dispose(this.session.queue.copy(this.storage.memory, memory));
  }

  private dropCopy(which: 'start' | 'expected'): void {
    dispose(this.copies[which]?.memory);
    this.copies[which] = undefined;
  }

  private async copyOf(
    which: 'start' | 'expected',
    key: string,
    make: (copy: TypedBuffer) => Promise<void>,
  ): Promise<TypedBuffer> {
    const copy = (this.copies[which] ??= { key: '', memory: this.session.createBuffer(this.planned.sizeBytes) });
    if (copy.key !== key) {
      copy.key = '';
      await make(this.typed(copy.memory));
      copy.key = key;
    }
    return this.typed(copy.memory);
  }
}

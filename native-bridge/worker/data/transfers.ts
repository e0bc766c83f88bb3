import { chunkBytes, type ChunkFiller, chunksOf } from '../../../core/data/chunks';
import { isUniform } from '../../../core/data/columns';
import { elementCount } from '../../../core/types/cl-type';
import { dispose } from '../../opencl/owned';
import type { Queue } from '../../opencl/queue';
import type { DeviceBuffer } from '../../opencl/buffer';
import type { FillEvent, TypedBuffer } from './typed-buffer';

const maxSpareChunks = 4;

/** Moves data between the host and a device in chunks, through memory that is used again. */
export class Transfers {
  private readonly spare: Uint8Array[] = [];

  constructor(private readonly queue: Queue) {}

  /** Fresh memory costs a page fault for each 4 KiB, which is more than the copy into it. */
  borrow(minBytes = 0): Disposable & { bytes: Uint8Array } {
    const bytes = minBytes > chunkBytes ? new Uint8Array(minBytes) : (this.spare.pop() ?? new Uint8Array(chunkBytes));
    const giveBack = () => bytes.length === chunkBytes && this.spare.length < maxSpareChunks && this.spare.push(bytes);
    return { bytes, [Symbol.dispose]: giveBack };
  }

  async read(memory: DeviceBuffer, offsetBytes: number, into: Uint8Array): Promise<Uint8Array> {
    dispose(await this.queue.read(memory, offsetBytes, into));
    return into;
  }

  /** Makes each chunk while the one before it travels. */
  async upload({ memory, type, shape }: TypedBuffer, fill: ChunkFiller, record: (event: FillEvent) => void) {
    using even = this.borrow(2 * type.sizeBytes);
    using odd = this.borrow(2 * type.sizeBytes);
    let [current, next] = [even.bytes, odd.bytes];
    let writing = Promise.resolve();
    try {
      for (const { first, count } of chunksOf(0, elementCount(shape), type.sizeBytes)) {
        const chunk = current.subarray(0, count * type.sizeBytes);
        if (!isUniform(type)) chunk.fill(0);
        fill(chunk, first);
        await writing;
        writing = this.queue
          .write(memory, first * type.sizeBytes, chunk)
          .then((event) => record({ kind: 'write', event, bytes: chunk.length }));
        [current, next] = [next, current];
      }
    } finally {
      await writing;
    }
  }

  /** Hands over each chunk while the one after it travels. A chunk is valid only during the call. */
  async download(
    { memory, type, shape }: TypedBuffer,
    take: (chunk: Uint8Array, firstElement: number) => void | Promise<void>,
  ) {
    using even = this.borrow(2 * type.sizeBytes);
    using odd = this.borrow(2 * type.sizeBytes);
    let [current, next] = [even.bytes, odd.bytes];
    let takeLast = (): void | Promise<void> => {};
    for (const { first, count } of chunksOf(0, elementCount(shape), type.sizeBytes)) {
      const chunk = current.subarray(0, count * type.sizeBytes);
      const reading = this.read(memory, first * type.sizeBytes, chunk);
      try {
        await takeLast();
      } finally {
        await reading;
      }
      takeLast = () => take(chunk, first);
      [current, next] = [next, current];
    }
    await takeLast();
  }
}

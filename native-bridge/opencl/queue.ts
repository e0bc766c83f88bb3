import { call, type CallName, check, create, type Handle, handleArray, tryCall, tryCallAside } from './api';
import { DeviceBuffer } from './buffer';
import type { DeviceClock } from './clock';
import type { Context } from './context';
import { Event, ticksAt } from './event';
import type { Image } from './image';
import type { Kernel } from './kernel';
import { type NativeArg, sizeArray } from './native';
import { Owned } from './owned';

const CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1;
const CL_QUEUE_PROFILING_ENABLE = 2;
const mapFlags = { read: 1, overwrite: 4 };
const origin = sizeArray([0, 0, 0]);

export interface Range {
  global: readonly number[];
  local?: readonly number[];
  offset?: readonly number[];
}

/** Part of a buffer in this process's memory. Reach it with `copyMemory`, and dispose of it to unmap. */
export interface Mapping extends Disposable {
  address: bigint;
}

/** Every command gives its profiling event, which the caller owns. */
export class Queue extends Owned<'queue'> {
  constructor(
    context: Context,
    private readonly clock: () => DeviceClock,
    order: 'in-order' | 'out-of-order' = 'in-order',
  ) {
    const properties = CL_QUEUE_PROFILING_ENABLE | (order === 'in-order' ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    super(create('clCreateCommandQueue', context.handle, context.device.handle, properties), 'clReleaseCommandQueue');
  }

  /** Resolves once `bytes` may be used again. */
  write(buffer: DeviceBuffer, offsetBytes: number, bytes: ArrayBufferView): Promise<Event> {
    return this.transfer('clEnqueueWriteBuffer', buffer, offsetBytes, bytes);
  }

  read(buffer: DeviceBuffer, offsetBytes: number, into: ArrayBufferView): Promise<Event> {
    return this.transfer('clEnqueueReadBuffer', buffer, offsetBytes, into);
  }

  async readBytes(buffer: DeviceBuffer, offsetBytes: number, sizeBytes: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(sizeBytes);
    if (sizeBytes > 0) (await this.read(buffer, offsetBytes, bytes))[Symbol.dispose]();
    return bytes;
  }

  async map(
    buffer: DeviceBuffer,
    offsetBytes: number,
    sizeBytes: number,
    use: keyof typeof mapFlags,
  ): Promise<Mapping> {
    const code = new Int32Array(1);
    const args = [this.handle, buffer.handle, 1, mapFlags[use], offsetBytes, sizeBytes, 0, null, null, code];
    const address = await tryCallAside<bigint>('clEnqueueMapBuffer', ...args);
    check('clEnqueueMapBuffer', code[0] ?? 0);
    return {
      address,
      [Symbol.dispose]: () => call('clEnqueueUnmapMemObject', this.handle, buffer.handle, address, 0, null, null),
    };
  }

  /** The pattern's length is a power of two up to 128, and divides the offset and the size. */
  fill(buffer: DeviceBuffer, pattern: ArrayBufferView, offsetBytes = 0, sizeBytes = buffer.sizeBytes): Event {
    return this.enqueue('clEnqueueFillBuffer', [buffer.handle, pattern, pattern.byteLength, offsetBytes, sizeBytes]);
  }

  copyRange(
    from: DeviceBuffer,
    fromOffset: number,
    to: DeviceBuffer,
    toOffset: number,
    sizeBytes: number,
    after?: readonly Event[],
  ): Event {
    return this.enqueue('clEnqueueCopyBuffer', [from.handle, to.handle, fromOffset, toOffset, sizeBytes], after);
  }

  /** Copies the whole of `from`. */
  copy(from: DeviceBuffer | Image, to: DeviceBuffer | Image, after?: readonly Event[]): Event {
    // PoCL 3.1 crashes on a copy between an image and a sub-buffer.
    const whole = (buffer: DeviceBuffer) => buffer.within ?? { parent: buffer, offsetBytes: 0 };
    if (from instanceof DeviceBuffer) {
      if (to instanceof DeviceBuffer) return this.copyRange(from, 0, to, 0, from.sizeBytes, after);
      const { parent, offsetBytes } = whole(from);
      return this.enqueue(
        'clEnqueueCopyBufferToImage',
        [parent.handle, to.handle, offsetBytes, origin, to.region],
        after,
      );
    }
    if (to instanceof DeviceBuffer) {
      const { parent, offsetBytes } = whole(to);
      return this.enqueue(
        'clEnqueueCopyImageToBuffer',
        [from.handle, parent.handle, origin, from.region, offsetBytes],
        after,
      );
    }
    return this.enqueue('clEnqueueCopyImage', [from.handle, to.handle, origin, origin, from.region], after);
  }

  launch(kernel: Kernel, { global, local, offset }: Range, after?: readonly Event[]): Event {
    const sizes = [offset, global, local].map((list) => (list ? sizeArray(list) : null));
    return this.enqueue('clEnqueueNDRangeKernel', [kernel.handle, global.length, ...sizes], after);
  }

  async finish(): Promise<void> {
    check('clFinish', await tryCallAside('clFinish', this.handle));
  }

  /** Writes one byte, waits, and gives the device's own clock at the end of that. */
  readTicks(buffer: DeviceBuffer): bigint {
    const event = new BigUint64Array(1);
    call('clEnqueueWriteBuffer', this.handle, buffer.handle, 1, 0, 1, new Uint8Array(1), 0, null, event);
    using written = new Event(event[0] as Handle<'event'>, () => 0n);
    call('clFinish', this.handle);
    return ticksAt(written.handle, 'end');
  }

  private enqueue(name: CallName, args: NativeArg[], after: readonly Event[] = []): Event {
    const event = new BigUint64Array(1);
    const startNs = this.hostStartNs();
    call(name, this.handle, ...args, after.length, handleArray(after), event);
    // The wall clock can time only one command at once. A failure shows in the event's status.
    if (startNs !== undefined) tryCall('clFinish', this.handle);
    return this.eventOf(event[0] as Handle<'event'>, startNs);
  }

  private async transfer(name: CallName, buffer: DeviceBuffer, offsetBytes: number, host: ArrayBufferView) {
    const event = new BigUint64Array(1);
    const startNs = this.hostStartNs();
    check(
      name,
      await tryCallAside(name, this.handle, buffer.handle, 1, offsetBytes, host.byteLength, host, 0, null, event),
    );
    return this.eventOf(event[0] as Handle<'event'>, startNs);
  }

  /** Nothing where the device's clock can time commands. */
  private hostStartNs(): bigint | undefined {
    return this.clock().source.kind === 'host' ? process.hrtime.bigint() : undefined;
  }

  private eventOf(handle: Handle<'event'>, hostStartNs: bigint | undefined): Event {
    if (hostStartNs === undefined) return new Event(handle, (moment) => this.clock().toNs(ticksAt(handle, moment)));
    const endNs = process.hrtime.bigint();
    return new Event(handle, (moment) => (moment === 'end' ? endNs : hostStartNs));
  }
}

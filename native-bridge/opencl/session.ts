import type { DeviceTraits, DeviceType } from '../../core/device/device';
import { deviceTypeOf, traitsOf } from '../../core/device/traits';
import type { Access } from '../../core/types/signature';
import { DeviceBuffer } from './buffer';
import { Context } from './context';
import type { ClDevice } from './device';
import { dispose, Owner } from './owned';
import { Program } from './program';
import { Queue } from './queue';

/** One open device: its context, and the in-order queue on which data moves. */
export class DeviceSession implements Disposable {
  readonly type: DeviceType;
  readonly traits: DeviceTraits;
  readonly context: Context;
  readonly queue: Queue;
  private readonly owner = new Owner();
  private unordered: Queue | undefined;

  /** Takes over the context. */
  constructor(
    readonly device: ClDevice,
    context = new Context(device),
  ) {
    this.type = deviceTypeOf(device.info);
    this.traits = traitsOf(device.info);
    this.context = this.owner.own(context);
    this.queue = this.owner.own(new Queue(this.context));
  }

  /** The in-order queue where the device has no other: that order is one of those that the wait lists allow. */
  get outOfOrderQueue(): Queue {
    if (!this.traits.hasOutOfOrderQueues) return this.queue;
    return (this.unordered ??= this.owner.own(new Queue(this.context, 'out-of-order')));
  }

  /** The caller owns it. */
  createBuffer(sizeBytes: number, access?: Access): DeviceBuffer {
    return DeviceBuffer.create(this.context, sizeBytes, this.type === 'CPU' ? 'pages' : 'device', access);
  }

  /** Builds one of our own kernels, so a failure is a bug. The caller owns the program. */
  async buildHelper(source: string, options = ''): Promise<Program> {
    const program = Program.fromSource(this.context, source);
    const { code, log } = await program.build(options);
    if (code === 0) return program;
    dispose(program);
    throw new Error(`A helper kernel failed to build (${code}):\n${log}`);
  }

  [Symbol.dispose](): void {
    dispose(this.owner);
  }
}

import type { DeviceTraits, DeviceType } from '../../core/device/device';
import { deviceTypeOf, traitsOf } from '../../core/device/traits';
import { Refusal } from '../../core/outcome';
import type { Access } from '../../core/types/signature';
import { DeviceBuffer } from './buffer';
import { DeviceClock } from './clock';
import { Context } from './context';
import type { ClDevice } from './device';
import { dispose, Owner } from './owned';
import { Program } from './program';
import { Queue } from './queue';

/** One open device: its context, and the in-order queue on which data moves. */
export class DeviceSession implements Disposable {
  readonly type: DeviceType;
  readonly traits: DeviceTraits;
  /** llvmpipe silently ends a work-item's loops after this many turns in all. Our own kernels must stay below it. */
  readonly maxLoopTurns: number;
  readonly context: Context;
  readonly queue: Queue;
  readonly clock: DeviceClock;
  private readonly owner = new Owner();
  private unordered: Queue | undefined;

  /** Takes over the context. */
  constructor(
    readonly device: ClDevice,
    context = new Context(device),
  ) {
    this.type = deviceTypeOf(device.info);
    this.traits = traitsOf(device.info);
    this.maxLoopTurns = String(device.info.CL_DEVICE_NAME).includes('llvmpipe') ? 65_535 : Infinity;
    this.context = this.owner.own(context);
    this.queue = this.owner.own(new Queue(this.context, () => this.clock));
    const probe = this.owner.own(DeviceBuffer.create(context, 1, 'device'));
    this.clock = new DeviceClock(() => this.queue.readTicks(probe));
  }

  /** The in-order queue where the device has no other: that order is one of those that the wait lists allow. */
  get outOfOrderQueue(): Queue {
    if (!this.traits.hasOutOfOrderQueues) return this.queue;
    return (this.unordered ??= this.owner.own(new Queue(this.context, () => this.clock, 'out-of-order')));
  }

  /** The caller owns it. */
  createBuffer(sizeBytes: number, access?: Access): DeviceBuffer {
    return DeviceBuffer.create(this.context, sizeBytes, this.type === 'CPU' ? 'pages' : 'device', access);
  }

  /** Builds one of our own kernels, or gives the compiler's log. The caller owns the program. */
  async tryBuildHelper(source: string, options = ''): Promise<{ program?: Program; log: string }> {
    const program = Program.fromSource(this.context, source);
    const { code, log } = await program.build(options);
    if (code === 0) return { program, log };
    dispose(program);
    return { log };
  }

  /** For work that only the device can do. */
  async buildHelper(source: string, options = ''): Promise<Program> {
    const { program, log } = await this.tryBuildHelper(source, options);
    if (program) return program;
    throw new Refusal(
      `This needs one of CLPad's own kernels, which this device's compiler refuses: ${log.trim().slice(0, 400)}`,
      { status: 'unavailable' },
    );
  }

  [Symbol.dispose](): void {
    dispose(this.owner);
  }
}

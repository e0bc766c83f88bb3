import { imageFormat } from '../../../core/data/image';
import type { PlannedBuffer } from '../../../core/plan/plan';
import { guardTile } from '../../../core/run/guard-pattern';
import type { Overrun } from '../../../core/run/remarks';
import { lazy } from '../../../core/lazy';
import type { DeviceBuffer } from '../../opencl/buffer';
import { Image } from '../../opencl/image';
import { dispose, Owner } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';

/** A multiple of every device's alignment, so that the data is aligned as a buffer of its own would be. */
const smallestGuardBytes = 2 ** 16;
const largestGuardBytes = 2 ** 20;

interface Guard {
  side: Overrun['side'];
  offsetBytes: number;
  sizeBytes: number;
  tile: Uint8Array;
}

/** Near the device's largest buffer the guards share what room there is, the rear one first. */
function guardSizes({ traits, device }: DeviceSession, sizeBytes: number): Record<Guard['side'], number> {
  const room = Math.max(0, traits.maxAllocationBytes - sizeBytes);
  const alignment = Number(device.info.CL_DEVICE_MEM_BASE_ADDR_ALIGN ?? 0) / 8 || smallestGuardBytes;
  const before = Math.min(smallestGuardBytes, Math.floor(room / 2 / alignment) * alignment);
  return { before, after: Math.min(room - before, largestGuardBytes, Math.max(smallestGuardBytes, sizeBytes)) };
}

const scratch = lazy(() => ({ pattern: Buffer.alloc(largestGuardBytes), found: Buffer.alloc(largestGuardBytes) }));

/** Lasts until the next call. */
function patternOf({ side, sizeBytes, tile }: Guard): Buffer {
  const pattern = scratch().pattern.subarray(0, sizeBytes);
  const rest = side === 'before' ? sizeBytes % tile.length : 0;
  pattern.set(tile.subarray(tile.length - rest));
  return pattern.fill(tile, rest);
}

/** One buffer's memory on the device, between two guard regions. */
export class Storage implements Disposable {
  private constructor(
    private readonly session: DeviceSession,
    private readonly whole: DeviceBuffer,
    private readonly guards: Guard[],
    /** The contents, as linear memory that our own kernels may write. */
    readonly memory: DeviceBuffer,
    /** What kernels are given: the same memory with the pad's access flags, or an image to be kept in step with it. */
    readonly argument: DeviceBuffer | Image,
    /** The sides that had no room for a guard. */
    readonly unguarded: Guard['side'][],
    /** Differs between the buffers of one run, and so do their guards. */
    readonly variant: number,
    private readonly owner: Owner,
  ) {}

  static async create(session: DeviceSession, planned: PlannedBuffer, variant: number): Promise<Storage> {
    const { type, sizeBytes, access, image, shape } = planned;
    using owner = new Owner();
    // The emulator checks bounds itself, and only against a whole buffer.
    const wantsGuards = session.type !== 'Emulator' && !image;
    const { before, after } = wantsGuards ? guardSizes(session, sizeBytes) : { before: 0, after: 0 };
    const places = [
      { side: 'before', offsetBytes: 0, sizeBytes: before },
      { side: 'after', offsetBytes: before + sizeBytes, sizeBytes: after },
    ] as const;
    const guards = places.flatMap((place) =>
      place.sizeBytes > 0 ? { ...place, tile: guardTile(type, place.side, variant) } : [],
    );
    const isGuarded = guards.length > 0;
    const whole = owner.own(
      isGuarded
        ? session.createBuffer(before + sizeBytes + after)
        : session.createBuffer(sizeBytes, session.type === 'Emulator' ? access : undefined),
    );
    const memory = isGuarded ? owner.own(whole.slice(before, sizeBytes)) : whole;
    let argument: DeviceBuffer | Image = memory;
    if (image)
      argument = owner.own(new Image(session.context, { kind: image.kind, ...imageFormat(image), shape }, access));
    else if (isGuarded && access !== 'readWrite') argument = owner.own(whole.slice(before, sizeBytes, access));
    for (const guard of guards) dispose(await session.queue.write(whole, guard.offsetBytes, patternOf(guard)));
    const unguarded = places.flatMap((place) => (wantsGuards && place.sizeBytes === 0 ? place.side : []));
    return new Storage(session, whole, guards, memory, argument, unguarded, variant, owner.move());
  }

  get image(): Image | undefined {
    return this.argument instanceof Image ? this.argument : undefined;
  }

  /** Finds writes to the guards, and restores them for the next run. */
  async findOverruns(elementBytes: number): Promise<Overrun[]> {
    const overruns: Overrun[] = [];
    for (const guard of this.guards) {
      const { side, offsetBytes, sizeBytes } = guard;
      const found = scratch().found.subarray(0, sizeBytes);
      dispose(await this.session.queue.read(this.whole, offsetBytes, found));
      const pattern = patternOf(guard);
      if (found.equals(pattern)) continue;
      const changed = new Set<number>();
      let reach = 0;
      found.forEach((byte, index) => {
        if (byte === pattern[index]) return;
        const distance = Math.ceil((side === 'after' ? index + 1 : pattern.length - index) / elementBytes);
        changed.add(distance);
        reach = Math.max(reach, distance);
      });
      overruns.push({ side, changed: changed.size, reach, fillsGuard: reach * elementBytes >= pattern.length });
      dispose(await this.session.queue.write(this.whole, offsetBytes, pattern));
    }
    return overruns;
  }

  [Symbol.dispose](): void {
    dispose(this.owner);
  }
}

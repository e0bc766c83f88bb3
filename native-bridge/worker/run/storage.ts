import { imageFormat } from '../../../core/data/image';
import type { PlannedBuffer } from '../../../core/plan/plan';
import type { Overrun } from '../../../core/run/remarks';
import { lazy } from '../../../core/lazy';
import type { DeviceBuffer } from '../../opencl/buffer';
import { Image } from '../../opencl/image';
import { dispose, Owner } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';

/** A multiple of every device's alignment, so that the data is aligned as a buffer of its own would be. */
const frontGuardBytes = 2 ** 16;
const largestGuardBytes = 2 ** 20;
const patternCount = 1024;

/** As floats they are near 1, so that arithmetic on them changes them. */
export const guardWords = lazy(() => {
  const words = new Int32Array(largestGuardBytes / 4 + patternCount);
  for (let index = 0; index < words.length; index++)
    words[index] = 0x3f010101 | (Math.imul(index + 1, 0x9e3779b1) >>> 8);
  return words;
});

let patternsUsed = 0;

/** Guard contents differ between buffers and along each, so that copying one guard onto another shows. */
const nextPattern = (sizeBytes: number) =>
  Buffer.from(guardWords().buffer, 4 * (patternsUsed++ % patternCount), sizeBytes);

interface Guard {
  side: Overrun['side'];
  offsetBytes: number;
  pattern: Buffer;
}

const readBack = Buffer.alloc(largestGuardBytes);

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
    private readonly owner: Owner,
  ) {}

  static async create(session: DeviceSession, { sizeBytes, access, image, shape }: PlannedBuffer): Promise<Storage> {
    using owner = new Owner();
    const rearBytes = Math.min(largestGuardBytes, Math.max(frontGuardBytes, sizeBytes));
    const totalBytes = frontGuardBytes + sizeBytes + rearBytes;
    // The emulator checks bounds itself, and only against a whole buffer.
    const isGuarded = session.type !== 'Emulator' && !image && totalBytes <= session.traits.maxAllocationBytes;
    const guards: Guard[] = isGuarded
      ? [
          { side: 'before', offsetBytes: 0, pattern: nextPattern(frontGuardBytes) },
          { side: 'after', offsetBytes: frontGuardBytes + sizeBytes, pattern: nextPattern(rearBytes) },
        ]
      : [];
    const whole = owner.own(
      isGuarded
        ? session.createBuffer(totalBytes)
        : session.createBuffer(sizeBytes, session.type === 'Emulator' ? access : undefined),
    );
    const memory = isGuarded ? owner.own(whole.slice(frontGuardBytes, sizeBytes)) : whole;
    let argument: DeviceBuffer | Image = memory;
    if (image)
      argument = owner.own(new Image(session.context, { kind: image.kind, ...imageFormat(image), shape }, access));
    else if (isGuarded && access !== 'readWrite') argument = owner.own(whole.slice(frontGuardBytes, sizeBytes, access));
    for (const { offsetBytes, pattern } of guards) dispose(await session.queue.write(whole, offsetBytes, pattern));
    return new Storage(session, whole, guards, memory, argument, owner.move());
  }

  get image(): Image | undefined {
    return this.argument instanceof Image ? this.argument : undefined;
  }

  /** Finds writes to the guards, and mends them for the next run. */
  async findOverruns(elementBytes: number): Promise<Overrun[]> {
    const overruns: Overrun[] = [];
    for (const { side, offsetBytes, pattern } of this.guards) {
      const found = readBack.subarray(0, pattern.length);
      dispose(await this.session.queue.read(this.whole, offsetBytes, found));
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

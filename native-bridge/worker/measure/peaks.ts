import peaksSource from '../../../assets/kernels/peaks.cl';
import type { Peaks } from '../../../core/measure/roofline';
import { median } from '../../../core/measure/statistics';
import { Refusal } from '../../../core/outcome';
import type { Kernel } from '../../opencl/kernel';
import { dispose, Owner } from '../../opencl/owned';
import type { Range } from '../../opencl/queue';
import type { DeviceSession } from '../../opencl/session';

const readsPerItem = 16;
const measuringMs = 250;
/** Long enough to dwarf the launch, and too short for a GPU to lower its clock. */
const multiplyingNs = 4e6;
const mebibyte = 2 ** 20;

async function buildKernel(session: DeviceSession, name: string, scalar: string, width: number, owner: Owner) {
  const options = `-w -cl-mad-enable -DSCALAR=${scalar} -DTYPE=${scalar}${width} -DREADS=${readsPerItem}`;
  return owner.own(owner.own(await session.buildHelper(peaksSource, options)).createKernel(name));
}

async function timeNs({ queue }: DeviceSession, kernel: Kernel, range: Range): Promise<number> {
  using event = queue.launch(kernel, range);
  await queue.finish();
  return Math.max(1, event.durationNs);
}

/** The time that a device can keep up. On a CPU that is the shortest, since other programs disturb most runs. */
async function sustainedNs({ type }: DeviceSession, run: () => Promise<number>): Promise<number> {
  // A driver may compile at the first launch.
  await run();
  const timesNs: number[] = [];
  const endMs = performance.now() + measuringMs;
  while (timesNs.length < 60 && (timesNs.length < 6 || performance.now() < endMs)) timesNs.push(await run());
  return type === 'CPU' ? Math.min(...timesNs) : median(timesNs);
}

/** Reads a buffer that is larger than the device's caches, which also drives everything else out of them. */
export class MemoryReader implements Disposable {
  private constructor(
    readonly sizeBytes: number,
    /** Gives the time taken. */
    readonly read: () => Promise<number>,
    private readonly owner: Owner,
  ) {}

  static async create(session: DeviceSession, wantedBytes: number): Promise<MemoryReader> {
    using owner = new Owner();
    const { traits, type, queue } = session;
    if (type === 'Emulator') throw new Refusal('The emulator has no caches or peaks to measure. Choose a real device.');
    const [width, groupSize] = type === 'CPU' ? [16, 1] : [4, Math.min(256, traits.maxGroupSize)];
    const mostBytes = Math.min(wantedBytes, traits.maxAllocationBytes, traits.globalBytes / 4);
    const groupBytes = groupSize * readsPerItem * width * 4;
    const sizeBytes = Math.floor(mostBytes / groupBytes) * groupBytes;
    const [data, sink] = [owner.own(session.createBuffer(sizeBytes)), owner.own(session.createBuffer(256))];
    // Untouched pages would all be one page of zeros.
    dispose(
      queue.fill(
        data,
        new Float32Array(32).map((_, index) => Math.SQRT2 * (index + 1)),
      ),
    );
    const kernel = (await buildKernel(session, 'read_all', 'float', width, owner)).setArgs([data, sink]);
    await queue.finish();
    const range = { global: [(sizeBytes / groupBytes) * groupSize], local: [groupSize] };
    return new MemoryReader(sizeBytes, () => timeNs(session, kernel, range), owner.move());
  }

  /** NVIDIA's driver reports its first-level caches only, and the second level is ten times that. */
  static forEviction(session: DeviceSession): Promise<MemoryReader> {
    const cacheBytes = Number(session.device.info.CL_DEVICE_GLOBAL_MEM_CACHE_SIZE ?? 0);
    return MemoryReader.create(session, Math.min(1024 * mebibyte, Math.max(256 * mebibyte, 2 * cacheBytes)));
  }

  [Symbol.dispose](): void {
    dispose(this.owner);
  }
}

async function flopsPerSecond(session: DeviceSession, scalar: 'float' | 'double'): Promise<number> {
  const { type, traits, device, queue } = session;
  const nativeWidth = Number(device.info[`CL_DEVICE_NATIVE_VECTOR_WIDTH_${scalar.toUpperCase()}`]);
  const width = type === 'CPU' && [4, 8, 16].includes(nativeWidth) ? nativeWidth : 2;
  const [groupSize, groupsPerUnit] = type === 'CPU' ? [1, 64] : [Math.min(256, traits.maxGroupSize), 96];
  const items = traits.computeUnits * groupsPerUnit * groupSize;
  using owner = new Owner();
  const sink = owner.own(session.createBuffer(1024));
  dispose(queue.fill(sink, scalar === 'float' ? Float32Array.of(0.75) : Float64Array.of(0.75)));
  const kernel = await buildKernel(session, 'multiply_add', scalar, width, owner);
  const range = { global: [items], local: [groupSize] };
  // Four rounds take up to five loop turns.
  const mostRounds = 4 * Math.floor(Math.min(session.maxLoopTurns, 2 ** 30) / 8);
  let rounds = 4;
  const roundNs = await sustainedNs(session, async () => {
    const eachNs = (await timeNs(session, kernel.setArgs([sink, Int32Array.of(rounds)]), range)) / rounds;
    rounds = Math.min(mostRounds, Math.max(rounds, 4 * Math.ceil(multiplyingNs / eachNs / 4)));
    return eachNs;
  });
  return ((items * 64 * width * 2) / roundNs) * 1e9;
}

export async function measurePeaks(session: DeviceSession): Promise<Peaks> {
  using reader = await MemoryReader.create(session, (session.type === 'CPU' ? 512 : 1024) * mebibyte);
  const hasDoubles = session.traits.extensions.includes('cl_khr_fp64');
  return {
    bytesPerSecond: (reader.sizeBytes / (await sustainedNs(session, reader.read))) * 1e9,
    flopsPerSecond: {
      single: await flopsPerSecond(session, 'float'),
      double: hasDoubles ? await flopsPerSecond(session, 'double') : undefined,
    },
    measuredAt: new Date().toISOString(),
  };
}

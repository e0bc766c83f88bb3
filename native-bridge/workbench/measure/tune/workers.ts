import { availableParallelism, freemem } from 'node:os';
import { stopped } from '../../../../core/cancellation';
import type { DriverWorker } from '../../supervisor/driver-worker';
import type { AddressedDevice } from '../../devices';
import type { WorkbenchHost } from '../../host';

const mostWorkers = 32;
const idleMs = 90_000;
/** What a worker takes before any buffer, on the host and, for its context, on a GPU. */
const workerBytes = 400 * 2 ** 20;
const usableShare = 0.6;

/** Its kernels and the compilers compete for the same cores. */
export const sharesProcessor = ({ type }: AddressedDevice) => type === 'CPU' || type === 'Emulator';

/** How many workers the memory allows. Each holds the buffers, a pristine copy and the reference. */
export function workersThatFit(device: AddressedDevice, bufferBytes = 0): number {
  const deviceBytes = Number(device.info.CL_DEVICE_GLOBAL_MEM_SIZE);
  const roomBytes = sharesProcessor(device) ? freemem() : deviceBytes;
  return Math.max(1, Math.floor((usableShare * roomBytes) / (workerBytes + 3 * bufferBytes)));
}

export const usualWorkers = (device: AddressedDevice) =>
  Math.max(
    1,
    Math.min(mostWorkers, availableParallelism(), Math.floor(freemem() / workerBytes), workersThatFit(device)),
  );

/** The tuner's workers, beside the device's main one. In an open app they stay warm for a while. */
export class TuneWorkers {
  private idle: DriverWorker[] = [];
  private timer: NodeJS.Timeout | undefined;
  private lent = 0;

  constructor(private readonly host: WorkbenchHost) {}

  async ready(device: AddressedDevice): Promise<void> {
    if (this.lent > 0 || !this.host.isLongLived) return;
    const workers = Array.from({ length: usualWorkers(device) - 1 }, () => this.take(device));
    const warming = workers.filter(({ isNew }) => isNew).map(({ worker }) => worker.warmUp(device.device));
    this.giveBack(workers.map(({ worker }) => worker));
    await Promise.all(warming);
  }

  take({ driver }: AddressedDevice): { worker: DriverWorker; isNew: boolean } {
    for (const worker of this.idle) if (worker.driver !== driver) worker.kill(stopped);
    this.idle = this.idle.filter(({ isAlive }) => isAlive);
    const warm = this.idle.pop();
    this.lent++;
    return { worker: warm ?? this.host.pool.start(driver), isNew: !warm };
  }

  giveBack(workers: DriverWorker[]): void {
    this.lent -= workers.length;
    this.idle.push(...workers);
    const dismiss = () => this.idle.splice(0).forEach((worker) => worker.kill(stopped));
    clearTimeout(this.timer);
    if (this.host.isLongLived) this.timer = setTimeout(dismiss, idleMs).unref();
    else dismiss();
  }
}

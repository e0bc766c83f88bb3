import { stopped } from '../../../core/cancellation';
import type { Contents } from '../../../core/contract/workbench';
import type { Failure } from '../../../core/outcome';
import { DriverWorker } from './driver-worker';
import type { Driver } from './drivers';

/** A device, and where to find it. */
export interface DeviceAddress {
  driver: Driver;
  /** Within its driver. */
  device: number;
}

/** The present device's driver, and one more for going back and forth, as Check does. */
const keptDrivers = 2;

/** Starts, keeps and replaces workers. Each driver has a main one, and the driver in use may have a warm spare. */
export class Pool {
  /** Set by the Workbench that takes this pool, before any task. Workers may start earlier than that. */
  locate: Contents['locate'] = async () => stopped;
  private readonly all = new Set<DriverWorker>();
  private readonly mains = new Map<string, DriverWorker>();
  private spare: DriverWorker | undefined;
  private recentDrivers: string[] = [];
  private isClosed = false;

  constructor(
    private readonly distDir: string,
    private readonly keepSpare: boolean,
  ) {}

  get workers(): DriverWorker[] {
    return [...this.all].filter((worker) => worker.isAlive);
  }

  /** A worker of the caller's own, to be killed when done with. */
  start(driver: Driver, environment?: NodeJS.ProcessEnv): DriverWorker {
    const worker = new DriverWorker(driver, this.distDir, this.keepSpare, (digest) => this.locate(digest), environment);
    this.all.add(worker);
    void worker.ended.then(() => this.all.delete(worker));
    if (this.isClosed) worker.kill(stopped);
    return worker;
  }

  main(driver: Driver): DriverWorker {
    let worker = this.mains.get(keyOf(driver));
    if (!worker?.isAlive) {
      worker = this.spareFor(driver) ?? this.start(driver);
      if (worker === this.spare) this.spare = undefined;
      this.mains.set(keyOf(driver), worker);
    }
    return worker;
  }

  /** The main worker for a job. Those of drivers that are no longer in use are let go. */
  use(driver: Driver): DriverWorker {
    this.recentDrivers = [...new Set([keyOf(driver), ...this.recentDrivers])].slice(0, keptDrivers);
    for (const [key, worker] of this.mains)
      if (!this.recentDrivers.includes(key) && !worker.isBusy) worker.kill(stopped);
    return this.main(driver);
  }

  /** A worker for side work that must not hold up the main one, where there is a spare. */
  aside(address: DeviceAddress): DriverWorker {
    return this.ensureSpare(address) ?? this.main(address.driver);
  }

  /** Call it when the machine is otherwise idle: warming up competes for the processor. */
  ensureSpare({ driver, device }: DeviceAddress): DriverWorker | undefined {
    if (!this.keepSpare || this.isClosed) return undefined;
    if (!this.spareFor(driver)) {
      // Another driver's spare may be in the middle of a save or an export.
      if (this.spare?.isAlive && this.spare.isBusy) return undefined;
      this.spare?.kill(stopped);
      this.spare = this.start(driver);
      void this.spare.warmUp(device);
    }
    return this.spare;
  }

  /** Idle workers stay, with their results and their warmth. */
  killBusy(reason: Failure): void {
    for (const worker of this.workers) if (worker.isBusy) worker.kill(reason);
  }

  /** Resolves once every process is gone. Nobody need wait for that. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const worker of this.all) worker.kill(stopped);
    await Promise.all([...this.all].map((worker) => worker.ended));
  }

  private spareFor(driver: Driver): DriverWorker | undefined {
    return this.spare?.isAlive && keyOf(this.spare.driver) === keyOf(driver) ? this.spare : undefined;
  }
}

const keyOf = (driver: Driver) => driver.icd ?? driver.library ?? '';

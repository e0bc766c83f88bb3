import { randomUUID } from 'node:crypto';
import { deviceTypeOf } from '../../core/device/traits';
import { Mutex } from '../../core/mutex';
import { type Failure, failureOf, Refusal } from '../../core/outcome';
import { loadOpenCl } from '../opencl/api';
import { Context } from '../opencl/context';
import { type ClDevice, listDevices } from '../opencl/device';
import { dispose } from '../opencl/owned';
import { overtaken } from '../workbench/supervisor/faults';
import { rehearse } from './rehearse';
import type { Workspace } from './run/device-buffers';
import { locate, type Prepared, Station } from './open-device';
import type { Ending, Task, WorkerEvents } from '../common/protocol/task';

export interface DriverOptions {
  /** Stands in for the system's loader. */
  library?: string;
  /** More than one run is likely. */
  isLongLived: boolean;
}

/** A worker's state: its driver, the one device that it keeps open, and the last run on it. */
export class Driver {
  private found: ClDevice[] | undefined;
  private open: { index: number; station: Station } | undefined;
  private lastRunId: string | undefined;
  private newest = new AbortController();
  private readonly tasks = new Mutex();
  // Reads of the last run go on during the next build, and wait only while buffers change.
  private readonly buffers = new Mutex();

  constructor(
    readonly options: DriverOptions,
    readonly events: WorkerEvents,
    private readonly started: Promise<void>,
  ) {}

  async devices(): Promise<ClDevice[]> {
    await this.started;
    loadOpenCl(this.options.library);
    return (this.found ??= listDevices());
  }

  /** Work on a device, after all earlier work. A refusal becomes its result. */
  onStation<T>(device: number, work: (station: Station) => Promise<T>): Promise<T | Failure> {
    return this.tasks.run(async () => work(await this.stationFor(device))).catch(failureOf);
  }

  /** Prepares a task, then hands it on unless it has been cancelled meanwhile. Long work should watch `signal`. */
  perform<T extends object>(
    { job, device }: Task,
    next: (prepared: Prepared, station: Station, signal: AbortSignal) => Promise<Ending<T>>,
  ): Promise<Ending<T>> {
    const { signal } = (this.newest = new AbortController());
    return this.onStation(device, async (station) => {
      if (signal.aborted) return overtaken;
      const prepared = await station.prepare(job, (reached) => this.events.progress('build', reached));
      if (signal.aborted) return overtaken;
      return next(prepared, station, signal).catch((error: unknown) => locate(failureOf(error), prepared.project));
    }) as Promise<Ending<T>>;
  }

  cancel(): void {
    this.newest.abort();
  }

  /** Work that launches kernels, and so replaces the last run. `runId` names the buffers that it leaves. */
  changeBuffers<T>(work: (runId: string) => Promise<T>): Promise<T> {
    return this.buffers.run(async () => {
      const runId = randomUUID();
      this.events.progress('run', {});
      this.lastRunId = undefined;
      const result = await work(runId);
      this.lastRunId = runId;
      return result;
    });
  }

  get hasRun(): boolean {
    return this.lastRunId !== undefined;
  }

  /** Keeps the buffers as they are while `read` lasts. */
  readBuffers<T>(read: () => Promise<T>): Promise<T> {
    return this.buffers.run(read);
  }

  workspaceOf(runId: string): Workspace {
    if (this.open && runId === this.lastRunId) return this.open.station.workspace;
    throw new Refusal('A newer run has replaced these results.', { status: 'cancelled' });
  }

  /** Waits for all work, and with `release` frees everything that is kept between jobs. */
  settle(release: boolean): Promise<void> {
    return this.tasks.run(() => this.buffers.run(() => (release ? this.close() : undefined)));
  }

  private close(): void {
    dispose(this.open?.station);
    this.open = this.lastRunId = undefined;
  }

  private async stationFor(index: number): Promise<Station> {
    if (this.open?.index === index) return this.open.station;
    const device = (await this.devices())[index];
    if (!device) throw new Refusal('The device is no longer there. List the devices again.', { status: 'no-device' });
    await this.buffers.run(() => this.close());
    const opening = Context.open(device);
    // A CPU opens at once, and has its first build for this.
    if (deviceTypeOf(device.info) === 'GPU') void rehearse();
    return (this.open = { index, station: new Station(await opening) }).station;
  }
}

import { randomUUID } from 'node:crypto';
import { overtaken } from '../../core/cancellation';
import { deviceTypeOf } from '../../core/device/traits';
import { Mutex } from '../../core/mutex';
import { type Failure, failureOf, Refusal } from '../../core/outcome';
import { loadOpenCl } from '../opencl/api';
import { Context } from '../opencl/context';
import { type ClDevice, listDevices } from '../opencl/device';
import { dispose } from '../opencl/owned';
import type { Asked } from './build/builder';
import { rehearse } from './rehearse';
import type { DeviceBuffers } from './run/device-buffers';
import { OpenDevice } from './open-device';
import { locate, type Prepared } from './prepare';
import type { Ending, Task, WorkerEvents, WorkerOptions } from '../common/protocol/task';

type Next<T> = (prepared: Prepared, opened: OpenDevice, signal: AbortSignal) => Promise<Ending<T>>;

/** A worker's state: its driver, the one device that it keeps open, and the last run on it. */
export class WorkerState {
  private found: ClDevice[] | undefined;
  private open: { index: number; opened: OpenDevice } | undefined;
  private lastRunId: string | undefined;
  /** The pad whose ordinary run left the buffers as they are. */
  lastRunPad: string | undefined;
  private newest = new AbortController();
  private readonly tasks = new Mutex();
  // Reads of the last run go on during the next build, and wait only while buffers change.
  private readonly buffers = new Mutex();

  constructor(
    readonly options: WorkerOptions,
    readonly events: WorkerEvents,
    private readonly started: Promise<void>,
  ) {}

  async devices(): Promise<ClDevice[]> {
    await this.started;
    loadOpenCl(this.options.library);
    return (this.found ??= listDevices());
  }

  /** Work on a device, after all earlier work. A refusal becomes its result. */
  onDevice<T>(device: number, work: (opened: OpenDevice) => Promise<T>): Promise<T | Failure> {
    return this.tasks.run(async () => work(await this.openedAt(device))).catch(failureOf);
  }

  /** Prepares a task, then hands it on unless it has been cancelled meanwhile. Long work should watch `signal`. */
  perform<T extends object>(task: Task, next: Next<T>): Promise<Ending<T>> {
    return this.prepareThen(task, task.job.explicit ? 'run' : 'nothing', next);
  }

  /** The same for a task that launches nothing, and so must run none of the program's code. */
  performWithoutRunning<T extends object>(task: Task, next: Next<T>): Promise<Ending<T>> {
    const { explicit, bundle } = task.job;
    // The window builds ahead of each rerun of a pad that the user has run.
    const isRerun = this.options.isLongLived && bundle.files.pad === this.lastRunPad;
    return this.prepareThen(task, !explicit ? 'nothing' : isRerun ? 'run' : 'build', next);
  }

  private prepareThen<T extends object>({ job, device }: Task, asked: Asked, next: Next<T>): Promise<Ending<T>> {
    const { signal } = (this.newest = new AbortController());
    return this.onDevice(device, async (opened) => {
      if (signal.aborted) return overtaken;
      const prepared = await opened.prepare(job, asked, (reached) => this.events.progress('build', reached));
      if (signal.aborted) return overtaken;
      return next(prepared, opened, signal).catch((error: unknown) => locate(failureOf(error), prepared.project));
    }) as Promise<Ending<T>>;
  }

  cancel(): void {
    this.newest.abort();
  }

  /**
   * Work that launches kernels, and so replaces the last run. `runId` names the buffers that it leaves. Work that
   * repeats the last run may keep its id, by giving that as `repeated`.
   */
  changeBuffers<T>(work: (runId: string) => Promise<T>, repeated?: string): Promise<T> {
    return this.buffers.run(async () => {
      const kept = repeated === this.lastRunId ? repeated : undefined;
      const [runId = randomUUID(), pad] = [kept, this.lastRunPad];
      this.events.progress('run', {});
      this.lastRunId = this.lastRunPad = undefined;
      const result = await work(runId);
      this.lastRunId = runId;
      if (kept) this.lastRunPad = pad;
      return result;
    });
  }

  /** Keeps the buffers as they are while `read` lasts. */
  readBuffers<T>(read: () => Promise<T>): Promise<T> {
    return this.buffers.run(read);
  }

  buffersOf(runId: string): DeviceBuffers {
    if (this.open && runId === this.lastRunId) return this.open.opened.deviceBuffers;
    if (runId === this.open?.opened.watchMap.runId) return this.open.opened.watchMap.buffers;
    throw new Refusal('A newer run has replaced these results.', { status: 'cancelled' });
  }

  async dropWatchMap(runId: string): Promise<void> {
    if (runId === this.open?.opened.watchMap.runId) await this.open.opened.watchMap.drop();
  }

  /** Waits for all work, and with `release` frees everything that is kept between jobs. */
  settle(release: boolean): Promise<void> {
    return this.tasks.run(() => this.buffers.run(() => (release ? this.close() : undefined)));
  }

  private close(): void {
    dispose(this.open?.opened);
    this.open = this.lastRunId = this.lastRunPad = undefined;
  }

  private async openedAt(index: number): Promise<OpenDevice> {
    if (this.open?.index === index) return this.open.opened;
    const device = (await this.devices())[index];
    if (!device) throw new Refusal('The device is no longer there. List the devices again.', { status: 'no-device' });
    await this.buffers.run(() => this.close());
    const opening = Context.open(device);
    // A CPU opens at once, and has its first build for this.
    if (deviceTypeOf(device.info) === 'GPU') void rehearse();
    return (this.open = { index, opened: new OpenDevice(await opening) }).opened;
  }
}

import { stopped } from '../../core/cancellation';
import { defaultTimeoutSeconds, type BundledJob } from '../../core/contract/job';
import type { Contents, WorkbenchEvent } from '../../core/contract/workbench';
import type { DebugReport } from '../../core/debug/result';
import { type Failure, failureOf, type Outcome } from '../../core/outcome';
import type { Report } from '../../core/run/report';
import type { DriverWorker, Watch, Watched } from './supervisor/driver-worker';
import { Lane, type Turn } from './supervisor/lane';
import { Pool } from './supervisor/pool';
import type { WorkerApi } from '../common/protocol/worker';
import type { Reached, Task } from '../common/protocol/task';
import { Devices, type AddressedDevice, summaryOf } from './devices';

export interface WorkbenchOptions {
  /** The folder that holds `worker/`. */
  distDir: string;
  /** For what outlasts the process. */
  dataDir: string;
  contents: Contents;
  /** Keeps a second worker warm, for a process that will do many jobs. */
  keepSpare?: boolean;
  /** Workers that are already starting. */
  pool?: Pool;
  onEvent?(this: void, event: WorkbenchEvent): void;
}

type WorkerCall<T> = (api: WorkerApi, task: Task) => Promise<T>;
type Performed<T> = Watched<T> & Pick<Report, 'device'>;

/** A quick run is shown at once, whole. A slower one shows its build first. */
const builtEventDelayMs = 50;
const spareDelayMs = 250;

export const timeoutOf = (job: BundledJob) => job.timeoutSeconds ?? defaultTimeoutSeconds;

const keyOf = ({ bundle, overrides, device }: BundledJob) => JSON.stringify([bundle.id, overrides, device]);

/** What the Workbench's features share: devices, workers, and the lane in which the newest job wins. */
export class WorkbenchHost {
  readonly distDir: string;
  readonly dataDir: string;
  /** The process will do many jobs, so warm workers are worth keeping. */
  readonly isLongLived: boolean;
  readonly contents: Contents;
  readonly pool: Pool;
  readonly devices: Devices;
  readonly emit: (event: WorkbenchEvent) => void;
  private readonly lane = new Lane();
  private stopping = new AbortController();
  private readonly holders = new Map<'run' | 'watch', { runId: string; worker: DriverWorker }>();
  private lastNvidiaBuild: { jobKey: string; report: Report } | undefined;
  private spareTimer: NodeJS.Timeout | undefined;

  constructor({
    distDir,
    dataDir,
    contents,
    keepSpare = false,
    pool = new Pool(distDir, keepSpare),
    onEvent = () => {},
  }: WorkbenchOptions) {
    this.distDir = distDir;
    this.dataDir = dataDir;
    this.isLongLived = keepSpare;
    this.emit = onEvent;
    this.contents = contents;
    this.pool = pool;
    pool.locate = contents.locate;
    this.devices = new Devices(this.pool);
  }

  /** Aborted by the next Stop. Take it when a piece of work begins. */
  get stopSignal(): AbortSignal {
    return this.stopping.signal;
  }

  /** Waits until devices have no work. The next work to come aborts the signal. */
  untilIdle(): Promise<AbortSignal> {
    return this.lane.untilIdle();
  }

  /** What NVIDIA's driver made of this job, if that is the last thing that it built. */
  nvidiaBuildOf(job: BundledJob): Report | undefined {
    return this.lastNvidiaBuild?.jobKey === keyOf(job) ? this.lastNvidiaBuild.report : undefined;
  }

  build(job: BundledJob): Promise<Report> {
    return this.inLane(job, (api, task) => api.build(task));
  }

  run(job: BundledJob): Promise<Report> {
    return this.inLane(job, (api, task) => api.run(task));
  }

  /** NVIDIA's PTX with line information, whose `.file` names are the user's paths. */
  linePtx(job: BundledJob): Promise<Outcome<{ ptx: string }>> {
    return this.withDevice(job, (device) =>
      this.pool.aside(device).ask((api) => api.linePtx({ job, device: device.device }), timeoutOf(job)),
    );
  }

  /** Work on the job's device that any newer work overtakes. */
  takeTurn<T>(job: BundledJob, work: (device: AddressedDevice, turn: Turn) => Promise<T>): Promise<T | Failure> {
    clearTimeout(this.spareTimer);
    return this.lane.run((turn) =>
      this.withDevice(job, async (device) => {
        try {
          return turn.signal.aborted ? (turn.signal.reason as Failure) : await work(device, turn);
        } finally {
          clearTimeout(this.spareTimer);
          this.spareTimer = setTimeout(() => this.lane.isIdle && this.pool.ensureSpare(device), spareDelayMs).unref();
        }
      }),
    );
  }

  /** One task on the device's main worker, in the lane. */
  inLane<T extends { status: string }>(job: BundledJob, call: WorkerCall<T>): Promise<Performed<T> | Failure> {
    return this.takeTurn(job, async (device, turn) => {
      const worker = this.pool.use(device.driver);
      const cancel = () => void worker.ask((api) => api.cancel());
      turn.kill = (reason) => worker.kill(reason);
      turn.signal.addEventListener('abort', cancel);
      let timer: NodeJS.Timeout | undefined;
      const announce = (reached: Reached) => {
        const report: Report = { status: 'ok', device: summaryOf(device), ...reached };
        if (!turn.signal.aborted) this.emit({ kind: 'built', tag: job.tag, report });
      };
      const result = await this.perform(worker, device, job, call, (stage, reached) => {
        if (stage === 'run') timer ??= setTimeout(announce, builtEventDelayMs, reached);
      });
      clearTimeout(timer);
      return result;
    });
  }

  /** One task outside the lane, so that an edit made meanwhile cannot cancel it. */
  aside<T extends { status: string }>(job: BundledJob, call: WorkerCall<T>): Promise<Performed<T> | Failure> {
    return this.withDevice(job, (device) => this.perform(this.pool.aside(device), device, job, call));
  }

  /** One task on a worker that is started for it, and disturbs nothing else. */
  async alone<T extends { status: string }>(
    device: AddressedDevice,
    job: BundledJob,
    call: WorkerCall<T>,
  ): Promise<Performed<T>> {
    const worker = this.pool.start(device.driver);
    const result = await this.perform(worker, device, job, call);
    worker.kill(stopped);
    return result;
  }

  async perform<T extends { status: string }>(
    worker: DriverWorker,
    device: AddressedDevice,
    job: BundledJob,
    call: WorkerCall<T>,
    onProgress?: Watch['onProgress'],
  ): Promise<Performed<T>> {
    const watch = { timeoutSeconds: timeoutOf(job), onProgress };
    const result = await worker.perform((api) => call(api, { job, device: device.device }), watch);
    const report = result as DebugReport;
    const { runId } = report.run ?? report.debug ?? {};
    if (runId) this.holders.set('run', { runId, worker });
    if (report.debug?.map) this.holders.set('watch', { runId: report.debug.map.runId, worker });
    const { build, form } = report;
    if (build?.nvidia)
      this.lastNvidiaBuild = { jobKey: keyOf(job), report: { status: 'ok', device: summaryOf(device), build, form } };
    return { device: summaryOf(device), ...result };
  }

  async withDevice<T>(
    job: Pick<BundledJob, 'device'>,
    work: (device: AddressedDevice) => Promise<T>,
  ): Promise<T | Failure> {
    try {
      return await work(await this.devices.choose(job.device));
    } catch (error) {
      return failureOf(error);
    }
  }

  /** Asks the worker that holds a run's buffers. */
  async askHolder<T>(runId: string, call: (api: WorkerApi) => Promise<T>): Promise<T | Failure> {
    const worker = [...this.holders.values()].find((holder) => holder.runId === runId)?.worker;
    if (worker?.isAlive) return worker.ask(call);
    return { status: 'cancelled', message: 'These results are no longer held. Run again.' };
  }

  stop(): void {
    this.stopping.abort(stopped);
    this.stopping = new AbortController();
    this.lane.stop(stopped);
    this.pool.killBusy(stopped);
  }

  close(): Promise<void> {
    clearTimeout(this.spareTimer);
    this.stop();
    return this.pool.close();
  }
}

import type { BundledJob } from '../../../core/contract/job';
import { sum } from '../../../core/measure/statistics';
import { type Failure, failureOf, type Outcome, Refusal } from '../../../core/outcome';
import type { DriverWorker } from '../supervisor/driver-worker';
import type { AddressedDevice } from '../devices';
import { timeoutOf, type WorkbenchHost } from '../host';
import type { BuildReuse, Reference, SampleRequest, SaveRequest, TrialFacts } from '../../common/protocol/measure';
import type { WorkerApi } from '../../common/protocol/worker';

const mostRunsForTerms = 8;

let lastId = 0;

/** Where trials run. Nothing new starts once `signal` is aborted. */
export interface MeasureContext {
  worker: DriverWorker;
  device: AddressedDevice;
  signal: AbortSignal;
}

/** The value of a call that went well. Any other ending is thrown. */
export function okOf<T extends { status: string }>(ending: T): Exclude<T, Failure> {
  if (ending.status === 'ok') return ending as Exclude<T, Failure>;
  const { status, message, file, line, column, fixes, padPath } = ending as T & Failure;
  throw new Refusal(message, { status, file, line, column, fixes, padPath });
}

export function checkNotStopped(signal: AbortSignal): void {
  if (signal.aborted) throw Refusal.of(signal.reason as Failure);
}

interface Holding {
  reuse?: BuildReuse;
  /** For a worker that has yet to start. */
  extraSeconds?: number;
  /** The compiler ran, whether or not the trial can be launched. */
  onBuilt?: () => void;
}

/** A job that one worker holds ready to run. Each call has the job's time limit, and throws its failure. */
export class Trial {
  readonly id = ++lastId;

  constructor(
    readonly context: MeasureContext,
    private readonly job: BundledJob,
  ) {}

  async hold({ reuse, extraSeconds = 0, onBuilt }: Holding = {}) {
    const { id, job, context } = this;
    const held = await this.ask(async (api) => {
      const ending = await api.holdTrial({ id, job, device: context.device.device, reuse });
      if (ending.wasBuilt) onBuilt?.();
      return ending;
    }, extraSeconds);
    return held.facts as TrialFacts;
  }

  check(reference?: Reference) {
    return this.ask((api) => api.checkTrial({ id: this.id, reference }));
  }

  /** Runs Check on it, for at most `seconds`. */
  inspect(seconds: number) {
    return this.ask((api) => api.inspectTrial({ id: this.id }), Math.min(0, seconds - timeoutOf(this.job)));
  }

  saveOutputs(folder: string, request: Omit<SaveRequest, 'folder'> = {}) {
    return this.ask((api) => api.saveOutputs({ id: this.id, folder, ...request }));
  }

  measureTerms(reference: Reference) {
    return this.ask((api) => api.measureTerms({ id: this.id, reference }), mostRunsForTerms * timeoutOf(this.job));
  }

  identify() {
    return this.ask((api) => api.identifyTrial({ id: this.id }));
  }

  sample(request: SampleRequest) {
    return this.ask((api) => api.sampleTrial({ id: this.id, ...request }));
  }

  /** For each run, the sum of the timed steps. */
  async totalsNs(count: number, forMs: number): Promise<number[]> {
    return (await this.sample({ count, forMs })).runsNs.map(sum);
  }

  drop(): void {
    void this.context.worker.ask((api) => api.dropTrials({ ids: [this.id] }));
  }

  private async ask<T extends object>(call: (api: WorkerApi) => Promise<Outcome<T>>, extraSeconds = 0) {
    checkNotStopped(this.context.signal);
    return okOf(await this.context.worker.perform(call, { timeoutSeconds: timeoutOf(this.job) + extraSeconds })) as T;
  }
}

export const dropTrials = (worker: DriverWorker) => worker.ask((api) => api.dropTrials({}));

/** Waits for whatever workers are doing on the side, such as warming up, which would disturb a timing. */
async function untilQuiet({ pool }: WorkbenchHost): Promise<void> {
  await Promise.all(pool.workers.map((worker) => worker.ask((api) => api.liveResources({}))));
}

/**
 * A measurement on the job's device, in the lane. `work` ends before this does, even after a Stop, so that the
 * caller can keep what it had reached.
 */
export async function measuring<T extends { status: string }>(
  host: WorkbenchHost,
  job: BundledJob,
  work: (context: MeasureContext) => Promise<T>,
): Promise<T | Failure> {
  let started: Promise<T | Failure> | undefined;
  const ending = await host.takeTurn(job, (device, turn) => {
    const worker = host.pool.use(device.driver);
    turn.kill = (reason) => host.pool.killBusy(reason);
    return (started = (host.isLongLived ? untilQuiet(host) : Promise.resolve())
      .then(() => checkNotStopped(turn.signal))
      .then(() => work({ worker, device, signal: turn.signal }))
      .catch(failureOf)
      .finally(() => host.pool.workers.forEach((each) => void dropTrials(each))));
  });
  return started ?? ending;
}

import { join } from 'node:path';
import { Mutex } from '../../../core/mutex';
import { type Failure, Refusal } from '../../../core/outcome';
import type { Report } from '../../../core/run/report';
import type { WorkerApi } from '../../common/protocol/worker';
import type { CrashHints, Reached, WorkerEvents, WorkerOptions } from '../../common/protocol/task';
import { Child } from '../../common/process/child';
import type { Driver } from './drivers';
import { workerEnvironment } from './environment';
import { crashFailure, explainCrash, type Stage, timeoutFailure } from './faults';

export interface Watch {
  /** None when missing. */
  timeoutSeconds?: number;
  /** Hears of each stage, with all that has been reached. */
  onProgress?(stage: Stage, reached: Reached): void;
}

export type Watched<T> = (T | (Failure & Partial<T>)) & Reached & Pick<Report, 'lastOutput'>;

const warmUpSeconds = 60;
const longestTimerMs = 2 ** 31 - 1;

/** One process with one driver loaded. Whatever happens to it comes back as a value. */
export class DriverWorker {
  private readonly child: Child<WorkerApi>;
  private stage: Stage = 'start';
  private listener: WorkerEvents['progress'] | undefined;
  private callsInFlight = 0;
  private isWarmingUp = false;
  private readonly tasks = new Mutex();

  constructor(
    readonly driver: Driver,
    distDir: string,
    isLongLived: boolean,
    locate: WorkerEvents['locate'],
    environment: NodeJS.ProcessEnv = {},
  ) {
    const options: WorkerOptions = { library: driver.library, isLongLived };
    const events: WorkerEvents = {
      locate,
      progress: (stage, reached) => this.listener?.(stage, reached),
      giveUp: (reason) => this.kill(reason),
    };
    this.child = new Child({
      script: join(distDir, 'worker/driver.cjs'),
      args: [JSON.stringify(options)],
      environment: (folder) => ({ ...workerEnvironment(driver, folder), ...environment }),
      isBackground: isLongLived,
      events,
      explainExit: (exit, { driverOutput }) => Refusal.of(crashFailure(this.stage, exit, driverOutput)),
    });
  }

  get isAlive(): boolean {
    return this.child.isAlive;
  }

  /** With something that a user asked for. */
  get isBusy(): boolean {
    return this.callsInFlight > Number(this.isWarmingUp);
  }

  get ended(): Promise<void> {
    return this.child.ended;
  }

  /** For a call that reports no progress, and may overlap others. */
  async ask<T>(call: (api: WorkerApi) => Promise<T>, timeoutSeconds?: number): Promise<T | Failure> {
    const timer =
      timeoutSeconds === undefined
        ? undefined
        : setTimeout(
            () => this.kill(timeoutFailure(this.stage, timeoutSeconds)),
            Math.min(longestTimerMs, timeoutSeconds * 1000),
          );
    this.callsInFlight++;
    try {
      return await call(this.child.calls);
    } catch (error) {
      if (error instanceof Refusal) return error.failure;
      // The worker's state is unknown after a bug of ours.
      const failure: Failure = {
        status: 'crashed',
        message: `CLPad met a fault of its own. Please report it: ${String(error)}`,
      };
      if (process.env.CLPAD_DEBUG) console.error(error);
      this.kill(failure);
      return failure;
    } finally {
      this.callsInFlight--;
      clearTimeout(timer);
    }
  }

  async warmUp(device: number): Promise<void> {
    this.isWarmingUp = true;
    await this.ask((api) => api.warmUp({ device }), warmUpSeconds);
    this.isWarmingUp = false;
  }

  /** For a task that builds. The result includes all that it reached, however it ended. */
  perform<T extends { status: string }>(call: (api: WorkerApi) => Promise<T>, watch: Watch): Promise<Watched<T>> {
    return this.tasks.run(() => this.follow(call, watch));
  }

  private async follow<T extends { status: string }>(
    call: (api: WorkerApi) => Promise<T>,
    watch: Watch,
  ): Promise<Watched<T>> {
    const reached: Reached = {};
    const hints: CrashHints = {};
    this.listener = (stage, { stackOverflow, ...parts }) => {
      hints.stackOverflow ??= stackOverflow;
      this.stage = stage;
      Object.assign(reached, parts);
      watch.onProgress?.(stage, reached);
    };
    const ending = await this.ask(call, watch.timeoutSeconds);
    this.listener = undefined;
    this.stage = 'start';
    // A driver that has seen a fault cannot be trusted with more work.
    const crash = ending.status === 'crashed' && explainCrash(ending as Failure, { ...reached, ...hints });
    if (crash) this.kill(crash);
    return { ...reached, ...(crash || ending), lastOutput: this.child.lastOutput } as Watched<T>;
  }

  kill(reason: Failure): void {
    this.child.kill(Refusal.of(reason));
  }
}

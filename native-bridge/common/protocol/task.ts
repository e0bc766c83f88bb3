import * as z from 'zod/mini';
import { bundledJobSchema } from '../../../core/contract/job';
import type { Contents } from '../../../core/contract/workbench';
import type { Failure } from '../../../core/outcome';
import type { StackOverflow } from '../../../core/run/private-memory';
import type { Report } from '../../../core/run/report';

export interface WorkerOptions {
  /** Stands in for the system's loader. */
  library?: string;
  /** More than one run is likely. */
  isLongLived: boolean;
}

/** `device` counts within the worker's own driver. */
export const taskFields = { job: bundledJobSchema, device: z.int() };
export const taskSchema = z.strictObject(taskFields);

export type Task = z.infer<typeof taskSchema>;

/** How a task ended. What it reached on the way has been sent ahead, as progress. */
export type Ending<T = object> = (Failure | { status: 'ok' }) & Partial<T>;

export type Reached = Pick<Report, 'files' | 'build' | 'form' | 'launchProblem' | 'portability'> & {
  /** In a check: the emulator has something to look for. */
  mayUseUnset?: boolean;
};

/** Sent before kernels start, since a crash leaves nobody to ask. */
export interface CrashHints {
  stackOverflow?: StackOverflow;
}

/** What a worker may call in its supervisor. */
export interface WorkerEvents extends Pick<Contents, 'locate'> {
  /** Sent at each stage, so that a crash or a time-out still reports how far the task got. */
  progress(stage: 'build' | 'run', reached: Reached & CrashHints): void;
  /** Asks to be killed, since nothing else stops a driver's compiler. Every call in progress ends with the reason. */
  giveUp(reason: Failure): void;
}

import * as z from 'zod/mini';
import { jobSchema } from '../../../core/contract/job';
import type { Failure } from '../../../core/outcome';
import type { Report } from '../../../core/run/report';

export interface WorkerOptions {
  /** Stands in for the system's loader. */
  library?: string;
  /** More than one run is likely. */
  isLongLived: boolean;
}

/** `device` counts within the worker's own driver. */
export const taskFields = { job: jobSchema, device: z.int() };
export const taskSchema = z.strictObject(taskFields);

export type Task = z.infer<typeof taskSchema>;

/** How a task ended. What it reached on the way has been sent ahead, as progress. */
export type Ending<T = object> = (Failure | { status: 'ok' }) & Partial<T>;

export type Reached = Pick<Report, 'files' | 'build' | 'form' | 'launchProblem'>;

/** What a worker tells its supervisor, so that a crash or a time-out still reports how far it got. */
export interface WorkerEvents {
  progress(stage: 'build' | 'run', reached: Reached): void;
}

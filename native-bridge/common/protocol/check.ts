import * as z from 'zod/mini';
import type { CheckReport } from '../../../core/check/result';
import { takes } from '../../../core/contract/call';
import { type Ending, taskFields, taskSchema } from './task';

const checkTaskSchema = z.strictObject({
  ...taskFields,
  full: z.boolean(),
  /** Whether to look for uninitialised values, which is where the emulator itself can fail. */
  tracksValues: z.boolean(),
  /** A device checks the rest, so look only for values that were never set. */
  onlyValues: z.boolean(),
  /** Optimised code hides some faults, and takes about a tenth of the time. */
  optimises: z.boolean(),
  /** When the time limit began, by `Date.now()`: before this worker started, and before any earlier attempt. */
  startedMs: z.number(),
});

export type CheckTask = z.infer<typeof checkTaskSchema>;

/**
 * `isSpent`: a kernel is still running, so the worker has to be killed.
 * `gaveUp`: no sample ended or found anything, and there is time left to try optimised code.
 */
export type CheckEnding = Ending<Pick<CheckReport, 'run' | 'check'> & { isSpent: boolean; gaveUp: boolean }>;

/** `incomplete` says what the recorder could not follow. */
export type DeviceCheckEnding = Ending<Pick<CheckReport, 'run' | 'check'>>;

export const checkWorkerCalls = {
  checkOnDevice: takes(taskSchema).gives<DeviceCheckEnding>(),
  checkOnEmulator: takes(checkTaskSchema).gives<CheckEnding>(),
};

import * as z from 'zod/mini';
import { takes } from '../../../core/contract/call';
import type { ConfirmedOutput, MeasuredStep } from '../../../core/counters/result';
import { type Reference, referenceSchema } from './measure';
import { type Ending, taskFields } from './task';

/** A run that OpenCL has made, and that is ready for the launcher to make again. */
export interface StagedRun {
  /** Holds the `CudaRun`. */
  runPath: string;
  failurePath: string;
  steps: MeasuredStep[];
  /** The user's name for each copy of a source. */
  sources: [copy: string, original: string][];
  reference: Reference;
}

export const counterWorkerCalls = {
  /** `folder` is a scratch folder of the Workbench's. */
  stageCudaRun: takes(z.strictObject({ ...taskFields, folder: z.string() })).gives<Ending<{ staged: StagedRun }>>(),
  /** Compares the launcher's outputs with OpenCL's. */
  confirmCudaRun: takes(z.strictObject({ ...taskFields, reference: referenceSchema })).gives<
    Ending<{ confirmed: ConfirmedOutput[] }>
  >(),
};

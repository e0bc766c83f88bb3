import * as z from 'zod/mini';
import type { CountersOutcome } from '../counters/result';
import { takes } from './call';
import type { JobSchema } from './job';

export const counterCalls = <Job extends JobSchema>(job: Job) => ({
  /**
   * NVIDIA's hardware counters for the first launch of each timed step. It fails unless CUDA's run gives OpenCL's
   * outputs. `sourceOnly` leaves out the figures for the whole launch, and is quicker.
   */
  counters: takes(z.strictObject({ job, sourceOnly: z.optional(z.boolean()) })).gives<CountersOutcome>(),
});

import * as z from 'zod/mini';
import type { CheckReport } from '../check/result';
import { takes } from './call';
import type { JobSchema } from './job';

export const checkCalls = <Job extends JobSchema>(job: Job) => ({
  /** Runs on the emulator, whatever the job's device. Without `full`, a large launch is checked in part. */
  check: takes(z.strictObject({ job, full: z.optional(z.boolean()) })).gives<CheckReport>(),
});

import * as z from 'zod/mini';
import type { CheckReport } from '../check/result';
import { takes } from './call';
import { jobSchema } from './job';

export const checkCalls = {
  /** Runs on the emulator, whatever the job's device. Without `full`, a large launch is checked in part. */
  check: takes(z.strictObject({ job: jobSchema, full: z.optional(z.boolean()) })).gives<CheckReport>(),
};

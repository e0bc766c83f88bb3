import * as z from 'zod/mini';
import type { CheckReport } from '../check/result';
import { takes } from './call';
import type { JobSchema } from './job';

export const checkCalls = <Job extends JobSchema>(job: Job) => ({
  /** Checks every work-item on the job's device. The emulator looks at only part of a large launch, unless `full`. */
  check: takes(z.strictObject({ job, full: z.optional(z.boolean()) })).gives<CheckReport>(),
});

import * as z from 'zod/mini';
import type { Json, Outcome } from '../outcome';
import { type ProfileReport, warpWidths } from '../profile/result';
import type { RemedyTrial } from '../profile/trial';
import { takes } from './call';
import { type JobSchema, jobSchema } from './job';

export const profileRequest = {
  /** Default: 32. */
  warpWidth: z.optional(z.literal(warpWidths)),
  /** Samples nothing, however large the launch. */
  full: z.optional(z.boolean()),
};

export const profileCalls = <Job extends JobSchema>(job: Job) => ({
  /** Counts what each line of the timed steps does, and then runs as `run` does. `aside` runs and overtakes nothing. */
  profile: takes(z.strictObject({ job, ...profileRequest, aside: z.optional(z.boolean()) })).gives<ProfileReport>(),
  /** Makes the build that `profile` needs, ahead of it. None of the program runs. */
  readyProfile: takes(z.strictObject({ job })).gives<Outcome>(),
});

const count = z.int().check(z.positive());
const fix = z.strictObject({
  title: z.string(),
  padEdits: z.optional(
    z.array(
      z.strictObject({
        path: z.array(z.union([z.string(), z.int()])),
        value: z.optional(z.json() as z.ZodMiniType<Json>),
      }),
    ),
  ),
  textEdits: z.optional(
    z.array(
      z.strictObject({
        file: z.string(),
        line: count,
        column: count,
        endLine: count,
        endColumn: count,
        text: z.string(),
      }),
    ),
  ),
});

export const remedyCalls = {
  /** Times a program beside a copy that has the fix, and compares their outputs. No file changes. */
  tryRemedy: takes(z.strictObject({ job: jobSchema, fix, warpWidth: profileRequest.warpWidth })).gives<RemedyTrial>(),
};

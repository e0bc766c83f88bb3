import * as z from 'zod/mini';
import { takes } from '../../../core/contract/call';
import { profileRequest } from '../../../core/contract/profile';
import type { CountedWork, ProfileReport } from '../../../core/profile/result';
import { type Ending, taskFields, taskSchema } from './task';

const profileTaskSchema = z.strictObject({ ...taskFields, ...profileRequest, thenRuns: z.boolean() });

export type ProfileEnding = Ending<Pick<ProfileReport, 'profile' | 'run'>>;

/** Each ends as `incomplete` where the recorder cannot follow the code. */
export const profileWorkerCalls = {
  profile: takes(profileTaskSchema).gives<ProfileEnding>(),
  readyProfile: takes(taskSchema).gives<Ending>(),
  /** For each timed step, unless it stores nothing and so has no work left once it is compiled. */
  countWork: takes(taskSchema).gives<Ending<{ work: (CountedWork | undefined)[] }>>(),
};

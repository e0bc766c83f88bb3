import * as z from 'zod/mini';
import { takes } from '../../../core/contract/call';
import { type HostFiles, hostKinds } from '../../../core/contract/export';
import { type Ending, taskFields } from './task';

export const exportWorkerCalls = {
  emitHost: takes(z.strictObject({ ...taskFields, host: z.enum(hostKinds) })).gives<Ending<{ hostFiles: HostFiles }>>(),
  /** `path` comes from `Contents.receive`. */
  emitHostData: takes(z.strictObject({ ...taskFields, name: z.string(), path: z.string() })).gives<Ending>(),
};

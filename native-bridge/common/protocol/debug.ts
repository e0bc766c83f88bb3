import * as z from 'zod/mini';
import { takes } from '../../../core/contract/call';
import { debugRequest } from '../../../core/contract/debug';
import type { Fingerprint } from '../../../core/debug/differences';
import type { DebugReport } from '../../../core/debug/result';
import type { Outcome } from '../../../core/outcome';
import { type Ending, taskFields } from './task';

export const debugWorkerCalls = {
  debug: takes(z.strictObject({ ...taskFields, request: debugRequest })).gives<
    Ending<Pick<DebugReport, 'debug' | 'run'>>
  >(),
  fingerprint: takes(z.strictObject({ runId: z.string(), buffers: z.array(z.string()) })).gives<
    Outcome<{ fingerprints: Fingerprint[] }>
  >(),
  dropWatchMap: takes(z.strictObject({ runId: z.string() })).gives(),
};

import * as z from 'zod/mini';
import { takes } from '../../../core/contract/call';
import { type Exported, exportFields } from '../../../core/contract/export';
import { type Ending, taskFields } from './task';

export const exportWorkerCalls = {
  exportHost: takes(z.strictObject({ ...taskFields, ...exportFields })).gives<Ending<{ exported: Exported }>>(),
};

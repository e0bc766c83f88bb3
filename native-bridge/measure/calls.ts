import type { Api } from '../../core/contract/call';
import type { measureCalls } from '../../core/contract/measure';
import type { WorkbenchHost } from '../workbench/host';

export const createMeasureCalls = (_host: WorkbenchHost): Api<typeof measureCalls> => ({});

import type { Api } from '../../core/contract/call';
import type { checkCalls } from '../../core/contract/check';
import type { WorkbenchHost } from '../workbench/host';

export const createCheckCalls = (_host: WorkbenchHost): Api<typeof checkCalls> => ({});

import type { Api } from '../../core/contract/call';
import type { exportCalls } from '../../core/contract/export';
import type { WorkbenchHost } from '../workbench/host';

export const createExportCalls = (_host: WorkbenchHost): Api<typeof exportCalls> => ({});

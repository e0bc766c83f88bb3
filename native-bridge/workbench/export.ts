import type { Api } from '../../core/contract/call';
import type { exportCalls } from '../../core/contract/export';
import type { WorkbenchHost } from './host';

export const createExportCalls = (host: WorkbenchHost): Api<typeof exportCalls> => ({
  // Outside the lane, so that an edit made meanwhile cannot cancel it.
  exportHost: ({ job, ...target }) =>
    host.withDevice(job, (device) =>
      host.perform(host.pool.aside(device), device, job, (api, task) => api.exportHost({ ...task, ...target })),
    ),
});

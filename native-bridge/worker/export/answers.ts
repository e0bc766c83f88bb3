import type { Api } from '../../../core/contract/call';
import type { Driver } from '../state';
import type { exportWorkerCalls } from '../../common/protocol/export';

export const exportAnswers = (driver: Driver): Api<typeof exportWorkerCalls> => ({
  exportHost: ({ host, path, ...task }) =>
    driver.perform(task, async (prepared, station) => {
      const { exportHost } = await import('./export-host');
      return { status: 'ok', exported: await exportHost(prepared, station, host, path) };
    }),
});

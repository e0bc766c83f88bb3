import type { Api } from '../../../core/contract/call';
import type { WorkerState } from '../state';
import type { exportWorkerCalls } from '../../common/protocol/export';

export const exportAnswers = (state: WorkerState): Api<typeof exportWorkerCalls> => ({
  exportHost: ({ host, path, ...task }) =>
    state.perform(task, async (prepared, opened) => {
      const { exportHost } = await import('./export-host');
      return { status: 'ok', exported: await exportHost(prepared, opened, host, path) };
    }),
});

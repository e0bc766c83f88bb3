import type { Api } from '../../../core/contract/call';
import type { exportWorkerCalls } from '../../common/protocol/export';
import type { WorkerState } from '../state';

export const exportAnswers = (state: WorkerState): Api<typeof exportWorkerCalls> => ({
  emitHost: ({ host, ...task }) =>
    state.performWithoutRunning(task, async (prepared, opened) => {
      const { emitHost } = await import('./host');
      return { status: 'ok', hostFiles: emitHost(prepared, opened, host) };
    }),
  emitHostData: ({ name, path, ...task }) =>
    state.performWithoutRunning(task, async (prepared, opened) => {
      const { emitHostData } = await import('./host');
      await emitHostData(prepared, opened, name, path);
      return { status: 'ok' };
    }),
});

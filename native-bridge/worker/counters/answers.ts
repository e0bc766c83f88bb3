import type { Api } from '../../../core/contract/call';
import type { counterWorkerCalls } from '../../common/protocol/counters';
import { discardOutput } from '../output';
import type { WorkerState } from '../state';

export function counterAnswers(state: WorkerState): Api<typeof counterWorkerCalls> {
  const onRun = () => state.events.progress('run', {});
  return {
    stageCudaRun: ({ folder, ...task }) =>
      state.perform(task, async (prepared, opened) => {
        const { stageCudaRun } = await import('./stage');
        using _output = discardOutput();
        return { status: 'ok', staged: await stageCudaRun(prepared, opened, folder, onRun) };
      }),
    confirmCudaRun: ({ reference, ...task }) =>
      state.perform(task, async (prepared, { session }) => {
        const { confirmCudaRun } = await import('./confirm');
        using _output = discardOutput();
        onRun();
        return { status: 'ok', confirmed: await confirmCudaRun(prepared, session, reference) };
      }),
  };
}

import type { Api } from '../../../core/contract/call';
import type { checkWorkerCalls, DeviceCheckEnding } from '../../common/protocol/check';
import type { WorkerState } from '../state';
import { checkOnDevice } from './on-device';
import { checkOnEmulator } from './on-emulator';

export const checkAnswers = (state: WorkerState): Api<typeof checkWorkerCalls> => ({
  async checkOnDevice(task) {
    const pad = state.lastRunPad;
    const ending: DeviceCheckEnding = await state.perform(task, (prepared, opened) =>
      checkOnDevice(state, prepared, opened),
    );
    // A check leaves in the buffers what a run would, so Continue still works after it.
    if (ending.run && pad === task.job.bundle.files.pad) state.lastRunPad = pad;
    return ending;
  },
  checkOnEmulator: (task) => checkOnEmulator(state, task),
});

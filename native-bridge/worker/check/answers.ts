import type { Api } from '../../../core/contract/call';
import type { checkWorkerCalls } from '../../common/protocol/check';
import type { WorkerState } from '../state';
import { checkOnDevice } from './on-device';
import { checkOnEmulator } from './on-emulator';

export const checkAnswers = (state: WorkerState): Api<typeof checkWorkerCalls> => ({
  checkOnDevice: (task) => state.perform(task, (prepared, opened) => checkOnDevice(state, prepared, opened)),
  checkOnEmulator: (task) => checkOnEmulator(state, task),
});

import { create } from 'zustand';
import { reportExtension } from '../../core/counters/ncu';
import type { CountersOutcome, StepCounters } from '../../core/counters/result';
import { fileName } from '../../core/pad/names';
import {
  announceFailure,
  announceSaved,
  chooseSavePath,
  defineTask,
  runTask,
  showPanel,
  useSession,
  useTask,
  workbench,
} from '../api';

export const readingCounters = defineTask<CountersOutcome>('Reading hardware counters');

/** The step that the user chose. */
export const useChosenStep = create(() => ({ index: 0 }));

export async function readCounters(): Promise<void> {
  showPanel('counters');
  await runTask(readingCounters, {
    call: (job) => workbench.counters({ job }),
    resultOf: (answer) => (answer.status === 'cancelled' ? undefined : answer),
  });
}

/** Measures again, since Nsight Compute's window shows far more than the panel needs. */
export async function saveReport(): Promise<void> {
  const path = await chooseSavePath({
    title: 'Save Nsight Compute Report',
    suggestedName: `${fileName(useSession.getState().file ?? '').replace(/(\.clpad)?\.\w+$/, '')}.${reportExtension}`,
    filters: [{ name: 'Nsight Compute report', extensions: [reportExtension] }],
  });
  if (!path) return;
  const ended = await runTask(readingCounters, {
    call: (job) => workbench.saveCounters({ job, path }),
    resultOf: (answer) => (answer.status === 'ok' ? answer : undefined),
  });
  if (ended?.status === 'ok') announceSaved(path, 'Open it in Nsight Compute.');
  else if (ended) announceFailure(ended);
}

/** What was measured of the text as it is now: the chosen step, unless another kernel is asked for. */
export function useCurrentStep(kernel?: string): StepCounters | undefined {
  const { result, isStale } = useTask(readingCounters);
  const { index } = useChosenStep();
  const steps = result?.status === 'ok' && !isStale ? result.steps : [];
  const chosen = steps[index] ?? steps[0];
  return kernel === undefined || chosen?.kernel === kernel ? chosen : steps.find((step) => step.kernel === kernel);
}

import { create } from 'zustand';
import type { Job } from '../../core/contract/job';
import { attempt, type Failure } from '../../core/outcome';
import { fileName } from '../../core/pad/names';
import { parseBudget } from '../../core/tune/budget';
import { progressText, type Tune, type TuneProgress, type TuneResult, type TuneSetup } from '../../core/tune/report';
import type { SortKey } from '../../core/tune/view';
import {
  announceFailure,
  applyPadEdits,
  chooseSavePath,
  defineTask,
  isCurrent,
  resultOf,
  runTask,
  saveText,
  setResult,
  showPanel,
  usePad,
  useSession,
  useTask,
  workbench,
} from '../api';
import { toast } from '../ui';

interface Tuned {
  job?: Job;
  setup?: TuneSetup;
  results: TuneResult[];
  progress?: TuneProgress;
  /** Once it has ended, however that was. */
  tune?: Tune;
  failure?: Failure;
}

export const tuning = defineTask<Tuned>('Tuning');
const untuned: Tuned = { results: [] };

interface TuningView {
  selected?: TuneResult;
  budget: string;
  sort: { key: SortKey; descending: boolean };
}

export const useTuningView = create<TuningView>(() => ({ budget: '', sort: { key: 'medianNs', descending: false } }));

export const shownTuning = (session = useSession.getState()) => resultOf(session, tuning);

export function useTuning() {
  const { result = untuned, isStale, isRunning } = useTask(tuning);
  return { ...useTuningView(), ...result, isStale, isRunning };
}

export async function runTune(resume: boolean): Promise<void> {
  const parsed = await attempt(() => ({ budget: parseBudget(useTuningView.getState().budget) }));
  if (parsed.status !== 'ok') return announceFailure(parsed);
  showPanel('tuning');
  useTuningView.setState({ selected: undefined });
  const report = await runTask(tuning, {
    initial: untuned,
    call(job, show) {
      show({ result: { ...untuned, job: { ...job, asksAgain: false } } });
      return workbench.tune({ job, budget: parsed.budget, resume });
    },
    follow(event, soFar) {
      if (event.kind === 'tuneStarted') return { result: { ...soFar, setup: event.setup } };
      if (event.kind !== 'tuneProgress') return undefined;
      const { progress } = event;
      const results = event.results.length > 0 ? [...soFar.results, ...event.results] : soFar.results;
      return {
        result: { ...soFar, progress, results },
        progress: { text: progressText(progress), fraction: progress.fraction },
      };
    },
    resultOf: (answer, soFar) => ({
      job: soFar?.job,
      // A quick tune's answer may come before its first event.
      setup: soFar?.setup ?? answer.tune,
      results: answer.tune?.results ?? soFar?.results ?? [],
      tune: answer.tune,
      failure: answer.status === 'ok' || answer.status === 'cancelled' ? undefined : answer,
    }),
    reportOf: (answer) => (answer.tune ? undefined : answer),
  });
  if (report?.tune) useTuningView.setState({ selected: report.tune.best });
}

/** Writes a configuration into the pad, along with the space if that was only proposed. */
export async function adopt({ config }: TuneResult): Promise<void> {
  const tuned = shownTuning();
  const [{ configText }, { adoptionEdits }] = await Promise.all([
    import('../../core/tune/space'),
    import('../../core/tune/adopt'),
  ]);
  // Another program may have been chosen while those loaded.
  const latest = shownTuning();
  if (!latest?.setup || latest.setup !== tuned?.setup) return;
  const wasCurrent = isCurrent(useSession.getState(), latest);
  await applyPadEdits(adoptionEdits(latest.setup, config, usePad.getState().pad?.options));
  // The results still describe the space: only the pad's choice within it has changed.
  if (wasCurrent) setResult(tuning, latest);
  toast({ tone: 'success', message: `The pad now uses ${configText(config)}` });
}

export async function exportResults(format: 'csv' | 'json'): Promise<void> {
  const { tune, job } = shownTuning() ?? {};
  if (!tune || !job) return;
  const suggestedName = `${fileName(job.file).replace(/\..*/, '')}-tuning.${format}`;
  const path = await chooseSavePath({ suggestedName, filters: [{ name: format.toUpperCase(), extensions: [format] }] });
  if (path) await saveText(path, await (await import('../../core/tune/export')).exportTune(tune, format));
}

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
  onWorkbenchEvent,
  runActivity,
  saveText,
  setProgress,
  showPanel,
  usePad,
  useSession,
  workbench,
} from '../api';
import { changeCount } from '../session/activity';
import { toast } from '../ui';

interface TuningState {
  /** The session's change count when the tune began. */
  at: number;
  job?: Job;
  isRunning: boolean;
  setup?: TuneSetup;
  results: TuneResult[];
  progress?: TuneProgress;
  /** Once it has ended, however that was. */
  tune?: Tune;
  failure?: Failure;
  selected?: TuneResult;
  budget: string;
  sort: { key: SortKey; descending: boolean };
}

const blank = {
  job: undefined,
  setup: undefined,
  results: [],
  progress: undefined,
  tune: undefined,
  failure: undefined,
  selected: undefined,
};

export const useTuning = create<TuningState>(() => ({
  ...blank,
  at: 0,
  isRunning: false,
  budget: '',
  sort: { key: 'medianNs', descending: false },
}));

export async function runTune(resume: boolean): Promise<void> {
  const parsed = await attempt(() => ({ budget: parseBudget(useTuning.getState().budget) }));
  if (parsed.status !== 'ok') return announceFailure(parsed);
  showPanel('tuning');
  let started: Job | undefined;
  const tune = (job: Job) => {
    useTuning.setState({ ...blank, job: (started = job), at: changeCount(), isRunning: true });
    return workbench.tune({ job, budget: parsed.budget, resume });
  };
  const report = await runActivity('Tuning', tune, { reportOf: (ended) => (ended.tune ? undefined : ended) });
  if (useTuning.getState().job !== started) return;
  useTuning.setState({ isRunning: false, progress: undefined });
  if (!report) return;
  const failure = report.status === 'ok' || report.status === 'cancelled' ? undefined : report;
  useTuning.setState({
    failure,
    tune: report.tune,
    // A quick tune's answer may come before its first event.
    ...(report.tune && {
      setup: useTuning.getState().setup ?? report.tune,
      results: report.tune.results,
      selected: report.tune.best,
    }),
  });
}

/** Writes a configuration into the pad, along with the space if that was only proposed. */
export async function adopt({ config }: TuneResult): Promise<void> {
  const { setup, at } = useTuning.getState();
  if (!setup) return;
  const [{ configText }, { adoptionEdits }] = await Promise.all([
    import('../../core/tune/space'),
    import('../../core/tune/adopt'),
  ]);
  const wasCurrent = at === changeCount();
  await applyPadEdits(adoptionEdits(setup, config, usePad.getState().pad?.options));
  // The results still describe the space: only the pad's choice within it has changed.
  if (wasCurrent) useTuning.setState({ at: changeCount() });
  toast({ tone: 'success', message: `The pad now uses ${configText(config)}` });
}

export async function exportResults(format: 'csv' | 'json'): Promise<void> {
  const { tune, job } = useTuning.getState();
  if (!tune || !job) return;
  const suggestedName = `${fileName(job.file).replace(/\..*/, '')}-tuning.${format}`;
  const path = await chooseSavePath({ suggestedName, filters: [{ name: format.toUpperCase(), extensions: [format] }] });
  if (path) await saveText(path, await (await import('../../core/tune/export')).exportTune(tune, format));
}

export function followSession(): void {
  useSession.subscribe(({ file, target, device }, before) => {
    if (file !== before.file || target !== before.target || device !== before.device)
      useTuning.setState({ ...blank, isRunning: false });
  });
  onWorkbenchEvent((event) => {
    const { job, results, isRunning } = useTuning.getState();
    if (!isRunning || event.tag !== job?.tag) return;
    if (event.kind === 'tuneStarted') useTuning.setState({ setup: event.setup });
    if (event.kind !== 'tuneProgress') return;
    const { progress } = event;
    useTuning.setState({ progress, results: event.results.length > 0 ? [...results, ...event.results] : results });
    setProgress({ text: progressText(progress), fraction: progress.fraction });
  });
}

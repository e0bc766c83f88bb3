import { create } from 'zustand';
import type { HistoryContents, HistoryEntry } from '../../core/history/entry';
import type { JobComparison } from '../../core/history/sizes';
import type { Outcome } from '../../core/outcome';
import { fileName } from '../../core/pad/names';
import {
  announceFailure,
  buildNow,
  chooseTarget,
  defineTask,
  loadModel,
  loadPad,
  onWorkbenchEvent,
  replaceText,
  revealPosition,
  runTask,
  setResult,
  useSession,
  workbench,
} from '../api';
import { host } from '../host/bridge';
import { toast } from '../ui';

export interface Side {
  entry: HistoryEntry;
  contents: HistoryContents;
}

export interface Compared {
  before: Side;
  after: Side;
  /** Missing while they are being timed. */
  outcome?: Outcome<JobComparison>;
}

interface HistoryState {
  entries: HistoryEntry[];
  problem?: string;
  selectedId?: string;
  /** What the selected run is compared with. Without one, it is the run before it. */
  baselineId?: string;
}

/** It is about two stored runs, so edits leave it as it is. */
export const comparing = defineTask<Compared>('Comparing', { dependsOn: ['file', 'device'] });

export const useHistory = create<HistoryState>(() => ({ entries: [] }));

export const selectedOf = ({ entries, selectedId }: HistoryState) =>
  entries.find(({ id }) => id === selectedId) ?? entries[0];

export function baselineOf(state: HistoryState): HistoryEntry | undefined {
  const { entries, baselineId } = state;
  const selected = selectedOf(state);
  const pinned = entries.find((entry) => entry.id === baselineId && entry !== selected);
  return pinned ?? (selected && entries[entries.indexOf(selected) + 1]);
}

export const isSelectedPinned = (state: HistoryState) =>
  state.baselineId !== undefined && state.baselineId === selectedOf(state)?.id;

/** Whether a comparison is the one that Compare would make now. */
export const isOfSelection = (state: HistoryState, { before, after }: Compared) =>
  after.entry.id === selectedOf(state)?.id && before.entry.id === baselineOf(state)?.id;

export const togglePinned = () =>
  useHistory.setState((state) => ({ baselineId: isSelectedPinned(state) ? undefined : selectedOf(state)?.id }));

async function refresh(): Promise<void> {
  const { file } = useSession.getState();
  const listed = file === undefined ? undefined : await workbench.listHistory({ file });
  if (file !== useSession.getState().file) return;
  useHistory.setState(listed?.status === 'ok' ? { entries: listed.entries, problem: listed.problem } : { entries: [] });
}

async function read(entry: HistoryEntry | undefined): Promise<Side | undefined> {
  const { file } = useSession.getState();
  if (!entry || file === undefined) return undefined;
  const found = await workbench.readHistory({ file, id: entry.id });
  if (file !== useSession.getState().file) return undefined;
  if (found.status === 'ok') return { entry, contents: found.contents };
  announceFailure(found);
  return undefined;
}

/** Puts the run's texts into the editor, as edits that can be undone. Nothing is saved. */
export async function restoreSelected(): Promise<void> {
  const side = await read(selectedOf(useHistory.getState()));
  if (!side) return;
  const { entry, contents } = side;
  const program = useSession.getState().file;
  await loadPad();
  const waiting = new Map(Object.entries(contents.texts));
  // The page may reach a file only once a build has named it, and that may take the files restored before it.
  for (let count = Infinity; waiting.size > 0 && waiting.size < count;) {
    if (count < Infinity) await buildNow();
    count = waiting.size;
    const { file, files } = useSession.getState();
    if (file !== program) return;
    const reachable = [entry.padFile, file, ...Object.values(files ?? {}).flat()];
    for (const [path, text] of [...waiting].filter(([each]) => reachable.includes(each))) {
      waiting.delete(path);
      const model = await loadModel(path);
      if (!model) continue;
      const version = model.getVersionId();
      replaceText(model, text, 'form');
      if (model.getVersionId() !== version) await revealPosition({ file: path });
    }
  }
  const { kernel, launch } = entry.overrides;
  const { target } = useSession.getState();
  if (kernel !== target.kernel || launch !== target.launch) chooseTarget({ kernel, launch });
  const missed = [...waiting.keys()].map(fileName).join(', ');
  toast(
    missed
      ? { tone: 'warning', message: `Restored all but ${missed}, which the program no longer finds.` }
      : { tone: 'success', message: 'Restored that run', detail: 'Undo in each file brings back what you had.' },
  );
}

export async function compareSelected(): Promise<void> {
  const state = useHistory.getState();
  const [before, after] = await Promise.all([read(baselineOf(state)), read(selectedOf(state))]);
  if (!before || !after) return;
  const settingsOf = ({ entry, contents }: Side) => ({ unsaved: contents.texts, overrides: entry.overrides });
  await runTask(comparing, {
    initial: { before, after },
    call: (job) =>
      workbench.compareJobs({
        job: { ...job, ...settingsOf(before) },
        second: { timeoutSeconds: job.timeoutSeconds, ...settingsOf(after) },
      }),
    resultOf: (outcome) => ({ before, after, outcome }),
    reportOfBuild: () => undefined,
  });
}

export async function clearHistory(): Promise<void> {
  const { file } = useSession.getState();
  if (file === undefined) return;
  const question = {
    message: `Forget every run of ${fileName(file)}?`,
    detail: 'This cannot be undone.',
    buttons: ['Forget', 'Cancel'],
  };
  if ((await host.ask(question)) !== 0) return;
  await workbench.clearHistory({ file });
  setResult(comparing, undefined);
  await refresh();
}

export function followSession(): void {
  useSession.subscribe(({ file }, before) => {
    if (file === before.file) return;
    useHistory.setState({ entries: [], selectedId: undefined, baselineId: undefined });
    void refresh();
  });
  onWorkbenchEvent((event) => event.kind === 'historyChanged' && void refresh());
}

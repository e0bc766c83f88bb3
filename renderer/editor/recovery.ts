import type { Workspace } from '../../core/contract/app';
import { newPadText } from '../../core/pad/edit';
import { padFileOf } from '../../core/pad/names';
import { host } from '../host/bridge';
import { chooseProgram } from '../session/choices';
import { useSession } from '../session/store';
import { toast } from '../ui/toasts';
import { compareWithDisk } from './disk';
import {
  adoptDocument,
  allDocuments,
  documentOf,
  isUntitled,
  loadDocument,
  onFileChange,
  replaceText,
  textOf,
  updateDocument,
  useDocuments,
} from './documents';

/** With the write itself, a kill loses well under a second of typing. */
const keepIntervalMs = 400;

async function keep(): Promise<void> {
  const { tabs, active } = useDocuments.getState();
  const drafts = allDocuments().flatMap(({ path, model, dirty, stamp }) =>
    model && dirty ? [{ path, text: textOf(model), stamp }] : [],
  );
  const outcome = await host.keepWorkspace({ tabs, active, program: useSession.getState().file, drafts });
  if (outcome.status !== 'ok')
    toast({ tone: 'danger', message: 'Unsaved text cannot be backed up. Save your files.', detail: outcome.message });
}

/** Keeps the tabs and all unsaved text on disk from now on, so that quitting needs no questions. */
export function keepWorkspace(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const keepSoon = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      void keep();
    }, keepIntervalMs);
  };
  keepSoon();
  onFileChange(keepSoon);
  useDocuments.subscribe(keepSoon);
  window.addEventListener('beforeunload', () => void keep());
}

async function restoreDraft({ path, text, stamp }: Workspace['drafts'][number]): Promise<void> {
  const { model, stamp: diskStamp } = (await loadDocument(path, '')) ?? (await adoptDocument(path));
  if (!model) return;
  replaceText(model, text, 'disk');
  if (diskStamp === stamp || !documentOf(path)?.dirty) return;
  updateDocument(path, { stamp });
  await compareWithDisk(path);
}

export async function restoreWorkspace({ tabs, active, program, drafts }: Workspace): Promise<void> {
  await Promise.all(drafts.map(restoreDraft));
  // An empty untitled file, and a pad in which nothing was set, have neither a file nor a draft.
  const blankText = (path: string) => {
    const source = tabs.find((tab) => tab !== path && padFileOf(tab) === path);
    return source ? newPadText(source) : isUntitled(path) ? '' : undefined;
  };
  await Promise.all(tabs.map((path) => loadDocument(path, blankText(path))));
  const open = [...new Set([...tabs.filter(documentOf), ...useDocuments.getState().tabs])];
  if (program && open.includes(program)) chooseProgram(program);
  useDocuments.setState({ tabs: open, active: active && open.includes(active) ? active : open[0] });
}

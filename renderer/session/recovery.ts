import type { Workspace } from '../../core/contract/app';
import { newPadText } from '../../core/pad/edit';
import { padFileOf } from '../../core/pad/names';
import { isHeader } from '../../core/pad/owner';
import { host, onAppEvent } from '../host/bridge';
import { commitDraft } from '../ui/draft';
import { toast } from '../ui/toasts';
import { compareWithDisk } from '../editor/disk';
import {
  adoptDocument,
  allDocuments,
  documentOf,
  isEdited,
  isUntitled,
  loadDocument,
  onFileChange,
  replaceText,
  textOf,
  updateDocument,
  useDocuments,
} from '../editor/documents';
import { chooseProgram } from './choices';
import { useSession } from './store';

/** With the write itself, a kill loses well under a second of typing. */
const keepIntervalMs = 400;

async function keep(send = host.keepWorkspace): Promise<void> {
  const { tabs, active } = useDocuments.getState();
  const drafts = allDocuments().flatMap((document) => {
    const { path, model, dirty, stamp } = document;
    return model && dirty
      ? [{ path, text: textOf(model), stamp, ...(!isEdited(document) && { isUnedited: true }) }]
      : [];
  });
  const outcome = await send({ tabs, active, program: useSession.getState().file, drafts });
  if (outcome.status !== 'ok')
    toast({ tone: 'danger', message: 'Unsaved text cannot be backed up. Save your files.', detail: outcome.message });
}

/** Keeps the tabs and all unsaved text on disk from now on, so that quitting seldom needs a question. */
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
  onAppEvent('closing', () => {
    commitDraft();
    void keep(host.keepLastWorkspace);
  });
}

async function restoreDraft({ path, text, stamp, isUnedited }: Workspace['drafts'][number]): Promise<void> {
  const { model, stamp: diskStamp } = (await loadDocument(path, '')) ?? (await adoptDocument(path));
  if (!model || (isUnedited && diskStamp !== undefined)) return;
  replaceText(model, text, 'disk');
  if (isUnedited)
    return updateDocument(path, { stamp, isDeleted: true, savedVersion: model.getAlternativeVersionId() });
  if (diskStamp === stamp || !documentOf(path)?.dirty) return;
  updateDocument(path, { stamp });
  await compareWithDisk(path);
}

export async function restoreWorkspace({ tabs, active, program, drafts }: Workspace): Promise<void> {
  await Promise.all(drafts.map(restoreDraft));
  // An empty untitled file, and a pad in which nothing was set, have neither a file nor a draft.
  const blankText = (path: string) => {
    const source = tabs.find((tab) => tab !== path && !isHeader(tab) && padFileOf(tab) === path);
    return source ? newPadText(source) : isUntitled(path) ? '' : undefined;
  };
  await Promise.all(tabs.map((path) => loadDocument(path, blankText(path))));
  // Two paths may lead to one document.
  const tabOf = (path?: string) => (path === undefined ? undefined : documentOf(path)?.path);
  const open = [...new Set([...tabs.flatMap((path) => tabOf(path) ?? []), ...useDocuments.getState().tabs])];
  const shown = (path?: string) => open.find((tab) => tab === tabOf(path));
  if (shown(program)) chooseProgram(shown(program));
  useDocuments.setState({ tabs: open, active: shown(active) ?? open[0] });
}

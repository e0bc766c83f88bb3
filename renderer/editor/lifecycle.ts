import type { Outcome } from '../../core/outcome';
import { newPadText } from '../../core/pad/edit';
import { fileKind, fileName, padFileOf } from '../../core/pad/names';
import { movePad } from '../../core/pad/move';
import { host } from '../host/bridge';
import { announceFailure, chooseSavePath } from '../session/dialogs';
import { toast } from '../ui/toasts';
import {
  allDocuments,
  announceChange,
  documentOf,
  dropDocument,
  isUntitled,
  loadDocument,
  textOf,
  useDocuments,
} from './documents';
import { activeEditor } from './monaco';
import { noteRecent } from './open';
import { writeDocument } from './save';

function succeeded(outcome: Outcome): boolean {
  if (outcome.status !== 'ok') announceFailure(outcome);
  return outcome.status === 'ok';
}

/** The file, and its pad when that has no tab to speak for it. */
function withHiddenPad(path: string): string[] {
  const pad = padFileOf(path);
  return pad !== path && documentOf(pad) && !useDocuments.getState().tabs.includes(pad) ? [path, pad] : [path];
}

/** Takes documents out of the window, unsaved text and all. */
function discard(paths: string[], successor?: string): void {
  const { tabs, active } = useDocuments.getState();
  const remaining = [
    ...new Set(tabs.flatMap((tab) => (tab === paths[0] && successor ? [successor] : paths.includes(tab) ? [] : [tab]))),
  ];
  const neighbour = remaining[Math.min(tabs.indexOf(active ?? ''), remaining.length - 1)];
  useDocuments.setState({
    tabs: remaining,
    active: active && paths.includes(active) ? (successor ?? neighbour) : active,
  });
  for (const path of paths) {
    const wasDirty = documentOf(path)?.dirty;
    dropDocument(path);
    if (wasDirty) announceChange(path, 'disk');
  }
}

/** A file's settings go with it to its new name. */
async function copyPad(from: string, to: string): Promise<boolean> {
  const [oldPad, newPad] = [padFileOf(from), padFileOf(to)];
  const pad = await loadDocument(oldPad, newPadText(from));
  if (!pad?.model || (!pad.dirty && pad.stamp === undefined)) return true;
  const existing = await host.readDocument({ file: newPad });
  if (existing.status === 'ok' && existing.disk.kind !== 'missing') {
    const question = {
      message: `${fileName(newPad)} already exists.`,
      detail: `It holds the launch settings for ${fileName(to)}.`,
    };
    if ((await host.ask({ ...question, buttons: ['Replace Its Settings', 'Keep Its Settings'] })) !== 0) return true;
  }
  const text = movePad(textOf(pad.model), oldPad, newPad, { [from]: to });
  return succeeded(await host.saveDocument({ file: newPad, text, like: oldPad, replace: true }));
}

export async function saveAs(path: string): Promise<boolean> {
  // An untitled pad is saved along with its source.
  const source = allDocuments().find((other) => other.path !== path && padFileOf(other.path) === path);
  if (isUntitled(path) && source) return saveAs(source.path);
  const model = documentOf(path)?.model;
  const target = model && (await chooseSavePath({ suggestedName: fileName(path) }));
  if (!target) return false;
  if (target === path) return succeeded(await writeDocument(path));
  if (documentOf(target)?.dirty) {
    toast({ tone: 'danger', message: `${fileName(target)} is open with unsaved changes. Save or close it first.` });
    return false;
  }

  const isPad = fileKind(path) === 'pad';
  const text = isPad ? movePad(textOf(model), path, target) : textOf(model);
  if (!succeeded(await host.saveDocument({ file: target, text, like: path, replace: true }))) return false;
  if (!isPad && !(await copyPad(path, target))) return false;

  const view = activeEditor()?.saveViewState() ?? null;
  if (!(await loadDocument(target))) return false;
  discard(isUntitled(path) ? [path, padFileOf(path)] : withHiddenPad(path), target);
  activeEditor()?.restoreViewState(view);
  void noteRecent(target);
  return true;
}

export async function save(path: string): Promise<boolean> {
  if (isUntitled(path)) return saveAs(path);
  const pad = padFileOf(path);
  return succeeded(await writeDocument(path)) && (!documentOf(pad)?.dirty || succeeded(await writeDocument(pad)));
}

export async function saveAll(): Promise<void> {
  for (const { path } of allDocuments()) if (documentOf(path)?.dirty) await save(path);
}

export async function closeTab(path: string): Promise<void> {
  const { tabs } = useDocuments.getState();
  // A pad stays in force, unsaved or not, for as long as its source is open.
  if (tabs.some((tab) => tab !== path && padFileOf(tab) === path) && (isUntitled(path) || !documentOf(path)?.dirty)) {
    const remaining = tabs.filter((tab) => tab !== path);
    return useDocuments.setState(({ active }) => ({
      tabs: remaining,
      active: active === path ? remaining.find((tab) => padFileOf(tab) === path) : active,
    }));
  }
  const closing = isUntitled(path) ? [path, padFileOf(path)] : withHiddenPad(path);
  const unsaved = closing.filter((file) => documentOf(file)?.dirty);
  if (unsaved.length > 0) {
    const message = `Save the changes to ${unsaved.map(fileName).join(' and ')}?`;
    const answer = await host.ask({
      message,
      detail: 'They are lost if you do not.',
      buttons: ['Save', "Don't Save", 'Cancel'],
    });
    if (answer === 2 || (answer === 0 && !(await save(path)))) return;
  }
  discard(closing);
}

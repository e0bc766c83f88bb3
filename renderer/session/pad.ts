import { create } from 'zustand';
import type { PadEdit } from '../../core/outcome';
import { newPadText } from '../../core/pad/edit';
import { fileName, padFileOf } from '../../core/pad/names';
import type { Pad } from '../../core/pad/schema';
import { reuseEqual } from '../../core/reuse';
import { folderOf, relativePath } from '../../core/paths';
import { editablePad, editSeededPad } from '../../core/pad/unchecked';
import { reload } from '../editor/disk';
import {
  documentOf,
  endsInOutsideEdit,
  isUntitled,
  loadDocument,
  modelOf,
  replaceText,
  textOf,
} from '../editor/documents';
import type { TextModel } from '../editor/monaco';
import { revealPosition } from '../editor/reveal';
import { writeDocument } from '../editor/save';
import { toast } from '../ui/toasts';
import { chooseOpenPath } from './dialogs';
import { useSession } from './store';

const autosaveDelayMs = 300;

/** What the open program's pad says at this moment. It is not checked, and is missing while it does not parse. */
export const usePad = create<{ path?: string; pad?: Partial<Pad> }>(() => ({}));

export function loadPad(file = useSession.getState().file) {
  if (file === undefined) return undefined;
  const [path, text] = [padFileOf(file), newPadText(file)];
  // A pad with no file and no edits may be the default of another file with this stem, such as a header.
  const { model, stamp, dirty } = documentOf(path) ?? {};
  if (path !== file && model && stamp === undefined && !dirty && textOf(model) !== text)
    reload(path, { kind: 'missing' }, text);
  return loadDocument(path, text);
}

export function refreshPad(): void {
  const { file } = useSession.getState();
  const path = file && padFileOf(file);
  const model = path ? modelOf(path) : undefined;
  usePad.setState(({ pad }) => ({ path, pad: reuseEqual(pad, model && editablePad(textOf(model))) }));
}

export async function revealPad(): Promise<void> {
  const pad = await loadPad();
  if (pad) await revealPosition({ file: pad.path });
}

/** Asks for a file or folder, and gives it as the pad should name it. */
export async function choosePadPath(options: Parameters<typeof chooseOpenPath>[0]): Promise<string | undefined> {
  const chosen = await chooseOpenPath(options);
  const pad = usePad.getState().path;
  return chosen && pad && !isUntitled(pad) ? relativePath(folderOf(pad), chosen) : chosen;
}

/** For each pad, its version after the last form edit that is to be saved. */
const autosaves = new Map<string, { version: number; timer: ReturnType<typeof setTimeout> }>();

function autosave(path: string, version: number): void {
  clearTimeout(autosaves.get(path)?.timer);
  const save = async () => {
    const outcome = await writeDocument(
      path,
      () => modelOf(path)?.getVersionId() === version && documentOf(path)?.dirty === true,
    );
    if (outcome.status === 'ok') return;
    autosaves.delete(path);
    if (outcome.status !== 'cancelled')
      toast({
        tone: 'warning',
        message: outcome.message,
        detail: 'Your settings still apply, and are kept as unsaved text.',
      });
  };
  autosaves.set(path, { version, timer: setTimeout(() => void save(), autosaveDelayMs) });
}

function changeAndSave(path: string, model: TextModel, change: () => void): void {
  const holdsTyping = documentOf(path)?.dirty && autosaves.get(path)?.version !== model.getVersionId();
  change();
  if (!holdsTyping && !isUntitled(path)) autosave(path, model.getVersionId());
}

interface PadEditOptions {
  /** One of a stream of edits, as from a slider. Each run finishes before the newest value gets the next. */
  continuous?: boolean;
  /** A form's `seed`: applied first, where the pad has no value yet. */
  seed?: readonly PadEdit[];
}

/** Edits the pad's text, which rebuilds at once. The pad is then saved, unless it also holds unsaved typing. */
export async function applyPadEdits(
  edits: readonly PadEdit[],
  { continuous, seed = [] }: PadEditOptions = {},
): Promise<void> {
  // With no wait, a field goes straight from what was typed to its new value, and the run starts before React renders.
  const { path, model } = documentOf(usePad.getState().path ?? '') ?? (await loadPad()) ?? {};
  if (!path || !model) return;
  const refuse = (detail: string) =>
    toast({
      tone: 'warning',
      message: `${fileName(path)} was not changed.`,
      detail,
      actions: [{ title: 'Open the pad', run: revealPad }],
    });
  if (!editablePad(textOf(model))) return refuse('It has a syntax error, or is from a newer CLPad.');

  let edited: string;
  try {
    edited = editSeededPad(textOf(model), seed, edits);
  } catch {
    return refuse('It holds another kind of value at that place. Edit it as text.');
  }
  changeAndSave(path, model, () => replaceText(model, edited, continuous ? 'drag' : 'form'));
}

export async function undoOrRedoInPad(action: 'undo' | 'redo'): Promise<void> {
  const { path, model } = (await loadPad()) ?? {};
  if (!path || !model) return;
  if (action === 'undo' && endsInOutsideEdit(model)) {
    return toast({
      message: `Nothing more to undo: ${fileName(path)} was last changed outside this window.`,
      actions: [{ title: 'Open the pad', run: revealPad }],
    });
  }
  changeAndSave(path, model, () => void model[action]());
}

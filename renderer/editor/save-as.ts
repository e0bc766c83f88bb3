import { keepIncludes, movePad } from '../../core/pad/move';
import { extensionOf, fileKind, fileName, padFileOf, sourceExtensions } from '../../core/pad/names';
import { isHeader, isOwnPad } from '../../core/pad/owner';
import { folderOf } from '../../core/paths';
import { host } from '../host/bridge';
import { toast } from '../ui/toasts';
import { compareWithDisk } from './disk';
import { documentOf, isSameFile, isUntitled, loadDocument, noteRealPaths, textOf } from './documents';
import { activeEditor } from './monaco';
import { noteRecent } from './open';
import { ownerOfPad, ownPadOf } from './pads';
import { succeeded, writeDocument } from './save';
import { discard, withHiddenPad } from './tabs';

/** An extension that means nothing to CLPad, such as `bak`, is a role of its own. */
function roleOf(file: string): string {
  if (isHeader(file)) return 'header';
  if (fileKind(file) !== 'source') return fileKind(file);
  return sourceExtensions.includes(extensionOf(file)) ? 'kernel' : `.${extensionOf(file)}`;
}

/** Also learns where the path leads. */
async function textOnDisk(file: string): Promise<string | undefined> {
  const read = await host.readDocument({ file });
  if (read.status !== 'ok') return undefined;
  noteRealPaths({ [file]: read.realPath });
  return read.disk.kind === 'text' ? read.disk.text : undefined;
}

/** The pad that a file needs under its new name. Nothing when the default one will do. */
function padTextFor(from: string, to: string, sourceText: string): string | undefined {
  const pad = ownPadOf(from);
  if (!pad?.model) return undefined;
  const moved = movePad(textOf(pad.model), padFileOf(from), padFileOf(to), { [from]: to });
  const isInPlace = isUntitled(from) || isHeader(from);
  const text = isInPlace ? moved : keepIncludes(moved, padFileOf(to), sourceText, folderOf(from));
  return pad.dirty || pad.stamp !== undefined || text !== moved ? text : undefined;
}

async function mayReplacePad(file: string): Promise<boolean> {
  const answer = await host.ask({
    message: `${fileName(padFileOf(file))} already exists.`,
    detail: `It holds the launch settings for ${fileName(file)}.`,
    buttons: ['Replace Its Settings', 'Keep Its Settings'],
  });
  return answer === 0;
}

function refuse(message: string): false {
  toast({ tone: 'danger', message });
  return false;
}

async function write(file: string, text: string, like: string): Promise<boolean> {
  if (!succeeded(await host.saveDocument({ file, text, like, replace: true }))) return false;
  if (documentOf(file)) await compareWithDisk(file, { preferDisk: true });
  return true;
}

/** The file goes on under its new name, with its settings. Under a name such as `a.bak`, only a copy is written. */
export async function saveAs(path: string): Promise<boolean> {
  // An untitled pad is saved along with its source.
  const owner = isUntitled(path) && ownerOfPad(path);
  if (owner) return saveAs(owner);
  const model = documentOf(path)?.model;
  const target = model && (await host.chooseSavePath({ suggestedName: fileName(path), near: path }));
  if (!target) return false;
  const newPad = padFileOf(target);
  const [, existingPad] = await Promise.all([textOnDisk(target), textOnDisk(newPad)]);
  if (isSameFile(target, path)) return succeeded(await writeDocument(path));
  if (documentOf(target)?.dirty)
    return refuse(`${fileName(target)} is open with unsaved changes. Save or close it first.`);

  const text = fileKind(path) === 'pad' ? movePad(textOf(model), path, target) : textOf(model);
  const sharesPad = ownPadOf(path) !== undefined && isSameFile(newPad, padFileOf(path));
  const changesRole = roleOf(target) !== roleOf(path) && roleOf(target) !== 'kernel';
  if (sharesPad || (changesRole && !isUntitled(path))) {
    if (!(await write(target, text, path))) return false;
    toast({ tone: 'success', message: `Saved a copy as ${fileName(target)}`, detail: target });
    return true;
  }

  const padText = padTextFor(path, target, text);
  if (
    padText !== undefined &&
    existingPad !== undefined &&
    roleOf(target) !== 'kernel' &&
    !isOwnPad(target, existingPad)
  )
    return refuse(
      `${fileName(newPad)} belongs to another program, so it cannot take these settings. Choose another name.`,
    );
  if (!(await write(target, text, path))) return false;
  const isTaken = existingPad !== undefined || documentOf(newPad)?.dirty;
  if (padText !== undefined && (!isTaken || (await mayReplacePad(target)))) {
    if (!(await write(newPad, padText, padFileOf(path)))) return false;
  }

  const view = activeEditor()?.saveViewState() ?? null;
  const saved = await loadDocument(target);
  if (!saved) return false;
  discard(withHiddenPad(path), saved.path);
  activeEditor()?.restoreViewState(view);
  void noteRecent(target);
  return true;
}

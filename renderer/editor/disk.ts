import type { DiskFile } from '../../core/contract/app';
import { newPadText } from '../../core/pad/edit';
import { fileName } from '../../core/pad/names';
import { host, onAppEvent } from '../host/bridge';
import { dismissToast, toast } from '../ui/toasts';
import {
  allDocuments,
  announceChange,
  diskFacts,
  type Document,
  documentOf,
  dropDocument,
  isEdited,
  isUntitled,
  noteRealPaths,
  replaceText,
  textOf,
  updateDocument,
  useDocuments,
} from './documents';
import { ownerOfPad } from './pads';
import { inTurn } from './save';

/** Makes a document what the disk has, or what stands for a missing file. */
export function reload(path: string, disk: DiskFile, text: string | undefined): void {
  const model = documentOf(path)?.model;
  if (model && text !== undefined) replaceText(model, text, 'disk');
  else announceChange(path, 'disk');
  updateDocument(path, { ...diskFacts(disk), savedVersion: model?.getAlternativeVersionId() });
}

const toastKeyOf = ({ path }: Document) => `changed:${path}`;

function followDeletion(document: Document): void {
  const { path, model } = document;
  const owner = ownerOfPad(path);
  if (owner && !isEdited(document)) return reload(path, { kind: 'missing' }, newPadText(owner));
  if (!isEdited(document) && !useDocuments.getState().tabs.includes(path)) {
    dropDocument(path);
    return announceChange(path, 'disk');
  }
  // The editor now holds the only copy. Whether it was edited still counts if the file comes back.
  updateDocument(path, { isDeleted: true });
  if (!model) announceChange(path, 'disk');
  const detail = model && 'Save it to bring it back.';
  toast({ key: toastKeyOf(document), message: `${fileName(path)} was deleted from disk.`, detail });
}

function askWhichToKeep(document: Document, stamp: string): void {
  const { path } = document;
  toast({
    key: toastKeyOf(document),
    tone: 'warning',
    message: `${fileName(path)} changed on disk, and has unsaved changes here.`,
    actions: [
      { title: 'Keep mine', run: () => updateDocument(path, { stamp, savedVersion: undefined }) },
      { title: 'Reload from disk', run: () => compareWithDisk(path, { preferDisk: true }) },
    ],
  });
}

async function compare(file: string, preferDisk: boolean): Promise<void> {
  const path = documentOf(file)?.path;
  if (path === undefined) return announceChange(file, 'disk');
  const read = await host.readDocument({ file: path });
  const document = documentOf(path);
  if (!document || read.status !== 'ok') return;
  const { disk } = read;
  noteRealPaths({ [path]: read.realPath });
  if (disk.kind === 'missing') {
    if (document.stamp === undefined || document.isDeleted) return;
    dismissToast(toastKeyOf(document));
    return followDeletion(document);
  }

  dismissToast(toastKeyOf(document));
  if (document.isDeleted) updateDocument(path, { isDeleted: false });
  const text = disk.kind === 'text' ? disk.text : undefined;
  const isUnchanged = disk.stamp === document.stamp && (document.model || !document.isDeleted);
  if (isUnchanged && !preferDisk) return;
  const isAgreed = document.model && textOf(document.model) === text;
  if (preferDisk || isAgreed || !isEdited(document)) reload(path, disk, text);
  else askWhichToKeep(document, disk.stamp);
}

/** Brings a file in line with the disk. When both have changed, the user chooses, and nothing is lost meanwhile. */
export const compareWithDisk = (path: string, { preferDisk = false } = {}) =>
  inTurn(path, () => compare(path, preferDisk));

let otherFiles: readonly string[] = [];
let watched = '';

function updateWatched(): void {
  const files = [...new Set([...allDocuments().map(({ path }) => path), ...otherFiles])].filter(
    (path) => !isUntitled(path),
  );
  if (files.join('\0') === watched) return;
  watched = files.join('\0');
  void host.watchFiles(files).then(noteRealPaths);
}

/** Replaces the files that are watched although the window does not hold them. */
export function alsoWatch(files: readonly string[]): void {
  otherFiles = files;
  updateWatched();
}

/** Watches every file that the window holds. */
export function watchDisk(): void {
  useDocuments.subscribe(updateWatched);
  // A network file system may hide a change until the file is opened.
  window.addEventListener('focus', () => {
    for (const { path } of allDocuments()) if (!isUntitled(path)) void compareWithDisk(path);
  });
  onAppEvent('fileChanged', ({ file, realPath }) => {
    noteRealPaths({ [file]: realPath });
    void compareWithDisk(file);
  });
}

import type { DiskFile } from '../../core/contract/app';
import { newPadText } from '../../core/pad/edit';
import { fileName, padFileOf } from '../../core/pad/names';
import { host, onAppEvent } from '../host/bridge';
import { useSession } from '../session/store';
import { dismissToast, toast } from '../ui/toasts';
import {
  allDocuments,
  announceChange,
  diskFacts,
  documentOf,
  isUntitled,
  replaceText,
  updateDocument,
  useDocuments,
} from './documents';
import { inTurn } from './save';

function reload(path: string, disk: DiskFile, text: string | undefined): void {
  const model = documentOf(path)?.model;
  if (model && text !== undefined) replaceText(model, text, 'disk');
  else announceChange(path, 'disk');
  updateDocument(path, { ...diskFacts(disk), savedVersion: model?.getAlternativeVersionId() });
}

/** Brings a file in line with the disk. When both have changed, the user chooses, and nothing is lost meanwhile. */
export const compareWithDisk = (path: string, { preferDisk = false } = {}) =>
  inTurn(path, () => compare(path, preferDisk));

async function compare(path: string, preferDisk: boolean): Promise<void> {
  if (!documentOf(path)) return announceChange(path, 'disk');
  const read = await host.readDocument({ file: path });
  const document = documentOf(path);
  if (!document || read.status !== 'ok' || (diskFacts(read.disk).stamp === document.stamp && !preferDisk)) return;
  const { disk } = read;
  const key = `changed:${path}`;
  dismissToast(key);

  if (disk.kind === 'missing') {
    const source = allDocuments().find((other) => other.path !== path && padFileOf(other.path) === path);
    if (source && !document.dirty) return reload(path, disk, newPadText(source.path));
    // The editor now holds the only copy.
    updateDocument(path, { stamp: undefined, savedVersion: undefined });
    return toast({
      key,
      message: `${fileName(path)} was deleted from disk.`,
      detail: document.model && 'Save it to bring it back.',
    });
  }
  if (preferDisk || !document.dirty) return reload(path, disk, disk.kind === 'text' ? disk.text : undefined);
  toast({
    key,
    tone: 'warning',
    message: `${fileName(path)} changed on disk, and has unsaved changes here.`,
    actions: [
      { title: 'Keep mine', run: () => updateDocument(path, { stamp: disk.stamp, savedVersion: undefined }) },
      { title: 'Reload from disk', run: () => compareWithDisk(path, { preferDisk: true }) },
    ],
  });
}

/** Watches every file that the window holds, and every file of the program, in a tab or not. */
export function watchDisk(): void {
  let watched = '';
  const update = () => {
    const parts = Object.values(useSession.getState().files ?? {}).flat();
    const files = [...new Set([...allDocuments().map(({ path }) => path), ...parts])].filter(
      (path) => !isUntitled(path),
    );
    if (files.join('\0') !== watched) void host.watchFiles(files);
    watched = files.join('\0');
  };
  useDocuments.subscribe(update);
  useSession.subscribe(({ files }, before) => files !== before.files && update());
  // Network file systems report no changes.
  window.addEventListener('focus', () => {
    for (const { path } of allDocuments()) if (!isUntitled(path)) void compareWithDisk(path);
  });
  onAppEvent('fileChanged', ({ file }) => void compareWithDisk(file));
}

import { create } from 'zustand';
import type { DiskFile } from '../../core/contract/app';
import { extensionOf, fileKind } from '../../core/pad/names';
import { folderOf } from '../../core/paths';
import { smallestChange } from '../../core/editing/changes';
import type { ChangeCause } from '../../core/session/live';
import { host, startup } from '../host/bridge';
import { toast } from '../ui/toasts';
import { loadMonaco, type Monaco, type TextModel } from './monaco';
import { rangeBetween } from './positions';

/** A file that the window holds, in a tab or not. */
export interface Document {
  path: string;
  /** Missing for a binary. */
  model?: TextModel;
  /** Of the bytes last read or written. Missing while there has been no such file. */
  stamp?: string;
  /** The file that `stamp` is of has gone from the disk. */
  isDeleted?: boolean;
  /** The model's version that matches the disk, when one does. */
  savedVersion?: number;
  /** The window has text that the disk does not. */
  dirty: boolean;
  encoding?: string;
}

interface Documents {
  /** One for each file, under the path by which it was first reached. */
  documents: Record<string, Document>;
  /** Where each known path leads, through links. */
  realPaths: Record<string, string>;
  tabs: string[];
  active?: string;
  /** The files of the last session and of the command line have been opened. */
  hasStarted: boolean;
}

export const useDocuments = create<Documents>(() => ({ documents: {}, realPaths: {}, tabs: [], hasStarted: false }));

const changeListeners: ((path: string, cause: ChangeCause) => void)[] = [];
let currentCause: ChangeCause = 'typing';

export const onFileChange = (listener: (path: string, cause: ChangeCause) => void) =>
  void changeListeners.push(listener);
export const announceChange = (path: string, cause: ChangeCause) =>
  changeListeners.forEach((listener) => listener(path, cause));

export const realPathOf = (path: string) => useDocuments.getState().realPaths[path] ?? path;
export const isRealPathKnown = (path: string) => path in useDocuments.getState().realPaths || isUntitled(path);
export const isSameFile = (path?: string, other?: string) =>
  path !== undefined && other !== undefined && realPathOf(path) === realPathOf(other);

export function noteRealPaths(learnt: Record<string, string>): void {
  const { realPaths } = useDocuments.getState();
  if (Object.entries(learnt).some(([path, realPath]) => realPaths[path] !== realPath))
    useDocuments.setState({ realPaths: { ...realPaths, ...learnt } });
}

export const allDocuments = () => Object.values(useDocuments.getState().documents);
export const documentOf = (path: string): Document | undefined =>
  useDocuments.getState().documents[path] ?? allDocuments().find((document) => isSameFile(document.path, path));
export const modelOf = (path: string) => documentOf(path)?.model;
export const pathOf = (model: TextModel) => allDocuments().find((document) => document.model === model)?.path;
export const isUntitled = (path: string) => folderOf(path) === startup.untitledFolder;

/** Its text was changed here since it was last read or written. */
export const isEdited = ({ model, savedVersion }: Document) => model?.getAlternativeVersionId() !== savedVersion;

export function updateDocument(path: string, change: Partial<Document>): void {
  const before = documentOf(path);
  if (!before) return;
  const after = { ...before, ...change };
  after.dirty = isEdited(after) || Boolean(after.model && after.isDeleted);
  if (after.dirty === before.dirty && Object.keys(change).length === 0) return;
  useDocuments.setState(({ documents }) => ({ documents: { ...documents, [after.path]: after } }));
}

/** JSON support starts a worker and checks every edit, so a pad gets it only once it is looked at. */
const whenShown = new WeakMap<TextModel, () => void>();

useDocuments.subscribe(({ active = '' }) => {
  const model = modelOf(active);
  if (model) whenShown.get(model)?.();
});

function languageOf(path: string): string {
  if (fileKind(path) === 'pad') return 'plaintext';
  return extensionOf(path) === 'ptx' ? 'ptx' : 'opencl';
}

/** What a document remembers of the bytes on disk. */
export const diskFacts = (disk: DiskFile): Pick<Document, 'stamp' | 'encoding' | 'isDeleted'> => ({
  isDeleted: false,
  stamp: disk.kind === 'missing' ? undefined : disk.stamp,
  encoding: disk.kind === 'text' ? disk.encoding : undefined,
});

function addDocument(monaco: Monaco, path: string, text: string | undefined, disk: DiskFile): Document {
  const model =
    text === undefined ? undefined : monaco.editor.createModel(text, languageOf(path), monaco.Uri.file(path));
  if (model && fileKind(path) === 'pad') whenShown.set(model, () => monaco.editor.setModelLanguage(model, 'json'));
  model?.onDidChangeContent(() => {
    updateDocument(path, {});
    announceChange(path, currentCause);
  });
  const document: Document = {
    path,
    model,
    ...diskFacts(disk),
    savedVersion: model?.getAlternativeVersionId(),
    dirty: false,
  };
  useDocuments.setState(({ documents }) => ({ documents: { ...documents, [path]: document } }));
  return document;
}

/** Reads a file once. When there is no such file it starts as `newText`; without that, the user is told. */
export async function loadDocument(path: string, newText?: string): Promise<Document | undefined> {
  if (documentOf(path)) return documentOf(path);
  const [monaco, read] = await Promise.all([loadMonaco(), host.readDocument({ file: path })]);
  if (read.status === 'ok') noteRealPaths({ [path]: read.realPath });
  if (documentOf(path)) return documentOf(path);
  if (read.status === 'ok' && read.disk.kind !== 'missing') {
    return addDocument(monaco, path, read.disk.kind === 'text' ? read.disk.text : undefined, read.disk);
  }
  if (newText !== undefined && read.status === 'ok') return addDocument(monaco, path, newText, read.disk);
  const message =
    read.status === 'ok'
      ? `Cannot open ${path}: there is no such file. It may have been moved or deleted.`
      : read.message;
  toast({ tone: 'danger', message });
  return undefined;
}

/** Holds text whose file cannot be read, so that it can still be saved elsewhere. */
export const adoptDocument = async (path: string) => addDocument(await loadMonaco(), path, '', { kind: 'missing' });

/** A file's model, without a tab. The file must be open, or be one that an open file refers to. */
export const loadModel = async (path: string) => (await loadDocument(path))?.model;

export function dropDocument(path: string): void {
  const { [path]: dropped, ...documents } = useDocuments.getState().documents;
  useDocuments.setState({ documents });
  dropped?.model?.dispose();
}

/** For each model, the versions that text from the disk made. */
const outsideVersions = new WeakMap<TextModel, Set<number>>();

/** Whether an Undo would take back a change that was made outside this window. */
export const endsInOutsideEdit = (model: TextModel) =>
  outsideVersions.get(model)?.has(model.getAlternativeVersionId()) ?? false;

/** Makes an undoable edit. A drag's edits undo as one. */
export function editModel(
  model: TextModel,
  edits: Parameters<TextModel['pushEditOperations']>[1],
  cause: ChangeCause,
): void {
  if (cause !== 'drag') model.pushStackElement();
  currentCause = cause;
  try {
    model.pushEditOperations(null, edits, () => null);
  } finally {
    currentCause = 'typing';
  }
  if (cause !== 'drag') model.pushStackElement();
  if (cause === 'disk')
    outsideVersions.set(model, (outsideVersions.get(model) ?? new Set<number>()).add(model.getAlternativeVersionId()));
}

export function replaceText(model: TextModel, newText: string, cause: ChangeCause): void {
  const { start, end, text } = smallestChange(model.getValue(), newText.replace(/\r\n|\r|\n/g, model.getEOL()));
  if (start === end && text === '') return;
  const range = rangeBetween(model.getPositionAt(start), model.getPositionAt(end));
  editModel(model, [{ range, text }], cause);
}

const texts = new WeakMap<TextModel, { version: number; text: string }>();

/** Remembered by version, so that a large unsaved header is not copied for every keystroke elsewhere. */
export function textOf(model: TextModel): string {
  const known = texts.get(model);
  if (known?.version === model.getVersionId()) return known.text;
  const text = model.getValue();
  texts.set(model, { version: model.getVersionId(), text });
  return text;
}

/** Editor text that stands in for files. */
export function unsavedTexts(): Record<string, string> {
  return Object.fromEntries(
    allDocuments().flatMap(({ path, model, dirty }) =>
      model && (dirty || isUntitled(path)) ? [[path, textOf(model)]] : [],
    ),
  );
}

export function showTab(path: string): void {
  useDocuments.setState(({ tabs }) => ({ tabs: tabs.includes(path) ? tabs : [...tabs, path], active: path }));
}

import type { Json, PadEdit, PadPath } from '../outcome';
import { editPad } from './edit';
import { editablePad, isObject, valueAt } from './unchecked';
import { folderOf, relativePath, resolvePath } from '../paths';

const keysOf = (value: Json | undefined) =>
  Array.isArray(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [];

/** Every place in a pad that may hold a path. */
function pathPlaces(pad: Json): PadPath[] {
  const inside = (path: PadPath) => keysOf(valueAt(pad, path)).map((key) => [...path, key]);
  const buffers = [[], ...inside(['launches'])].flatMap((home) => inside([...home, 'buffers']));
  return [
    ['binary'],
    ...['sources', 'prelude', 'includePaths', 'libraries'].flatMap((key) => inside([key])),
    ...buffers.flatMap((buffer) => ['init', 'expect'].map((key) => [...buffer, key, 'file'])),
  ];
}

/** A pad's text for a new place, naming the same files as before, except those that `renamed` gives new paths. */
export function movePad(text: string, from: string, to: string, renamed: Record<string, string> = {}): string {
  const pad = editablePad(text);
  if (!pad) return text;
  const edits = pathPlaces(pad).flatMap((path): PadEdit[] => {
    const written = valueAt(pad, path);
    if (typeof written !== 'string') return [];
    const file = resolvePath(folderOf(from), written);
    const value = file === written && !renamed[file] ? written : relativePath(folderOf(to), renamed[file] ?? file);
    return value === written ? [] : [{ path, value }];
  });
  return editPad(text, edits);
}

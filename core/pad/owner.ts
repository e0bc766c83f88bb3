// a.cl, a.h and a.bak all lead to a.clpad.json, which holds the settings of at most one of them.
import { folderOf, resolvePath } from '../paths';
import { extensionOf, fileKind, fileName, padFileOf } from './names';
import { editablePad } from './unchecked';

export const isHeader = (file: string) => ['h', 'clh', 'hpp', 'inc'].includes(extensionOf(file));

/** Whether the pad at `padFileOf(file)`, which has this text, holds that file's settings. */
export function isOwnPad(file: string, padText: string): boolean {
  if (fileKind(file) === 'pad') return false;
  const pad = editablePad(padText);
  if (!pad) return padText.includes(JSON.stringify(fileName(file)));
  const folder = folderOf(padFileOf(file));
  return [pad.sources, pad.binary]
    .flat()
    .some((path) => typeof path === 'string' && resolvePath(folder, path.replaceAll('\\', '/')) === file);
}

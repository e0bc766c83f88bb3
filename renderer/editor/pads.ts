import { padFileOf } from '../../core/pad/names';
import { isOwnPad } from '../../core/pad/owner';
import { allDocuments, type Document, documentOf, isUntitled, textOf } from './documents';

/** The pad that holds a file's settings, if the window has it. A header named like a program has none. */
export function ownPadOf(file: string): Document | undefined {
  const pad = documentOf(padFileOf(file));
  if (!pad?.model || pad.path === file) return undefined;
  return isUntitled(file) || isOwnPad(file, textOf(pad.model)) ? pad : undefined;
}

/** The open file whose settings a pad holds. */
export function ownerOfPad(path: string): string | undefined {
  const pad = documentOf(path);
  return pad && allDocuments().find((other) => ownPadOf(other.path) === pad)?.path;
}

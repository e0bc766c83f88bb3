import { padFileOf } from '../../core/pad/names';
import type { Session } from '../../core/session/state';
import { isRealPathKnown, isSameFile } from '../editor/documents';

/** Every file that the program is known to be made of. */
export const partsOf = ({ file, files }: Session): string[] =>
  file === undefined ? [] : [...new Set([file, padFileOf(file), ...Object.values(files ?? {}).flat()])];

/** The program's own path for a file, which may have been opened through a link. */
export const partNamed = (session: Session, path: string) => partsOf(session).find((part) => isSameFile(part, path));

/** Until the program's files are listed, and it is known where their paths lead, any file may be one of them. */
export const mayBePart = (session: Session, path: string) =>
  session.file !== undefined &&
  (!session.files || partsOf(session).some((part) => isSameFile(part, path) || !isRealPathKnown(part)));

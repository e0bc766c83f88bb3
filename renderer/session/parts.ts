import { padFileOf } from '../../core/pad/names';
import type { Session } from '../../core/session/state';

/** Every file that the program is known to be made of. */
export const partsOf = ({ file, files }: Session): string[] =>
  file === undefined ? [] : [...new Set([file, padFileOf(file), ...Object.values(files ?? {}).flat()])];

/** Until a report lists the program's files, any file may be one of them. */
export const mayBePart = (session: Session, path: string) =>
  session.file !== undefined && (!session.files || partsOf(session).includes(path));

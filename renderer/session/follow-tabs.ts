import { isHeader } from '../../core/pad/owner';
import { isSameFile, useDocuments } from '../editor/documents';
import { ownerOfPad } from '../editor/pads';
import { chooseProgram } from './choices';
import { partNamed } from './parts';
import { useSession } from './store';

/** For each header, prelude or linked source, the program that last used it. */
const users = new Map<string, string>();

function programFor(active: string, tabs: string[]): string {
  const session = useSession.getState();
  const open = session.file !== undefined && tabs.includes(session.file) ? session.file : undefined;
  if (open && partNamed(session, active)) return open;
  const user = [...users].find(([part]) => isSameFile(part, active))?.[1] ?? ownerOfPad(active);
  if (user && tabs.includes(user)) return user;
  return open && isHeader(active) ? open : active;
}

/** Makes the active tab the program that is built, unless it is only a part of one. */
export function followTabs(): void {
  useSession.subscribe(({ file, files }, before) => {
    if (!file || !files || files === before.files) return;
    for (const [part, user] of users) if (user === file) users.delete(part);
    for (const part of [...files.sources, ...files.headers]) if (part !== file) users.set(part, file);
  });
  useDocuments.subscribe(({ active, tabs }, before) => {
    if (active !== before.active || tabs !== before.tabs) chooseProgram(active && programFor(active, tabs));
  });
}

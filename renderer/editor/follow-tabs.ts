import { extensionOf, padFileOf } from '../../core/pad/names';
import { chooseProgram } from '../session/choices';
import { useSession } from '../session/store';
import { useDocuments } from './documents';

const headerExtensions = ['h', 'clh', 'hpp', 'inc'];

/** For each header, prelude or linked source, the program that last used it. */
const owners = new Map<string, string>();

function programFor(active: string, tabs: string[]): string {
  const { file, files } = useSession.getState();
  const open = file !== undefined && tabs.includes(file) ? file : undefined;
  if (
    open &&
    (active === open ||
      active === padFileOf(open) ||
      Object.values(files ?? {})
        .flat()
        .includes(active))
  )
    return open;
  const owner = owners.get(active) ?? tabs.find((tab) => tab !== active && padFileOf(tab) === active);
  if (owner && tabs.includes(owner)) return owner;
  return open && headerExtensions.includes(extensionOf(active)) ? open : active;
}

/** Makes the active tab the program that is built, unless it is only a part of one. */
export function followTabs(): void {
  useSession.subscribe(({ file, files }, before) => {
    if (!file || !files || files === before.files) return;
    for (const [part, owner] of owners) if (owner === file) owners.delete(part);
    for (const part of [...files.sources, ...files.headers]) if (part !== file) owners.set(part, file);
  });
  useDocuments.subscribe(({ active, tabs }, before) => {
    if (active !== before.active || tabs !== before.tabs) chooseProgram(active && programFor(active, tabs));
  });
}

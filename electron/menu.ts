import { app, type BrowserWindow, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { type MenuEntry, menuNames, type MenuRole } from '../core/contract/app';

const isMac = process.platform === 'darwin';
const separator: Item = { type: 'separator' };

const builtIn: Record<MenuEntry['menu'], Item[]> = {
  File: isMac ? [] : [{ role: 'quit' }],
  Edit: [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, ...(isMac ? [{ role: 'selectAll' } as const] : [])],
  View: [
    { role: 'zoomIn', accelerator: 'CmdOrCtrl+=' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
  ],
  Run: [],
  Help: isMac ? [] : [{ role: 'about' }],
};

function itemsOf(entries: MenuEntry[], run: (id: string) => void): Item[] {
  const items: Item[] = [];
  const submenus = new Map<string, Item[]>();
  entries.forEach(({ id, title, group, submenu, shortcut, enabled, checked }, index) => {
    if (index > 0 && entries[index - 1]?.group !== group) items.push(separator);
    const item: Item = {
      id,
      label: title.replaceAll('&', '&&'),
      enabled,
      ...(checked !== undefined && { type: 'checkbox', checked }),
      accelerator: shortcut?.replace('Mod', 'CmdOrCtrl'),
      // The page handles keys, so that a shortcut sees the same state as a button does.
      registerAccelerator: false,
      click: () => run(id),
    };
    if (submenu === undefined) items.push(item);
    else if (submenus.has(submenu)) submenus.get(submenu)?.push(item);
    else items.push({ label: submenu, submenu: submenus.set(submenu, [item]).get(submenu) });
  });
  return items;
}

export function pressMenuRole(role: MenuRole, window: BrowserWindow): void {
  const items = Menu.getApplicationMenu()?.items.flatMap(({ submenu }) => submenu?.items ?? []);
  items?.find((item) => item.role?.toLowerCase() === role.toLowerCase())?.click(undefined, window, window.webContents);
}

let shown: MenuEntry[] | undefined;

export function showContextMenu(isEditable: boolean, commands: string[], run: (id: string) => void): void {
  const clipboard: Item[] = isEditable ? [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }] : [{ role: 'copy' }];
  const own = itemsOf(shown?.filter(({ id }) => commands.includes(id)) ?? [], run);
  Menu.buildFromTemplate([...clipboard, ...(own.length > 0 ? [separator] : []), ...own]).popup();
}

/** Shows the page's commands as the application menu. */
export function showMenu(entries: MenuEntry[], run: (id: string) => void): void {
  // Replacing the menu closes it under the pointer, so a change of state is made in place.
  const before = shown;
  shown = entries;
  if (
    before?.length === entries.length &&
    entries.every(({ id, title }, index) => id === before[index]?.id && title === before[index].title)
  ) {
    entries.forEach(({ id, enabled, checked }, index) => {
      // A check mark flips by itself when clicked, so it is always set again.
      if (enabled === before[index]?.enabled && checked === undefined) return;
      Object.assign(Menu.getApplicationMenu()?.getMenuItemById(id) ?? {}, { enabled, checked: checked ?? false });
    });
    return;
  }
  app.setAboutPanelOptions({ applicationName: 'CLPad', applicationVersion: app.getVersion() });
  const menus = menuNames.map((name): Item => {
    const own = itemsOf(
      entries.filter(({ menu }) => menu === name),
      run,
    );
    const rest = builtIn[name];
    return { label: `&${name}`, submenu: [...own, ...(own.length > 0 && rest.length > 0 ? [separator] : []), ...rest] };
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus] : menus));
}

import { type MenuRole, menuRoles } from '../../core/contract/app';
import { host, startup } from '../host/bridge';
import type { Command } from './registry';

const items: Record<MenuRole, Pick<Command, 'title' | 'menu' | 'shortcut'>> = {
  zoomIn: { title: 'Zoom In', menu: 'View', shortcut: 'Mod+=' },
  zoomOut: { title: 'Zoom Out', menu: 'View', shortcut: 'Mod+-' },
  resetZoom: { title: 'Reset Zoom to Actual Size', menu: 'View', shortcut: 'Mod+0' },
  togglefullscreen: { title: 'Toggle Full Screen', menu: 'View', shortcut: startup.isMac ? 'Ctrl+Mod+F' : 'F11' },
  about: { title: 'About CLPad', menu: 'Help' },
  quit: { title: 'Quit', menu: 'Help', shortcut: 'Mod+Q' },
};

/** For the palette alone: the native menu has these already, and handles their keys. */
export const roleCommands = menuRoles.map((role): Command => ({
  id: role,
  ...items[role],
  run: () => host.pressMenuRole(role),
}));

import { Command as Menu } from 'cmdk';
import { Check, Search } from 'lucide-react';
import { useSession } from '../session/store';
import { closeDialog, Dialog, showDialog } from '../ui/dialog';
import { commandsInMenuOrder, isEnabled, runCommand, shortcutText } from './commands';
import type { Command } from './registry';

const menuOrder = ['Run', 'File', 'View', 'Edit', 'Help'];

/** The likeliest commands first, and submenus' long lists last. */
const rankOf = ({ menu, submenu }: Command) => menuOrder.indexOf(menu) + (submenu ? menuOrder.length : 0);

export const showPalette = () => showDialog(<Palette />);

function Palette() {
  const session = useSession();
  const commands = commandsInMenuOrder().filter(
    (command) => command.id !== 'view.palette' && isEnabled(command, session),
  );
  return (
    <Dialog className="palette" label="Command palette">
      <Menu label="Search commands" loop>
        <div className="palette-search row">
          <Search />
          <Menu.Input placeholder="Type a command…" />
        </div>
        <Menu.List label="Commands">
          <Menu.Empty>No command matches.</Menu.Empty>
          {commands
            .sort((a, b) => rankOf(a) - rankOf(b))
            .map(({ id, title, submenu, shortcut, icon: Icon, checked }) => (
              <Menu.Item
                key={id}
                value={submenu ? `${submenu}: ${title}` : title}
                onSelect={() => {
                  // Closing first gives the focus back to where the command should act.
                  closeDialog();
                  runCommand(id);
                }}
              >
                <span className="palette-icon">{checked?.(session) ? <Check /> : Icon && <Icon />}</span>
                <span className="grow truncate">
                  {submenu && <span className="muted">{submenu}: </span>}
                  {title}
                </span>
                {shortcut && <kbd>{shortcutText(shortcut)}</kbd>}
              </Menu.Item>
            ))}
        </Menu.List>
      </Menu>
    </Dialog>
  );
}

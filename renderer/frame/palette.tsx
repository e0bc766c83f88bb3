import { Command as Menu, defaultFilter } from 'cmdk';
import { Check, Search } from 'lucide-react';
import { useSession } from '../session/store';
import { closeDialog, Dialog, showDialog } from '../ui/dialog';
import { commandsInMenuOrder, isEnabled, perform, shortcutText } from './commands';
import type { Command } from './registry';
import { roleCommands } from './role-commands';

const menuOrder = ['Run', 'File', 'View', 'Edit', 'Help'];

/** The likeliest commands first, and submenus' long lists last. */
const rankOf = ({ menu, submenu }: Command) => menuOrder.indexOf(menu) + (submenu ? menuOrder.length : 0);

/** Every word must be in the title, in any order. With scattered letters, Enter would do something unasked for. */
function scoreOf(_id: string, search: string, [title = '']: string[] = []): number {
  const words = search.toLowerCase().trim().split(/\s+/);
  if (!words.every((word) => title.toLowerCase().includes(word))) return 0;
  return [...words, search.trim()].reduce((score, part) => score + defaultFilter(title, part), 0);
}

export const showPalette = () => showDialog(<Palette />);

function Palette() {
  const session = useSession((whole) => whole);
  const commands = [...commandsInMenuOrder(), ...roleCommands].filter(
    (command) => command.id !== 'view.palette' && isEnabled(command, session),
  );
  return (
    <Dialog className="palette" label="Command palette">
      <Menu label="Search commands" filter={scoreOf} loop>
        <div className="palette-search row">
          <Search />
          <Menu.Input placeholder="Type a command…" />
        </div>
        <Menu.List label="Commands">
          <Menu.Empty>No command matches.</Menu.Empty>
          {commands
            .sort((a, b) => rankOf(a) - rankOf(b))
            .map((command) => {
              const { id, title, submenu, shortcut, icon: Icon, checked } = command;
              return (
                <Menu.Item
                  key={id}
                  value={id}
                  keywords={[submenu ? `${submenu}: ${title}` : title]}
                  onSelect={() => {
                    // Closing first gives the focus back to where the command should act.
                    closeDialog();
                    perform(command);
                  }}
                >
                  <span className="palette-icon">{checked?.(session) ? <Check /> : Icon && <Icon />}</span>
                  <span className="grow truncate">
                    {submenu && <span className="muted">{submenu}: </span>}
                    {title}
                  </span>
                  {shortcut && <kbd>{shortcutText(shortcut)}</kbd>}
                </Menu.Item>
              );
            })}
        </Menu.List>
      </Menu>
    </Dialog>
  );
}

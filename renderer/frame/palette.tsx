import { Command as Menu } from 'cmdk';
import { Check, Search } from 'lucide-react';
import { menuNames } from '../../core/contract/app';
import { useSession } from '../session/store';
import { commandsInMenuOrder, isEnabled, runCommand, shortcutText } from './commands';

function open(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
  dialog?.querySelector('input')?.focus();
}

export default function Palette({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const commands = commandsInMenuOrder().filter((command) => command.id !== 'view.palette' && isEnabled(command, session));
  return (
    <dialog className="palette" aria-label="Command palette" closedby="any" ref={open} onClose={onClose}>
      <Menu label="Search commands" loop>
        <div className="palette-search row">
          <Search />
          <Menu.Input placeholder="Type a command…" />
        </div>
        <Menu.List label="Commands">
          <Menu.Empty>No command matches.</Menu.Empty>
          {menuNames.flatMap((menu) =>
            commands
              .filter((command) => command.menu === menu)
              .map(({ id, title, submenu, shortcut, icon: Icon, checked }) => (
                <Menu.Item
                  key={id}
                  value={submenu ? `${submenu}: ${title}` : title}
                  onSelect={() => {
                    // Closing first gives the focus back to where the command should act.
                    document.querySelector<HTMLDialogElement>('dialog.palette')?.close();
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
              )),
          )}
        </Menu.List>
      </Menu>
    </dialog>
  );
}

import { Search } from 'lucide-react';
import { DevicePicker, LiveSwitch, TargetPicker } from '../session/pickers';
import { useSettledSession } from '../session/settled';
import { Button, IconButton } from '../ui';
import { commandsInMenuOrder, isEnabled, runCommand, shortcutText, useCommandsVersion } from './commands';
import type { Command } from './registry';

function CommandButton({ command, variant = 'ghost' }: { command: Command; variant?: 'primary' | 'ghost' }) {
  const { id, title, toolbarTitle = title, shortcut, icon } = command;
  // The command itself is checked again when it is run.
  const enabled = useSettledSession((session) => isEnabled(command, session));
  return (
    <Button
      variant={variant}
      icon={icon}
      disabled={!enabled}
      title={shortcut ? `${title} (${shortcutText(shortcut)})` : title}
      onClick={() => runCommand(id)}
    >
      {toolbarTitle}
    </Button>
  );
}

export function Toolbar() {
  useCommandsVersion();
  const commands = commandsInMenuOrder();
  const buttons = (belongs: (command: Command) => boolean, variant?: 'primary') =>
    commands.filter(belongs).map((command) => <CommandButton key={command.id} command={command} variant={variant} />);
  return (
    <header>
      <h1 className="visually-hidden">CLPad</h1>
      <div className="toolbar" role="toolbar" aria-label="Main">
        <DevicePicker />
        <TargetPicker />
        <span className="toolbar-divider" />
        {buttons(({ id }) => id === 'run.run', 'primary')}
        {buttons(({ id }) => id === 'run.stop')}
        <LiveSwitch />
        <span className="toolbar-divider" />
        {buttons(({ toolbar }) => toolbar === true)}
        <span className="grow" />
        {buttons(({ toolbar }) => toolbar === 'end')}
        <IconButton
          icon={Search}
          label={`Command palette (${shortcutText('Mod+Shift+P')})`}
          onClick={() => runCommand('view.palette')}
        />
      </div>
    </header>
  );
}

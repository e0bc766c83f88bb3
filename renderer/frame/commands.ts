import { create } from 'zustand';
import type { MenuEntry } from '../../core/contract/app';
import { isShortcut, shortcutLabel } from '../../core/editing/shortcut';
import { host, onAppEvent, startup } from '../host/bridge';
import { useSession } from '../session/store';
import { useDialog } from '../ui/dialog';
import { commitDraft } from '../ui/draft';
import { uncover } from './layout';
import { allCommands, type Command } from './registry';

/** Long enough that a quick run does not touch the native menu at all. */
const menuDelayMs = 100;

export const useCommandsVersion = create(() => 0);

/** Asks every command again whether it is enabled. */
export const refreshCommands = () => useCommandsVersion.setState((version) => version + 1, true);

export const isEnabled = (command: Command, session = useSession.getState()) => command.enabled?.(session) ?? true;

export function perform(command: Command): void {
  // What was typed into a field counts before Run or Save does. The Edit menu acts on the typing itself.
  if (command.menu !== 'Edit') commitDraft();
  if (!isEnabled(command)) return;
  // Nothing is edited or run out of sight, behind the welcome page. A setting shows no result.
  const actsOnProgram = (command.menu === 'Edit' || command.menu === 'Run') && !command.checked;
  if (actsOnProgram && useSession.getState().file !== undefined) uncover();
  command.run();
  if (command.checked) refreshCommands();
}

export function runCommand(id: string): void {
  const command = allCommands().find((other) => other.id === id);
  if (command) perform(command);
}

export const shortcutText = (shortcut: string) => shortcutLabel(shortcut, startup.isMac);

export const commandsInMenuOrder = () => allCommands().sort((a, b) => (a.group ?? '5').localeCompare(b.group ?? '5'));

function onKeyDown(event: KeyboardEvent): void {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && !/^F\d/.test(event.key)) return;
  if (event.getModifierState('AltGraph') || useDialog.getState().dialog) return;
  const command = allCommands().find(({ shortcut }) => shortcut && isShortcut(shortcut, event, startup.isMac));
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  runCommand(command.id);
}

let sentMenu = '';

function sendMenu(): void {
  const session = useSession.getState();
  const entries = commandsInMenuOrder().map((command): MenuEntry => {
    const { id, title, menu, group = '5', submenu, shortcut } = command;
    return {
      id,
      title,
      menu,
      group,
      submenu,
      shortcut,
      enabled: isEnabled(command),
      checked: command.checked?.(session),
    };
  });
  const text = JSON.stringify(entries);
  if (text !== sentMenu) void host.setMenu(entries);
  sentMenu = text;
}

/** Connects the commands to the keyboard and the application menu. */
export function connectCommands(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const sendSoon = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      sendMenu();
    }, menuDelayMs);
  };
  sendSoon();
  useSession.subscribe(sendSoon);
  useCommandsVersion.subscribe(sendSoon);
  window.addEventListener('keydown', onKeyDown, { capture: true });
  onAppEvent('command', ({ id }) => {
    runCommand(id);
    // A native check mark flips by itself when clicked, whatever the command did.
    sentMenu = '';
    sendSoon();
  });
}

import { create } from 'zustand';
import type { MenuEntry } from '../../core/contract/app';
import { host, onAppEvent, startup } from '../host/bridge';
import { useSession } from '../session/store';
import { allCommands, type Command } from './registry';

/** Long enough that a quick run does not touch the native menu at all. */
const menuDelayMs = 100;

export const useCommandsVersion = create(() => 0);

/** Asks every command again whether it is enabled. */
export const refreshCommands = () => useCommandsVersion.setState((version) => version + 1, true);

export const isEnabled = (command: Command, session = useSession.getState()) => command.enabled?.(session) ?? true;

export function runCommand(id: string): void {
  const command = allCommands().find((other) => other.id === id);
  if (!command || !isEnabled(command)) return;
  command.run();
  if (command.checked) refreshCommands();
}

export function shortcutText(shortcut: string): string {
  if (!startup.isMac) return shortcut.replace('Mod', 'Ctrl');
  return shortcut.replace('Mod+', '⌘').replace('Shift+', '⇧').replace('Alt+', '⌥').replace('Ctrl+', '⌃');
}

export const commandsInMenuOrder = () => allCommands().sort((a, b) => (a.group ?? '5').localeCompare(b.group ?? '5'));

function matches(shortcut: string, event: KeyboardEvent): boolean {
  const parts = shortcut.replace('Mod', startup.isMac ? 'Meta' : 'Ctrl').split('+');
  const held = { Ctrl: event.ctrlKey, Meta: event.metaKey, Alt: event.altKey, Shift: event.shiftKey };
  // With Alt, or on a layout without Latin letters, the key's place stands in for its character.
  const isPlain = /^([a-z.,]|\w{2,})$/i.test(event.key);
  const key = isPlain ? event.key : event.code.replace(/^(Key|Digit)/, '');
  return (
    key.toLowerCase() === parts.at(-1)?.toLowerCase() &&
    Object.entries(held).every(([name, down]) => parts.includes(name) === down)
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && !/^F\d/.test(event.key)) return;
  if (event.getModifierState('AltGraph')) return;
  const command = allCommands().find(({ shortcut }) => shortcut && matches(shortcut, event));
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  // What was typed into a field counts before Run or Save does.
  const focused = document.activeElement;
  if (focused instanceof HTMLInputElement && focused.classList.contains('field') && command.menu !== 'Edit') {
    focused.blur();
    focused.focus();
    setTimeout(() => runCommand(command.id));
  } else runCommand(command.id);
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

type KeyPress = Record<'key' | 'code', string> & Record<'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey', boolean>;

/** A shortcut such as `Mod+Shift+B`, as this system's keyboard names it. */
export function shortcutLabel(shortcut: string, isMac: boolean): string {
  if (!isMac) return shortcut.replace('Mod', 'Ctrl');
  return shortcut.replace('Mod+', '⌘').replace('Shift+', '⇧').replace('Alt+', '⌥').replace('Ctrl+', '⌃');
}

export function isShortcut(shortcut: string, event: KeyPress, isMac: boolean): boolean {
  const parts = shortcut.replace('Mod', isMac ? 'Meta' : 'Ctrl').split('+');
  const held = { Ctrl: event.ctrlKey, Meta: event.metaKey, Alt: event.altKey, Shift: event.shiftKey };
  // With Alt, or on a layout without Latin letters, the key's place stands in for its character.
  const isPlain = /^([a-z.,]|\w{2,})$/i.test(event.key);
  const key = isPlain ? event.key : event.code.replace(/^(Key|Digit)/, '');
  return (
    key.toLowerCase() === parts.at(-1)?.toLowerCase() &&
    Object.entries(held).every(([name, down]) => parts.includes(name) === down)
  );
}

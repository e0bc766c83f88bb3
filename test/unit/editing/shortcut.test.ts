import { expect, test } from 'vitest';
import { isShortcut } from '../../../core/editing/shortcut';

test('a shortcut takes exactly its modifiers, on any keyboard layout', () => {
  const press = { key: 'b', code: 'KeyB', ctrlKey: true, metaKey: false, altKey: false, shiftKey: false };
  expect(isShortcut('Mod+B', press, false)).toBe(true);
  expect(isShortcut('Mod+B', press, true)).toBe(false);
  expect(isShortcut('Mod+B', { ...press, shiftKey: true }, false)).toBe(false);
  expect(isShortcut('Mod+B', { ...press, key: 'и' }, false)).toBe(true);
});

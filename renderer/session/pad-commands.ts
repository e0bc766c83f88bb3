import { FileSliders } from 'lucide-react';
import { editorAction, hasText } from '../editor/commands';
import type { Command } from '../frame/registry';
import { revealPad, undoOrRedoInPad } from './pad';

/** Undo goes to what has the focus: a field being typed in, the pad behind a form, or else the source. */
function undoOrRedo(action: 'undo' | 'redo'): void {
  const focused = document.activeElement;
  if (focused?.matches('#panel-launch *:not([data-draft]), #panel-options *:not([data-draft])'))
    void undoOrRedoInPad(action);
  else if (focused?.matches('input, textarea:not(.inputarea)')) document.execCommand(action);
  else editorAction(action);
}

const inEditMenu = { menu: 'Edit', group: '1', enabled: hasText } as const;

export const padCommands: Command[] = [
  {
    id: 'file.openPad',
    title: 'Edit the Pad as Text',
    menu: 'File',
    group: '1',
    shortcut: 'Mod+,',
    icon: FileSliders,
    enabled: (session) => session.file !== undefined,
    run: revealPad,
  },
  { ...inEditMenu, id: 'edit.undo', title: 'Undo', shortcut: 'Mod+Z', run: () => undoOrRedo('undo') },
  { ...inEditMenu, id: 'edit.redo', title: 'Redo', shortcut: 'Mod+Shift+Z', run: () => undoOrRedo('redo') },
];

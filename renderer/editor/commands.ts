import { FilePlus, FolderOpen, Save, Search } from 'lucide-react';
import { uncover } from '../frame/layout';
import type { Command } from '../frame/registry';
import { host, startup } from '../host/bridge';
import { isUntitled, modelOf, useDocuments } from './documents';
import { closeTab, save, saveAll } from './lifecycle';
import { useEditorSettings } from './editor-panel';
import { activeEditor, loadMonaco } from './monaco';
import { chooseAndOpen, newFile, openFiles, useRecent } from './open';
import { revealPosition } from './reveal';
import { saveAs } from './save-as';

const activePath = () => useDocuments.getState().active ?? '';
const hasTab = () => activePath() !== '';
export const hasText = () => modelOf(activePath()) !== undefined;

function cycleTabs(step: number) {
  const { tabs } = useDocuments.getState();
  const file = tabs.at((tabs.indexOf(activePath()) + step) % tabs.length);
  return file && revealPosition({ file });
}

export function editorAction(action: string): void {
  activeEditor()?.focus();
  activeEditor()?.trigger('menu', action, null);
}

const file = (group: string, command: Omit<Command, 'menu'>): Command => ({ menu: 'File', group, ...command });
const edit = (group: string, command: Omit<Command, 'menu'>): Command => ({
  menu: 'Edit',
  group,
  enabled: hasText,
  ...command,
});

async function clearRecent(): Promise<void> {
  useRecent.setState({ files: [] });
  await host.clearRecent();
}

export const editorCommands = (): Command[] => [
  file('1', { id: 'file.new', title: 'New Kernel', shortcut: 'Mod+N', icon: FilePlus, run: () => newFile() }),
  file('1', { id: 'file.open', title: 'Open…', shortcut: 'Mod+O', icon: FolderOpen, run: chooseAndOpen }),
  ...useRecent
    .getState()
    .files.map((path) =>
      file('1', { id: `file.recent:${path}`, title: path, submenu: 'Open Recent', run: () => openFiles([path]) }),
    ),
  file('1', {
    id: 'file.clearRecent',
    title: 'Clear the List',
    submenu: 'Open Recent',
    enabled: () => useRecent.getState().files.length > 0,
    run: clearRecent,
  }),
  file('2', {
    id: 'file.save',
    title: 'Save',
    shortcut: 'Mod+S',
    icon: Save,
    enabled: hasTab,
    run: () => save(activePath()),
  }),
  file('2', {
    id: 'file.saveAs',
    title: 'Save As…',
    shortcut: 'Mod+Shift+S',
    enabled: hasText,
    run: () => saveAs(activePath()),
  }),
  file('2', { id: 'file.saveAll', title: 'Save All', shortcut: 'Mod+Alt+S', enabled: hasTab, run: saveAll }),
  file('8', {
    id: 'file.reveal',
    title: 'Reveal in Folder',
    enabled: () => hasTab() && !isUntitled(activePath()),
    run: () => host.revealInFolder(activePath()),
  }),
  file('8', {
    id: 'file.close',
    title: 'Close File',
    shortcut: 'Mod+W',
    enabled: hasTab,
    // What is in front closes first.
    run: () => (uncover() ? activeEditor()?.focus() : closeTab(activePath())),
  }),
  edit('2', {
    id: 'edit.find',
    title: 'Find',
    shortcut: 'Mod+F',
    icon: Search,
    run: async () => {
      // A viewer that has the focus is searched in place of the source.
      const viewer = (await loadMonaco()).editor.getEditors().find((editor) => editor.hasWidgetFocus());
      if (viewer) viewer.trigger('menu', 'actions.find', null);
      else editorAction('actions.find');
    },
  }),
  edit('2', {
    id: 'edit.replace',
    title: 'Replace',
    shortcut: 'Ctrl+H',
    run: () => editorAction('editor.action.startFindReplaceAction'),
  }),
  edit('2', {
    id: 'edit.goToLine',
    title: 'Go to Line…',
    shortcut: 'Ctrl+G',
    run: () => editorAction('editor.action.gotoLine'),
  }),
  edit('4', {
    id: 'edit.tabMovesFocus',
    title: 'Let Tab Leave the Editor, or Indent',
    shortcut: startup.isMac ? 'Ctrl+Shift+M' : 'Ctrl+M',
    run: () => editorAction('editor.action.toggleTabFocusMode'),
  }),
  {
    id: 'view.wordWrap',
    title: 'Word Wrap',
    menu: 'View',
    group: '7',
    shortcut: 'Alt+Z',
    checked: () => useEditorSettings.getState().wraps,
    run: () => useEditorSettings.setState(({ wraps }) => ({ wraps: !wraps })),
  },
  {
    id: 'view.nextFile',
    title: 'Next File',
    menu: 'View',
    group: '6',
    shortcut: 'Ctrl+Tab',
    enabled: hasTab,
    run: () => cycleTabs(1),
  },
  {
    id: 'view.previousFile',
    title: 'Previous File',
    menu: 'View',
    group: '6',
    shortcut: 'Ctrl+Shift+Tab',
    enabled: hasTab,
    run: () => cycleTabs(-1),
  },
];

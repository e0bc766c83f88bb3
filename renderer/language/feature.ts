import { activeEditor, loadMonaco, type Command, type Feature, modelOf, useDocuments, whenMonacoLoads } from '../api';
import { dimInactiveCode } from './inactive';
import './language.css';
import { registerProviders } from './providers';

const activeLanguage = () => modelOf(useDocuments.getState().active ?? '')?.getLanguageId();

const editorCommand = (id: string, title: string, shortcut: string, action: string): Command => ({
  id: `edit.${id}`,
  title,
  menu: 'Edit',
  group: '3',
  shortcut,
  enabled: () => activeLanguage() === 'opencl' || activeLanguage() === 'json',
  async run() {
    // A listing that has the focus has definitions too.
    const editor = (await loadMonaco()).editor.getEditors().find((other) => other.hasTextFocus()) ?? activeEditor();
    editor?.focus();
    editor?.trigger('menu', action, null);
  },
});

export default {
  commands: [
    editorCommand('goToDefinition', 'Go to Definition', 'F12', 'editor.action.revealDefinition'),
    editorCommand('goToSymbol', 'Go to Symbol…', 'Mod+Shift+O', 'editor.action.quickOutline'),
    editorCommand('quickFix', 'Quick Fix…', 'Mod+.', 'editor.action.quickFix'),
    editorCommand('format', 'Format File', 'Shift+Alt+F', 'editor.action.formatDocument'),
  ],
  activate() {
    whenMonacoLoads((monaco) => {
      registerProviders(monaco);
      dimInactiveCode(monaco);
      // The schema is made only when a pad is first shown, which keeps it out of start-up.
      const stop = useDocuments.subscribe(() => activeLanguage() === 'json' && describe());
      const describe = () => {
        stop();
        void import('./pad-help').then(({ describePads }) => describePads());
      };
      if (activeLanguage() === 'json') describe();
    });
  },
} satisfies Feature;

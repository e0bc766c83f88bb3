import { fileName } from '../../core/pad/names';
import { refreshCommands } from '../frame/commands';
import type { Feature } from '../frame/registry';
import { onAppEvent } from '../host/bridge';
import { editorCommands } from './commands';
import { CursorStatus } from './cursor-status';
import { watchDisk } from './disk';
import { allDocuments, isSameFile, useDocuments } from './documents';
import { EditorPanel } from './editor-panel';
import './editor.css';
import { openFiles, useRecent } from './open';
import { activeEditor, loadMonaco, type Monaco } from './monaco';
import { revealPosition } from './reveal';

function acceptDrops(): void {
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === 'drop') window.clpad.openDropped([...event.dataTransfer.files]);
  };
  window.addEventListener('dragover', take, { capture: true });
  window.addEventListener('drop', take, { capture: true });
}

/** Lets Go to Definition cross into another file. */
function openOtherFiles(monaco: Monaco): void {
  monaco.editor.registerEditorOpener({
    async openCodeEditor(_source, uri, place) {
      const file = allDocuments().find(({ model }) => model?.uri.toString() === uri.toString())?.path ?? uri.fsPath;
      await revealPosition({ file });
      const position = place && ('lineNumber' in place ? place : monaco.Range.getStartPosition(place));
      if (position && isSameFile(useDocuments.getState().active, file)) {
        activeEditor()?.setPosition(position);
        activeEditor()?.revealPositionInCenter(position);
      }
      return true;
    },
  });
}

export default {
  panels: [{ id: 'editor', title: 'Editor', region: 'editor', order: 0, shortcut: 'Mod+1', component: EditorPanel }],
  commands: editorCommands,
  statusItems: [{ id: 'cursor', side: 'right', order: 90, component: CursorStatus }],
  activate() {
    void loadMonaco().then(openOtherFiles);
    watchDisk();
    acceptDrops();
    onAppEvent('openFiles', ({ files }) => void openFiles(files));
    useRecent.subscribe(refreshCommands);
    useDocuments.subscribe(({ active, documents }, before) => {
      document.title = active ? `${documents[active]?.dirty ? '● ' : ''}${fileName(active)} – CLPad` : 'CLPad';
      if (active !== before.active) refreshCommands();
    });
    document.addEventListener('focusin', ({ target }) => {
      if (target instanceof HTMLElement && target.id === 'panel-editor') activeEditor()?.focus();
    });
  },
} satisfies Feature;

import { Binary } from 'lucide-react';
import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';
import { useEffect, useRef } from 'react';
import { fileName } from '../../core/pad/names';
import { runCommand } from '../frame/commands';
import { createSetting } from '../host/settings';
import { Button, Empty } from '../ui';
import { modelOf, useDocuments } from './documents';
import { EditorTabs } from './editor-tabs';
import {
  activeEditor,
  loadMonaco,
  type Monaco,
  type TextModel,
  useSourceEditor,
  viewerOptions,
  wordWrapFor,
} from './monaco';
import { NoFile } from './no-file';

const viewStates = new WeakMap<TextModel, MonacoEditor.ICodeEditorViewState | null>();

export const useEditorSettings = createSetting('editor', { wraps: true });

const wrappingOf = (model?: TextModel | null) => ({
  wordWrap: useEditorSettings.getState().wraps ? wordWrapFor(model?.getValueLength() ?? 0) : ('off' as const),
});

useEditorSettings.subscribe(() => activeEditor()?.updateOptions(wrappingOf(activeEditor()?.getModel())));

/** Gives the function that disposes of it. The models outlive it. */
function mountEditor(monaco: Monaco, element: HTMLElement): () => void {
  const editor = monaco.editor.create(element, {
    ...viewerOptions(),
    model: null,
    ariaLabel: 'Source editor',
    tabSize: 2,
    wrappingIndent: 'deepIndent',
    dropIntoEditor: { enabled: false },
    pasteAs: { enabled: false },
  });
  const rememberView = () => {
    const shown = editor.getModel();
    if (shown) viewStates.set(shown, editor.saveViewState());
  };
  const showActive = () => {
    const model = modelOf(useDocuments.getState().active ?? '') ?? null;
    if (model === editor.getModel()) return;
    rememberView();
    // With no model in between, neither text is laid out with the other's wrapping.
    editor.setModel(null);
    editor.updateOptions(wrappingOf(model));
    editor.setModel(model);
    if (model) editor.restoreViewState(viewStates.get(model) ?? null);
    if (model && performance.getEntriesByName('editable').length === 0)
      requestAnimationFrame(() => performance.mark('editable'));
    if (document.activeElement === document.body) editor.focus();
  };
  showActive();
  const unsubscribe = useDocuments.subscribe(showActive);
  useSourceEditor.setState({ editor });
  return () => {
    unsubscribe();
    rememberView();
    useSourceEditor.setState({ editor: undefined });
    editor.dispose();
  };
}

export function EditorPanel() {
  const element = useRef<HTMLDivElement>(null);
  const binary = useDocuments(({ active, documents }) =>
    active && documents[active] && !documents[active].model ? active : undefined,
  );
  const isEmpty = useDocuments(({ hasStarted, tabs }) => hasStarted && tabs.length === 0);
  const isBlank = useDocuments(({ active = '', documents }) => documents[active]?.model?.getValueLength() === 0);
  useEffect(() => {
    const mounted = loadMonaco().then((monaco) => element.current && mountEditor(monaco, element.current));
    return () => void mounted.then((dispose) => dispose?.());
  }, []);

  return (
    <>
      <EditorTabs />
      <div ref={element} className="source-editor" hidden={binary !== undefined || isEmpty} />
      {isEmpty && <NoFile />}
      {isBlank && <p className="blank-hint muted">Paste or type an OpenCL kernel. It builds as you go.</p>}
      {binary && (
        <Empty
          icon={Binary}
          title={`${fileName(binary)} is a compiled program`}
          action={<Button onClick={() => runCommand('run.build')}>Load on this device</Button>}
        >
          On a CPU it is native code with your rights, so it reaches the driver only when you load or run it.
        </Empty>
      )}
    </>
  );
}

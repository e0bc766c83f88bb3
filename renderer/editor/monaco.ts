import type * as MonacoApi from 'monaco-editor/editor/editor.api.js';
import { create } from 'zustand';
import { token } from '../ui/theme';

export type Monaco = typeof MonacoApi;
export type TextModel = MonacoApi.editor.ITextModel;
export type CodeEditor = MonacoApi.editor.IStandaloneCodeEditor;

let loading: Promise<Monaco> | undefined;
const waiting: ((monaco: Monaco) => void)[] = [];

/** Monaco, with the themes and the languages `opencl` and `json`.  */
export function loadMonaco(): Promise<Monaco> {
  loading ??= import('./monaco-setup').then(({ monaco }) => {
    waiting.splice(0).forEach((use) => use(monaco));
    return monaco;
  });
  return loading;
}

/** Does not make it load. */
export function whenMonacoLoads(use: (monaco: Monaco) => void): void {
  if (loading) void loading.then(use);
  else waiting.push(use);
}

/** The one source editor. Its model changes with the active tab. */
export const useSourceEditor = create<{ editor?: CodeEditor }>(() => ({}));

export const activeEditor = () => useSourceEditor.getState().editor;

/** The look that every editor and viewer in the window shares. */
export const viewerOptions = (): MonacoApi.editor.IStandaloneEditorConstructionOptions => ({
  automaticLayout: true,
  fontFamily: token('--font-mono'),
  fontSize: 13,
  lineHeight: 20,
  minimap: { enabled: false },
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 3,
  hideCursorInOverviewRuler: true,
  lineDecorationsWidth: 4,
  scrollBeyondLastLine: false,
  overviewRulerBorder: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  bracketPairColorization: { enabled: false },
  // A blinking cursor would keep an idle app drawing.
  cursorBlinking: 'solid',
  fixedOverflowWidgets: true,
  // Its own menu cannot paste, since the page may not read the clipboard. The window shows a native one.
  contextmenu: false,
});

/** Wrapping lays out the whole text, again at each change of width, which is too slow for a long one. */
export const wordWrapFor = (characters: number): 'on' | 'off' => (characters <= 200_000 ? 'on' : 'off');

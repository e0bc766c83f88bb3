import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';

export type Editor = MonacoEditor.IStandaloneCodeEditor;
export type Decoration = MonacoEditor.IModelDeltaDecoration;

export const wholeLines = (first: number, last: number, options: MonacoEditor.IModelDecorationOptions): Decoration => ({
  range: { startLineNumber: first, startColumn: 1, endLineNumber: last, endColumn: 1 },
  options: { isWholeLine: true, ...options },
});

export const wholeLine = (line: number, options: MonacoEditor.IModelDecorationOptions) =>
  wholeLines(line, line, options);

/** Decorates only the lines on screen, so that the cost does not grow with the text. Gives the function that stops it. */
export function decorateVisible(editor: Editor, decorate: (lines: number[]) => Decoration[]): () => void {
  const collection = editor.createDecorationsCollection();
  let shown = '';
  let isLive = true;
  const update = () => {
    const lineCount = editor.getModel()?.getLineCount() ?? 0;
    const lines = editor.getVisibleRanges().flatMap(({ startLineNumber: start, endLineNumber: end }) => {
      const [first, last] = [Math.max(1, start - 1), Math.min(lineCount, end + 1)];
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    });
    if (lines.join() === shown) return;
    shown = lines.join();
    collection.set(decorate([...new Set(lines)]));
  };
  // Monaco does not allow decorations to change inside its own events.
  const soon = () => queueMicrotask(() => isLive && update());
  const subscriptions = [editor.onDidScrollChange, editor.onDidLayoutChange, editor.onDidChangeHiddenAreas].map(
    (listen) => listen(soon),
  );
  update();
  return () => {
    isLive = false;
    subscriptions.forEach((subscription) => subscription.dispose());
    collection.clear();
  };
}

import type { IRange } from 'monaco-editor/editor/editor.api.js';
import type { Fix } from '../../core/outcome';
import type { Problem } from '../../core/session/problems';
import { applyFix, isSameFile, type Monaco, pathOf, toMonacoPosition, useDocuments } from '../api';
import type { TextModel } from '../editor/monaco';
import { useProblems } from './store';

const fixCommand = 'clpad.applyFix';

/** The word that a compiler points at. A finding is about its whole line. */
function rangeOf(model: TextModel, { line = 1, column, origin }: Problem): IRange {
  const position = toMonacoPosition(model, { line, column });
  const { lineNumber } = position;
  const [startColumn, endColumn] =
    column && origin === 'build'
      ? [
          position.column,
          model.getWordAtPosition({ lineNumber, column: position.column + 1 })?.endColumn ?? position.column + 1,
        ]
      : [model.getLineFirstNonWhitespaceColumn(lineNumber), model.getLineMaxColumn(lineNumber)];
  return { startLineNumber: lineNumber, endLineNumber: lineNumber, startColumn, endColumn };
}

function problemsIn(model: TextModel): Problem[] {
  const path = pathOf(model);
  return useProblems.getState().problems.filter(({ file, line }) => isSameFile(file, path) && line !== undefined);
}

/** Shows problems in the text, and offers their fixes as quick fixes. */
export function connectMarkers(monaco: Monaco): void {
  const severities = {
    error: monaco.MarkerSeverity.Error,
    warning: monaco.MarkerSeverity.Warning,
    note: monaco.MarkerSeverity.Info,
  };
  const marked = new WeakMap<TextModel, Problem[]>();
  const mark = () => {
    const { problems } = useProblems.getState();
    for (const { model } of Object.values(useDocuments.getState().documents)) {
      // Markers follow edits by themselves; setting the same ones again would put them back where they were.
      if (!model || marked.get(model) === problems) continue;
      marked.set(model, problems);
      const markers = problemsIn(model).map((problem) => ({
        ...rangeOf(model, problem),
        severity: severities[problem.severity],
        message: problem.message,
        source: problem.origin,
      }));
      monaco.editor.setModelMarkers(model, 'clpad', markers);
    }
  };
  useProblems.subscribe(mark);
  useDocuments.subscribe(mark);

  monaco.editor.registerCommand(fixCommand, (_, fix: Fix) => void applyFix(fix));
  monaco.languages.registerCodeActionProvider(['opencl', 'json'], {
    provideCodeActions: (model, range) => ({
      actions: problemsIn(model)
        .filter(({ line = 0 }) => line >= range.startLineNumber && line <= range.endLineNumber)
        .flatMap(({ fixes = [] }) => fixes)
        .map((fix) => ({
          title: fix.title,
          kind: 'quickfix',
          isPreferred: true,
          command: { id: fixCommand, title: fix.title, arguments: [fix] },
        })),
      dispose() {},
    }),
  });
}

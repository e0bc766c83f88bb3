// The values beside the code, the dimmed lines, and the control for each loop's turn.
import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';
import { linesNeverRun, linesNotOnShow, stepValueText, turnText } from '../../core/debug/view';
import type { Position } from '../../core/outcome';
import { isSameFile, pathOf, useSession, useSourceEditor } from '../api';
import { chooseTurn } from './actions';
import { goToLine } from './cursor';
import { isFresh, type Shown, useDebug } from './store';

type Editor = MonacoEditor.IStandaloneCodeEditor;
type Mark = MonacoEditor.IModelDeltaDecoration;

const mostOnLine = 12;
const longestValue = 80;

const cut = (text: string) => (text.length > longestValue ? `${text.slice(0, longestValue)}…` : text);

/** By line, each with its class. */
function piecesOf({ view, trace }: Shown, isHere: (position: Position) => boolean) {
  const lines = new Map<number, [string, string][]>();
  const add = (position: Position, text: string, className: string) =>
    isHere(position) && lines.set(position.line, [...(lines.get(position.line) ?? []), [text, className]]);
  view.loops.forEach(({ loop, turn }, index) => {
    if (loop.count > 1) add(loop.position, '‹', `debug-turn is-button debug-previous-${index}`);
    add(loop.position, turnText(loop, turn), loop.count > 1 ? 'debug-turn is-joined' : 'debug-turn');
    if (loop.count > 1) add(loop.position, '›', `debug-turn is-button is-joined debug-next-${index}`);
  });
  for (const { values, strays, point } of view.steps) {
    for (const value of values) {
      const text = stepValueText(value, trace.pointers);
      // A kernel's own pointers say nothing new.
      if (value.kind === 'parameter' && text === `${value.name} = ${value.name}[0]`) continue;
      add(value.position, cut(text), value.kind === 'branch' ? 'debug-value is-branch' : 'debug-value');
    }
    for (const stray of strays) add(point.position, stray, 'debug-value is-stray');
  }
  return lines;
}

function marksOf(shown: Shown, model: MonacoEditor.ITextModel): Mark[] {
  const path = pathOf(model);
  const { program } = shown.trace;
  const files = new Set([
    ...program.points.map(({ position }) => position.file),
    ...program.unreached.map(({ file }) => file),
  ]);
  const file = [...files].find((each) => isSameFile(each, path));
  if (file === undefined) return [];
  const marks: Mark[] = [];
  const mark = (line: number, options: Mark['options'], isAtEnd = false) => {
    if (line > model.getLineCount()) return;
    const endColumn = model.getLineMaxColumn(line);
    marks.push({
      range: { startLineNumber: line, startColumn: isAtEnd ? endColumn : 1, endLineNumber: line, endColumn },
      options,
    });
  };
  const never = linesNeverRun(shown.result.trace, file);
  for (const line of never) mark(line, { inlineClassName: 'debug-never-ran' });
  for (const line of linesNotOnShow(shown.trace, shown.view, file))
    if (!never.has(line)) mark(line, { inlineClassName: 'debug-other-turn' });
  const { position } = shown.cursor?.point ?? {};
  if (position?.file === file) mark(position.line, { isWholeLine: true, className: 'debug-cursor' });
  for (const [line, pieces] of piecesOf(shown, (each) => each.file === file)) {
    const kept = pieces.length > mostOnLine ? [...pieces.slice(0, mostOnLine), ['…', 'debug-value']] : pieces;
    const after = (content: string, inlineClassName?: string) =>
      // 3 is `InjectedTextCursorStops.None`, and Monaco is not loaded with this file.
      mark(line, { showIfCollapsed: true, after: { content, inlineClassName, cursorStops: 3 } }, true);
    kept.forEach(([text = '', className = ''], at) => {
      if (!className.includes('is-joined')) after(at === 0 ? '  ' : ' ');
      after(`\u00a0${text.replaceAll(' ', '\u00a0')}\u00a0`, className);
    });
  }
  return marks;
}

function attach(editor: Editor): () => void {
  const marks = editor.createDecorationsCollection();
  let drawn: Shown | undefined;
  // Old marks move with an edit until the new values come. Drawn again, they would be on the wrong lines.
  function draw(): void {
    const [{ shown }, model, fresh] = [useDebug.getState(), editor.getModel(), isFresh()];
    editor.getContainerDomNode().classList.toggle('has-old-values', !!shown && !fresh);
    if (shown === drawn || (shown && !fresh)) return;
    marks.set(shown && model ? marksOf(shown, model) : []);
    drawn = shown;
  }
  const listeners = [
    editor.onDidChangeModel(() => {
      drawn = undefined;
      draw();
    }),
    editor.onMouseDown(({ target: { element } }) => {
      const [, direction, index] = /debug-(previous|next)-(\d+)/.exec(element?.className ?? '') ?? [];
      const { loop, turn } = useDebug.getState().shown?.view.loops[Number(index)] ?? {};
      if (loop) chooseTurn(loop, Math.min(turn?.number ?? 0, loop.count - 1) + (direction === 'next' ? 1 : -1));
    }),
    editor.onDidChangeCursorPosition(({ source, position }) => {
      const model = editor.getModel();
      const file = model && pathOf(model);
      if (file && source !== 'api' && useDebug.getState().shown && isFresh())
        goToLine({ file, line: position.lineNumber });
    }),
  ];
  const ends = [useDebug.subscribe(draw), useSession.subscribe(() => drawn && draw())];
  draw();
  return () => {
    for (const end of ends) end();
    for (const listener of listeners) listener.dispose();
  };
}

export function keepEditorMarks(): void {
  let detach: (() => void) | undefined;
  useSourceEditor.subscribe(({ editor }) => {
    detach?.();
    detach = editor && attach(editor);
  });
}

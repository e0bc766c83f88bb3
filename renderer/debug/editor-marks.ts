// The values beside the code, the dimmed lines, and the control for each loop's turn.
import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';
import { followLines } from '../../core/debug/follow-line';
import type { DebugResult } from '../../core/debug/result';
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

/** `lineNow` says where a recorded line is in the present text. */
function marksOf(shown: Shown, model: MonacoEditor.ITextModel, lineNow: (line: number) => number | undefined): Mark[] {
  const path = pathOf(model);
  const { program } = shown.trace;
  const files = new Set([
    ...program.points.map(({ position }) => position.file),
    ...program.unreached.map(({ file }) => file),
  ]);
  const file = [...files].find((each) => isSameFile(each, path));
  if (file === undefined) return [];
  const marks: Mark[] = [];
  const mark = (recorded: number, options: Mark['options'], isAtEnd = false) => {
    const line = lineNow(recorded);
    if (!line || line > model.getLineCount()) return;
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
  const recordedTexts = new WeakMap<object, { result: DebugResult; text: string }>();
  let drawn: unknown[] = [];
  // Until new values come, the old ones stay beside the lines that an edit has left alone.
  function draw(): void {
    const [{ shown }, model] = [useDebug.getState(), editor.getModel()];
    const fresh = !!shown && isFresh();
    const wanted = shown ? [shown, model, model?.getVersionId(), fresh] : [];
    if (wanted.length === drawn.length && wanted.every((part, at) => part === drawn[at])) return;
    drawn = wanted;
    editor.getContainerDomNode().classList.toggle('has-old-values', !!shown && !fresh);
    if (!shown || !model) return marks.clear();
    const { result } = shown;
    if (fresh && recordedTexts.get(model)?.result !== result)
      recordedTexts.set(model, { result, text: model.getValue() });
    const recorded = recordedTexts.get(model);
    marks.set(
      recorded?.result === result ? marksOf(shown, model, followLines(recorded.text, model.getValue()).unchanged) : [],
    );
  }
  const listeners = [
    editor.onDidChangeModel(draw),
    editor.onDidChangeModelContent(() => queueMicrotask(draw)),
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
  const ends = [useDebug.subscribe(draw), useSession.subscribe(() => queueMicrotask(draw))];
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

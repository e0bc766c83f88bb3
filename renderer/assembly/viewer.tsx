import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';
import { useEffect, useRef, useState } from 'react';
import { decodeFloat, floatLiteral } from '../../core/nvidia/help';
import type { ListingView } from '../../core/nvidia/listing-view';
import { loadMonaco, viewerOptions } from '../api';
import { registerAssemblyLanguages, viewOfModel } from './languages';

export type Editor = MonacoEditor.IStandaloneCodeEditor;
export type Decoration = MonacoEditor.IModelDeltaDecoration;

export const wholeLine = (line: number, options: MonacoEditor.IModelDecorationOptions): Decoration => ({
  range: { startLineNumber: line, startColumn: 1, endLineNumber: line, endColumn: 1 },
  options: { isWholeLine: true, ...options },
});

function decodedFloats(text: string, line: number): Decoration[] {
  return [...text.matchAll(floatLiteral)].map(({ 0: literal, index }) => ({
    range: {
      startLineNumber: line,
      startColumn: index + 1,
      endLineNumber: line,
      endColumn: index + literal.length + 1,
    },
    options: { after: { content: decodeFloat(literal), inlineClassName: 'decoded-float' } },
  }));
}

/** Decorates only the lines on screen, so that the cost does not grow with the listing. */
function decorateVisible(editor: Editor, decorate: (row: number) => Decoration[]): () => void {
  const collection = editor.createDecorationsCollection();
  let shown = '';
  const update = () => {
    const ranges = editor.getVisibleRanges();
    if (ranges.join() === shown) return;
    shown = ranges.join();
    const model = editor.getModel();
    const lines = ranges.flatMap(({ startLineNumber: start, endLineNumber: end }) => {
      const [first, last] = [Math.max(1, start - 1), Math.min(model?.getLineCount() ?? 0, end + 1)];
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    });
    collection.set(
      [...new Set(lines)].flatMap((line) => [
        ...decorate(line - 1),
        ...decodedFloats(model?.getLineContent(line) ?? '', line),
      ]),
    );
  };
  // Monaco does not allow decorations to change inside its own events.
  const soon = () => queueMicrotask(() => isLive && update());
  let isLive = true;
  const subscriptions = [
    editor.onDidScrollChange(soon),
    editor.onDidLayoutChange(soon),
    editor.onDidChangeHiddenAreas(soon),
  ];
  update();
  return () => {
    isLive = false;
    subscriptions.forEach((subscription) => subscription.dispose());
    collection.clear();
  };
}

interface ViewerProps {
  label: string;
  view: ListingView;
  /** Scrolling starts afresh when this changes. A new build of the same code keeps the place. */
  subject: string;
  /** Keep these two stable. */
  decorate: (row: number) => Decoration[];
  margin?: (row: number) => string;
  onEditor?: (editor: Editor | undefined) => void;
}

const scrollTops = new Map<string, number>();

/** A read-only editor for a listing. */
export function Viewer({ label, view, subject, decorate, margin, onEditor }: ViewerProps) {
  const element = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const { language, text } = view;

  useEffect(() => {
    const mounted = loadMonaco().then((monaco) => {
      if (!element.current) return undefined;
      registerAssemblyLanguages(monaco);
      const created = monaco.editor.create(element.current, {
        ...viewerOptions(),
        language,
        ariaLabel: label,
        readOnly: true,
        fontSize: 12,
        lineNumbersMinChars: 3,
        lineDecorationsWidth: 0,
        renderLineHighlight: 'none',
        guides: { indentation: false },
        unicodeHighlight: { ambiguousCharacters: false },
        matchBrackets: 'never',
      });
      setEditor(created);
      return created;
    });
    return () => {
      setEditor(undefined);
      void mounted.then((created) => created?.dispose());
    };
  }, [language, label]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!editor || !model) return undefined;
    const place = `${label} ${subject}`;
    viewOfModel.set(model, view);
    if (model.getValueLength() !== text.length || model.getValue() !== text) model.setValue(text);
    editor.setScrollTop(scrollTops.get(place) ?? 0);
    const subscription = editor.onDidScrollChange(({ scrollTop }) => scrollTops.set(place, scrollTop));
    return () => subscription.dispose();
  }, [editor, view, text, label, subject]);

  useEffect(() => editor?.updateOptions({ lineNumbers: margin ? (line) => margin(line - 1) : 'on' }), [editor, margin]);
  useEffect(() => editor && decorateVisible(editor, decorate), [editor, decorate, view]);
  useEffect(() => onEditor?.(editor), [editor, onEditor]);

  return <div ref={element} className="assembly-viewer" />;
}

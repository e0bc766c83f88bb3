import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';
import { useEffect, useRef, useState } from 'react';
import { decodeFloat, floatLiteral } from '../../core/nvidia/help';
import { changedSpan } from '../../core/nvidia/changed-span';
import { loadMonaco, viewerOptions } from '../api';
import { type Decoration, decorateVisible, type Editor } from './decorations';
import { registerAssemblyLanguages, shownIn } from './languages';
import type { Shown } from './shown';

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

/** Past this, Monaco takes a new text sooner than an edit. */
const largestEditCharacters = 20_000;

/** An edit to a kernel usually changes a few lines, and only those need be drawn again. */
function replaceText(model: MonacoEditor.ITextModel, before: string, after: string): void {
  const { start, removed, inserted } = changedSpan(before, after);
  // Offsets in a model with Windows' line ends are not those in the text.
  if (
    model.getValueLength() !== before.length ||
    !before.includes('\n') ||
    removed + inserted.length > largestEditCharacters
  )
    return model.setValue(after);
  const [from, to] = [model.getPositionAt(start), model.getPositionAt(start + removed)];
  const range = {
    startLineNumber: from.lineNumber,
    startColumn: from.column,
    endLineNumber: to.lineNumber,
    endColumn: to.column,
  };
  model.applyEdits([{ range, text: inserted }]);
}

export interface ViewerProps {
  label: string;
  shown: Shown;
  /** Each file, kernel and language has its own place. A new build of the same code keeps it. */
  file?: string;
  /** Keep these two stable. */
  decorate?: (row: number) => Decoration[];
  margin?: (row: number) => string;
  onEditor?: (editor: Editor | undefined) => void;
}

const scrollTops = new Map<string, number>();

/** A read-only editor for a listing. */
export function Viewer({ label, shown, file, decorate, margin, onEditor }: ViewerProps) {
  const element = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const { language, kernel, raw } = shown.question;
  const place = JSON.stringify([label, file, language, kernel, raw]);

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
        matchBrackets: 'never',
      });
      // The editor's own option does not reach its model, which would pair the brackets of the whole listing.
      const bracketColorizationOptions = { enabled: false, independentColorPoolPerBracketType: false };
      created.getModel()?.updateOptions({ bracketColorizationOptions });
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
    const before = shownIn.get(model)?.answer.text ?? '';
    shownIn.set(model, shown);
    if (before !== shown.answer.text) replaceText(model, before, shown.answer.text);
    editor.setScrollTop(scrollTops.get(place) ?? 0);
    const subscription = editor.onDidScrollChange(({ scrollTop }) => scrollTops.set(place, scrollTop));
    return () => subscription.dispose();
  }, [editor, shown, place]);

  useEffect(() => editor?.updateOptions({ lineNumbers: margin ? (line) => margin(line - 1) : 'on' }), [editor, margin]);
  useEffect(() => {
    const model = editor?.getModel();
    if (!editor || !model) return undefined;
    return decorateVisible(editor, (lines) =>
      lines.flatMap((line) => [...(decorate?.(line - 1) ?? []), ...decodedFloats(model.getLineContent(line), line)]),
    );
  }, [editor, decorate, shown]);
  useEffect(() => onEditor?.(editor), [editor, onEditor]);

  return <div ref={element} className="assembly-viewer" />;
}

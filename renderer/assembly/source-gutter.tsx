import { useEffect, useId, useState } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { plural } from '../../core/format';
import { type AssemblyLanguage, type Mark, markNames } from '../../core/nvidia/listing';
import type { LineCost } from '../../core/nvidia/listing-view';
import type { SourceLinks } from '../../core/nvidia/source-links';
import { isSameFile, modelOf, pathOf, useDocuments, useSourceEditor, viewerOptions } from '../api';
import type { Editor } from './decorations';
import { showFocus, tint, trackFocus } from './link';
import { useHeld } from './reader';
import { languageNames, useIsBehind } from './store';

const markLetters: Record<Mark, string> = {
  global: 'G',
  local: 'L',
  private: 'P',
  spill: 'S',
  barrier: 'B',
  double: 'D',
  division: '÷',
};
/** Room beside the line numbers for a count and three marks. */
const gutterCharacters = 6;

interface GutterProps {
  language: AssemblyLanguage;
  links: SourceLinks;
  /** False while the newest build's links are on their way. The last ones stay meanwhile. */
  isLinked: boolean;
}

interface Row {
  line: number;
  top: number;
  cost: LineCost;
}

/** Colours the source and reports its visible rows. Decorations carry each line's cost through later edits. */
function attach(editor: Editor, links: SourceLinks, onRows: (rows: Row[]) => void): () => void {
  const model = editor.getModel();
  const file = model && pathOf(model);
  if (!model || !file) return () => {};
  const lines = [...(links.get(file) ?? [])].filter(([line]) => line <= model.getLineCount());
  const ids = model.deltaDecorations(
    [],
    lines.map(([line, link]) => tint(line, link)),
  );
  const entryOf = new Map(ids.map((id, index) => [id, lines[index]]));
  const idOf = new Map(lines.map(([line], index) => [line, ids[index]]));
  // The editor can move on to another model, and dispose of this one, before the effect is cleaned up.
  const isShown = () => !model.isDisposed() && editor.getModel() === model;
  const entriesIn = (first: number, last: number) =>
    (isShown() ? model.getLinesDecorations(first, last) : []).flatMap(({ id, range }) => {
      const entry = entryOf.get(id);
      return entry ? [{ line: range.startLineNumber, builtLine: entry[0], cost: entry[1] }] : [];
    });

  const report = () => {
    // The editor's events for the next tab come before this is detached.
    if (editor.getModel() !== model) return;
    const entries = editor.getVisibleRanges().flatMap((range) => entriesIn(range.startLineNumber, range.endLineNumber));
    const byLine = new Map(entries.map(({ line, cost }) => [line, cost]));
    onRows(
      [...byLine].map(([line, cost]) => ({
        line,
        cost,
        top: editor.getTopForLineNumber(line) - editor.getScrollTop(),
      })),
    );
  };
  const subscriptions = [
    editor.onDidScrollChange,
    editor.onDidLayoutChange,
    editor.onDidContentSizeChange,
    editor.onDidChangeHiddenAreas,
    editor.onDidChangeModelContent,
  ].map((listen) => listen(report));
  // Lines that were deleted or pasted over would pile their colours up on one line.
  subscriptions.push(
    model.onDidChangeContent(({ changes }) => {
      if (changes.every(({ range }) => range.startLineNumber === range.endLineNumber)) return;
      queueMicrotask(() => {
        if (model.isDisposed()) return;
        model.deltaDecorations(ids, []);
        report();
      });
    }),
  );
  report();
  const stops = [
    trackFocus(editor, (line) => {
      const [entry] = entriesIn(line, line);
      return entry && [{ file, line: entry.builtLine }];
    }),
    showFocus(editor, links, ({ origins }) =>
      origins.flatMap((origin) => {
        const id = isSameFile(origin.file, file) && !model.isDisposed() ? idOf.get(origin.line) : undefined;
        return (id ? model.getDecorationRange(id)?.startLineNumber : undefined) ?? [];
      }),
    ),
  ];
  return () => {
    subscriptions.forEach((subscription) => subscription.dispose());
    stops.forEach((stop) => stop());
    if (!model.isDisposed()) model.deltaDecorations(ids, []);
    onRows([]);
  };
}

function Gutter({ editor, language, links: newest, isLinked }: GutterProps & { editor: Editor }) {
  const [host] = useState(() => Object.assign(document.createElement('div'), { className: 'cost-gutter' }));
  const [rows, setRows] = useState<Row[]>([]);

  useEffect(() => {
    const widget = { getId: () => 'clpad.costs', getDomNode: () => host, getPosition: () => null };
    const { lineNumbersMinChars = 0 } = viewerOptions();
    editor.addOverlayWidget(widget);
    const digits = Math.max(lineNumbersMinChars, String(editor.getModel()?.getLineCount()).length);
    editor.updateOptions({ lineNumbersMinChars: digits + gutterCharacters });
    return () => {
      editor.removeOverlayWidget(widget);
      editor.updateOptions({ lineNumbersMinChars });
    };
  }, [editor, host]);

  // An edit that is undone brings the same build back, and the lines must be found again.
  const isCurrent = !useIsBehind() && isLinked;
  const builtVersion = useHeld(editor.getModel()?.getVersionId(), isCurrent);
  // First shown beside a newer text, it cannot tell where the build's lines have gone.
  const links = useHeld(isCurrent ? newest : undefined, isCurrent);
  useEffect(() => links && attach(editor, links, setRows), [editor, builtVersion, links]);

  const counted = rows.filter(({ cost }) => cost.instructions > 0);
  const content = counted.map(({ line, top, cost }) => {
    const marks = (Object.keys(markNames) as Mark[]).filter((mark) => cost.marks[mark]);
    const title = [
      plural(cost.instructions, `${languageNames[language]} instruction`),
      ...marks.map((mark) => `${markNames[mark]}: ${cost.marks[mark]}`),
    ].join('\n');
    return (
      <div
        key={line}
        className="cost-row"
        data-line={line}
        style={{ top }}
        title={title}
        role="img"
        aria-label={`Line ${line}: ${title}`}
      >
        {marks.map((mark) => (
          <b key={mark} className={`mark-${mark}`}>
            {markLetters[mark]}
          </b>
        ))}
        <span>{cost.instructions < 10_000 ? cost.instructions : `${Math.round(cost.instructions / 1000)}k`}</span>
      </div>
    );
  });
  return createPortal(<div aria-busy={!isCurrent}>{content}</div>, host);
}

const useClaims = create<string[]>(() => []);

/** Colours, counts and marks in the source editor. Of two visible listings, the one shown last has the gutter. */
export function SourceGutter(props: GutterProps) {
  const editor = useSourceEditor((state) => state.editor);
  const activeFile = useDocuments(({ active }) => active);
  const isSource = modelOf(activeFile ?? '')?.getLanguageId() === 'opencl';
  const id = useId();
  const isOwner = useClaims((claims) => claims.at(-1) === id);
  useEffect(() => {
    useClaims.setState((claims) => [...claims, id], true);
    return () => useClaims.setState((claims) => claims.filter((other) => other !== id), true);
  }, [id]);
  return editor && isOwner && isSource ? <Gutter key={activeFile} editor={editor} {...props} /> : null;
}

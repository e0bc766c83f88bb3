import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';
import { useEffect } from 'react';
import { create } from 'zustand';
import type { SourceLine } from '../../core/nvidia/listing';
import { runsOf } from '../../core/nvidia/listing-view';
import { valueAt } from '../../core/nvidia/row-values';
import { linkAt, type SourceLink, type SourceLinks } from '../../core/nvidia/source-links';
import { revealPosition, useSession } from '../api';
import { token } from '../ui';
import { decorateVisible, type Editor, wholeLine, wholeLines } from './decorations';
import type { Shown } from './shown';
import { chooseKernel } from './store';

/** The source lines that the user is pointing at, or has the cursor on, in either editor. */
export interface Focus {
  /** Innermost first. */
  origins: SourceLine[];
  from: Editor;
  by: 'pointer' | 'cursor';
}

export const useFocus = create<{ pointer?: Focus; cursor?: Focus }>(() => ({}));

useSession.subscribe(
  ({ file }, before) => file !== before.file && useFocus.setState({ pointer: undefined, cursor: undefined }),
);

export const currentFocus = ({ pointer, cursor }: ReturnType<typeof useFocus.getState>) => pointer ?? cursor;

const colourCount = 6;
/** A pointer that only crosses a line does not scroll the other editor. */
const dwellMs = 160;
/** The most marks beside the scroll bar. A line of an unrolled loop can have thousands of rows. */
const rulerMarks = 200;

/** Neighbouring lines with code get different colours. */
const colourOf = (link?: SourceLink) => (link ? `link-colour-${(link.rank % colourCount) + 1}` : '');

export const tint = (line: number, link: SourceLink) => wholeLine(line, { className: `link-line ${colourOf(link)}` });

/** Reports the pointer and the cursor of an editor. Gives the function that stops it. */
export function trackFocus(editor: Editor, originsAt: (line: number) => SourceLine[] | undefined): () => void {
  let pointedLine: number | undefined;
  const focusAt = (line: number | undefined, by: Focus['by']) => {
    const origins = line === undefined ? undefined : originsAt(line);
    return origins && { origins, from: editor, by };
  };
  const point = (line?: number) => {
    if (line !== pointedLine) useFocus.setState({ pointer: focusAt(line, 'pointer') });
    pointedLine = line;
  };
  // The cursor may have moved while the build was out of date.
  if (editor.hasTextFocus()) useFocus.setState({ cursor: focusAt(editor.getPosition()?.lineNumber, 'cursor') });
  const subscriptions = [
    editor.onMouseMove(({ target }) => point(target.position?.lineNumber)),
    editor.onMouseLeave(() => point()),
    editor.onDidChangeCursorPosition(({ position, source }: MonacoEditor.ICursorPositionChangedEvent) => {
      if (!source.startsWith('model'))
        useFocus.setState({ cursor: focusAt(position.lineNumber, 'cursor'), pointer: undefined });
    }),
  ];
  return () => {
    subscriptions.forEach((subscription) => subscription.dispose());
    point();
  };
}

/** Marks the lines that belong to the focus, and scrolls to them when it came from the other editor. */
export function showFocus(editor: Editor, links: SourceLinks, linesOf: (focus: Focus) => number[]): () => void {
  const ruler = editor.createDecorationsCollection();
  let unmark: (() => void) | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const show = (mayScroll: boolean) => {
    clearTimeout(timer);
    const focus = currentFocus(useFocus.getState());
    const lines = focus ? linesOf(focus) : [];
    const overviewRuler = { color: token('--accent'), position: 4 };
    const gap = Math.floor((editor.getModel()?.getLineCount() ?? 0) / rulerMarks);
    ruler.set(runsOf(lines, gap).map(({ start, end }) => wholeLines(start, end, { overviewRuler })));
    const className = `link-focus ${colourOf(linkAt(links, focus?.origins[0]))}`;
    unmark?.();
    unmark = decorateVisible(editor, (visible) => {
      const isVisible = new Set(visible);
      return lines.filter((line) => isVisible.has(line)).map((line) => wholeLine(line, { className }));
    });
    const [first] = lines;
    if (!mayScroll || first === undefined || focus?.from === editor) return;
    timer = setTimeout(
      () => {
        const isVisible = editor
          .getVisibleRanges()
          .some((range) => lines.some((line) => range.startLineNumber <= line && line < range.endLineNumber));
        if (!isVisible) editor.revealLineNearTop(first);
      },
      focus?.by === 'pointer' ? dwellMs : 0,
    );
  };
  show(editor.getScrollTop() === 0);
  // When the pointer leaves, the cursor's lines are marked again, but nothing jumps.
  const unsubscribe = useFocus.subscribe((now, before) =>
    show(now.pointer !== undefined || now.cursor !== before.cursor),
  );
  return () => {
    clearTimeout(timer);
    unsubscribe();
    ruler.clear();
    unmark?.();
  };
}

export const revealOrigin = (origin?: SourceLine) => origin && void revealPosition(origin);

/** Moving the source's cursor into another kernel shows that kernel. */
function useKernelAtCursor(links: SourceLinks, shown: string | undefined): void {
  useEffect(
    () =>
      useFocus.subscribe(({ cursor }, before) => {
        const kernels = linkAt(links, cursor?.origins[0])?.kernels ?? [];
        if (cursor !== before.cursor && shown !== undefined && kernels.length > 0 && !kernels.includes(shown))
          chooseKernel(kernels[0]);
      }),
    [links, shown],
  );
}

/** Links a listing's editor to the source. A double click or Enter goes to the line, in whichever file. */
export function useListingLink(editor: Editor | undefined, { question, answer }: Shown): void {
  const { origins, links } = answer;
  useKernelAtCursor(links, question.kernel);
  useEffect(() => {
    if (!editor) return undefined;
    const originsAt = (line = 0) => valueAt(origins, line - 1);
    const goToSource = () => revealOrigin(originsAt(editor.getPosition()?.lineNumber)?.[0]);
    const subscriptions = [
      editor.onMouseUp(({ event }) => event.detail === 2 && goToSource()),
      editor.onKeyDown((event) => {
        if (event.code !== 'Enter' || event.ctrlKey || event.metaKey || !editor.hasTextFocus()) return;
        event.preventDefault();
        event.stopPropagation();
        goToSource();
      }),
    ];
    const stops = [
      trackFocus(editor, originsAt),
      showFocus(editor, links, (focus) => linkAt(links, focus.origins[0])?.rows.map((row) => row + 1) ?? []),
    ];
    return () => {
      subscriptions.forEach((subscription) => subscription.dispose());
      stops.forEach((stop) => stop());
    };
  }, [editor, origins, links]);
}

import type { editor as MonacoEditor } from 'monaco-editor/editor/editor.api.js';
import { useEffect } from 'react';
import { create } from 'zustand';
import type { Listing, ListingLine, SourceLine } from '../../core/nvidia/listing';
import { costsBySource, type ListingView, runsOf, type SourceCosts } from '../../core/nvidia/listing-view';
import { revealPosition, useSession } from '../api';
import { token } from '../ui';
import type { Editor } from './viewer';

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

/** Neighbouring lines with code get different colours. */
function coloursOf(costs: SourceCosts): (origin: SourceLine) => string | undefined {
  const ranks = new Map(
    [...costs].map(([file, lines]) => [
      file,
      new Map([...lines.keys()].sort((a, b) => a - b).map((line, rank) => [line, rank])),
    ]),
  );
  return ({ file, line }) => {
    const rank = ranks.get(file)?.get(line);
    return rank === undefined ? undefined : `link-colour-${(rank % colourCount) + 1}`;
  };
}

const programLinks = new WeakMap<Listing, { costs: SourceCosts; colourOf: ReturnType<typeof coloursOf> }>();

/** Every source line's cost and colour. They are the whole program's, so that no filter changes a colour. */
export function linksOf(listing: Listing) {
  let links = programLinks.get(listing);
  if (!links) {
    const costs = costsBySource(listing.lines);
    programLinks.set(listing, (links = { costs, colourOf: coloursOf(costs) }));
  }
  return links;
}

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
      if (source !== 'model') useFocus.setState({ cursor: focusAt(position.lineNumber, 'cursor'), pointer: undefined });
    }),
  ];
  return () => {
    subscriptions.forEach((subscription) => subscription.dispose());
    point();
  };
}

/** Marks the lines that belong to the focus, and scrolls to them when it came from the other editor. */
export function showFocus(editor: Editor, linesOf: (focus: Focus) => number[]): () => void {
  const collection = editor.createDecorationsCollection();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const show = (mayScroll: boolean) => {
    clearTimeout(timer);
    const focus = currentFocus(useFocus.getState());
    const lines = focus ? linesOf(focus) : [];
    const overviewRuler = { color: token('--accent'), position: 4 };
    collection.set(
      runsOf(lines).map(({ start, end }) => ({
        range: { startLineNumber: start, startColumn: 1, endLineNumber: end, endColumn: 1 },
        options: { isWholeLine: true, className: 'link-focus', overviewRuler },
      })),
    );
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
    collection.clear();
  };
}

export const revealOrigin = (origin?: SourceLine) => origin && void revealPosition(origin);

/** Links a listing's editor to the source. A double click or Enter goes to the line, in whichever file. */
export function useListingLink(editor: Editor | undefined, { rows }: ListingView, costs: SourceCosts): void {
  useEffect(() => {
    if (!editor) return undefined;
    const rowAt = (line = 0): ListingLine | undefined => rows[line - 1];
    const goToSource = () => revealOrigin(rowAt(editor.getPosition()?.lineNumber)?.origins?.[0]);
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
      trackFocus(editor, (line) => rowAt(line)?.origins),
      showFocus(
        editor,
        ({ origins: [origin] }) =>
          (origin &&
            costs
              .get(origin.file)
              ?.get(origin.line)
              ?.rows.map((row) => row + 1)) ??
          [],
      ),
    ];
    return () => {
      subscriptions.forEach((subscription) => subscription.dispose());
      stops.forEach((stop) => stop());
    };
  }, [editor, rows, costs]);
}

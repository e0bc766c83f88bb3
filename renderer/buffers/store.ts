import { create } from 'zustand';
import type { BufferNumbers } from '../../core/contract/buffers';
import type { DataTarget } from '../../core/data/source';
import type { Colours } from '../../core/data/view/colouring';
import { mostTellingBuffer, suitedViewer, type Viewer } from '../../core/data/view/defaults';
import type { Camera } from '../../core/data/view/picture';
import type { Span } from '../../core/data/view/span';
import type { BufferResult } from '../../core/run/report';
import { refreshCommands, type Session, useSession } from '../api';

export const contents = {
  after: { label: 'After', view: 'after' },
  before: { label: 'Before', view: 'before' },
  change: { label: 'After − before', view: 'after', minus: 'before' },
  expected: { label: 'Expected', view: 'expected' },
  error: { label: 'After − expected', view: 'after', minus: 'expected' },
} satisfies Record<string, { label: string } & Pick<BufferNumbers, 'view' | 'minus'>>;

export type Contents = keyof typeof contents;

/** How the user looks at one buffer. It outlives runs, and whatever is missing follows from the buffer. */
export interface ViewState {
  viewer?: Viewer;
  contents?: Contents;
  /** Missing for all of them. */
  lane?: number;
  hex?: boolean;
  /** The element that the table marks, and the lane within it. */
  cursor?: { index: number; lane: number };
  /** The table's first element and column. Missing, the table shows the cursor. */
  scroll?: { index: number; column: number };
  span?: Span;
  camera?: Camera;
  slice?: number;
  flatWidth?: number;
  colours?: Colours;
}

interface BufferViews {
  chosen?: string;
  views: Record<string, ViewState>;
}

export const useBufferViews = create<BufferViews>(() => ({ views: {} }));

export function chooseBuffer(name: string): void {
  useBufferViews.setState({ chosen: name });
  refreshCommands();
}

/** The buffer on show, with its view. */
export interface Shown {
  /** Changes when earlier reads of the buffer would no longer fit it. */
  key: string;
  result: BufferResult;
  target: DataTarget;
  state: ViewState & { viewer: Viewer; contents: Contents };
  numbers: BufferNumbers;
  update: (changes: ViewState) => void;
}

export const contentsOf = (result: BufferResult): Contents[] =>
  result.comparison ? ['after', 'before', 'change', 'expected', 'error'] : ['after', 'before', 'change'];

export function shownBuffer(
  { lastRun }: Pick<Session, 'lastRun'> = useSession.getState(),
  { chosen, views } = useBufferViews.getState(),
): Shown | undefined {
  if (!lastRun) return undefined;
  const { runId, buffers } = lastRun.run;
  const buffer = chosen !== undefined && Object.hasOwn(buffers, chosen) ? chosen : mostTellingBuffer(buffers);
  const result = buffer === undefined ? undefined : buffers[buffer];
  if (buffer === undefined || !result) return undefined;
  const key = JSON.stringify([lastRun.job.file, buffer, result.layout, result.shape]);
  const saved = views[key] ?? {};
  const state = {
    ...saved,
    viewer: saved.viewer ?? suitedViewer(result),
    contents: contentsOf(result).find((name) => name === saved.contents) ?? 'after',
  };
  const { label: _, ...view } = contents[state.contents];
  return {
    key,
    result,
    target: { type: result.layout, shape: result.shape, image: result.image },
    state,
    numbers: { runId, buffer, ...view },
    update: (changes) =>
      useBufferViews.setState((all) => ({
        chosen: buffer,
        views: { ...all.views, [key]: { ...all.views[key], ...changes } },
      })),
  };
}

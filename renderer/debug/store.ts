import { create } from 'zustand';
import type { DebugRequest, TurnRequest } from '../../core/contract/debug';
import type { Viewer } from '../../core/data/view/defaults';
import type { DebugResult, WatchMap } from '../../core/debug/result';
import type { LoopRun, Step, Trace } from '../../core/debug/trace';
import { type TraceView, viewOf } from '../../core/debug/view';
import type { Failure } from '../../core/outcome';
import type { Note } from '../../core/run/report';
import { defineTask, isCurrent, resultOf, type Session, useSession } from '../api';

/** Its result only says which text was last answered for. The values are in `useDebug`. */
export const debugging = defineTask<object>('Debugging', { exclusive: false });

export interface Place {
  file: string;
  line: number;
}

export interface Watch extends Place {
  expression: string;
  visit: number;
}

/** What the user has chosen. It outlasts edits. */
export interface Choices extends Pick<DebugRequest, 'launch' | 'kernel' | 'item' | 'writes' | 'map'> {
  watches: Watch[];
  /** The turn on show for each loop. */
  turns: TurnRequest[];
  barrier: number;
  /** The line that the cursor returns to in each new trace. */
  place?: Place;
}

export interface Shown {
  result: DebugResult;
  trace: Trace;
  cursor?: Step;
  view: TraceView;
}

export interface DebugState extends Choices {
  isOn: boolean;
  /** Edits are not followed until the user asks again. */
  isPaused: boolean;
  shown?: Shown;
  failure?: Failure;
  /** What came of the last search. */
  sought?: DebugResult['sought'];
  differences: Note[];
  /** With the choices that it was made for. */
  heldMap?: WatchMap & { key: string };
  mapViewer?: Viewer;
  chosenWatch: number;
  /** How many calls up from the cursor the variables on show are. */
  callsUp: number;
}

export const notDebugging: DebugState = {
  isOn: false,
  isPaused: false,
  watches: [],
  turns: [],
  barrier: 0,
  differences: [],
  chosenWatch: 0,
  callsUp: 0,
};

export const useDebug = create<DebugState>(() => notDebugging);

export const isAnswered = (session: Session) => isCurrent(session, resultOf(session, debugging));

/** The values on show are for the present text, launch and device. */
export const isFresh = () => isAnswered(useSession.getState()) && !useDebug.getState().failure;

export function useIsFresh(): boolean {
  const hasFailed = useDebug(({ failure }) => failure !== undefined);
  return useSession(isAnswered) && !hasFailed;
}

const isFor = ({ position }: LoopRun, { file, line, column }: TurnRequest) =>
  position.file === file && position.line === line && position.column === column;

export const withTurn = (turns: TurnRequest[], loop: LoopRun, turn: number): TurnRequest[] => [
  ...turns.filter((each) => !isFor(loop, each)),
  { ...loop.position, turn: Math.max(0, Math.min(turn, loop.count - 1)) },
];

export const chosenTurn = (turns: TurnRequest[], loop: LoopRun) => turns.find((each) => isFor(loop, each))?.turn ?? 0;

export const viewWith = (trace: Trace, cursor: Step | undefined, turns: TurnRequest[]) =>
  viewOf(trace, cursor, (loop) => chosenTurn(turns, loop));

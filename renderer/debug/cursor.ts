// Moves within the trace on show. None of this runs the kernel.
import type { Step } from '../../core/debug/trace';
import { type Motion, stepFrom, turnsAround } from '../../core/debug/view';
import { isSameFile, revealPosition } from '../api';
import { type Place, type Shown, useDebug, viewWith, withTurn } from './store';

export const isOnLine = ({ point: { position } }: Step, { file, line }: Place) =>
  position.line === line && isSameFile(position.file, file);

/** The first step on a line, or else the last one above it. */
export function stepNear(steps: Step[], place: Place | undefined): Step | undefined {
  if (!place) return undefined;
  const isAbove = ({ point: { position } }: Step) =>
    position.line < place.line && isSameFile(position.file, place.file);
  const above = steps.filter(isAbove).sort((a, b) => b.point.position.line - a.point.position.line);
  return steps.find((step) => isOnLine(step, place)) ?? above[0];
}

/** With `keepsChoices`, a trace that lacks the chosen line or turn does not make the next one lose them. */
export function showStep(
  { result, trace }: Pick<Shown, 'result' | 'trace'>,
  cursor: Step | undefined,
  { reveals = true, keepsChoices = false } = {},
): void {
  const state = useDebug.getState();
  const around = cursor && !keepsChoices ? turnsAround(cursor) : [];
  const turns = around.reduce((all, { loop, number }) => withTurn(all, loop, number), state.turns);
  const { position } = cursor?.point ?? {};
  const place = (keepsChoices && state.place) || (position && { file: position.file, line: position.line });
  useDebug.setState({
    shown: { result, trace, cursor, view: viewWith(trace, cursor, turns) },
    turns,
    place,
    callsUp: 0,
  });
  if (reveals && position) void revealPosition(position, { focus: false });
}

export function step(motion: Motion, direction: 1 | -1): void {
  const { shown } = useDebug.getState();
  const next = shown?.cursor && stepFrom(shown.trace, shown.cursor, motion, direction);
  if (next) showStep(shown, next);
}

/** A line that the turns on show did not run leads to the nearest turn that did. */
export function goToLine(place: Place): void {
  const { shown } = useDebug.getState();
  if (!shown?.cursor || isOnLine(shown.cursor, place)) return;
  const from = shown.cursor.index;
  const nearest = (steps: Step[]) =>
    steps
      .filter((each) => isOnLine(each, place))
      .sort((a, b) => Math.abs(a.index - from) - Math.abs(b.index - from))[0];
  const found = shown.view.steps.find((each) => isOnLine(each, place)) ?? nearest(shown.trace.steps);
  if (found) showStep(shown, found, { reveals: false });
}

// What the editor shows of a trace: one turn of each loop, and one call of each function.
import { formatCount, plural } from '../format';
import type { LineRange } from '../source/preprocessed';
import { isStepPoint, type Point } from './program';
import type { RecordedTrace } from './result';
import type { Frame, LoopRun, Step, StepValue, Trace, TraceNode, Turn } from './trace';
import { type Pointers, valueText } from './values';
import { callStack } from './variables';

export interface TraceView {
  /** In the order that they ran. */
  steps: Step[];
  /** A loop has no turn on show if none of its own was recorded. */
  loops: { loop: LoopRun; turn?: Turn }[];
}

/** The turns that a step lies in, through its callers too, from the innermost. */
export function turnsAround(step: Step): Turn[] {
  return callStack(step).flatMap((each) => {
    const turns: Turn[] = [];
    for (let turn = each.turn; turn; turn = turn.loop.outer) turns.push(turn);
    return turns;
  });
}

export function nearestTurn({ turns, count }: LoopRun, wanted: number): Turn | undefined {
  const at = Math.min(wanted, count - 1) - (turns[0]?.number ?? 0);
  return turns[Math.max(0, Math.min(at, turns.length - 1))];
}

/** The turns and calls that hold `cursor`, and elsewhere the turn that `chosen` gives for a loop's number. */
export function viewOf({ steps }: Trace, cursor: Step | undefined, chosen: (loop: LoopRun) => number): TraceView {
  const view: TraceView = { steps: [], loops: [] };
  const turns = new Map(cursor ? turnsAround(cursor).map((turn) => [turn.loop, turn]) : []);
  const frames = new Map(cursor ? callStack(cursor).map(({ frame }) => [frame.entry, frame]) : []);
  function visitCall(frame: Frame): void {
    if (!frames.has(frame.entry)) frames.set(frame.entry, frame);
    if (frames.get(frame.entry) === frame) frame.body.forEach(visit);
  }
  function visit(node: TraceNode): void {
    if (node.kind === 'step') {
      view.steps.push(node);
      return node.calls.forEach(visitCall);
    }
    const turn = turns.get(node) ?? nearestTurn(node, chosen(node));
    view.loops.push({ loop: node, turn });
    turn?.body.forEach(visit);
  }
  if (steps[0]) visitCall(steps[0].frame);
  return view;
}

/** Such as `turn 2 of 0–7`. */
export function turnText({ count }: LoopRun, turn: Turn | undefined): string {
  if (count < 2 || !turn) return plural(count, 'turn');
  return turn.number < count
    ? `turn ${formatCount(turn.number)} of 0–${formatCount(count - 1)}`
    : `after ${plural(count, 'turn')}`;
}

/** Such as `sum = 3`. */
export function stepValueText(value: StepValue, pointers: Pointers): string {
  const text = valueText(value, pointers);
  if (value.kind === 'branch') return text;
  return value.kind === 'return'
    ? `returns ${text}`
    : `${value.name}${value.element ? ` (${value.element})` : ''} = ${text}`;
}

/** The lines of one file that hold code which the item never ran, in any turn. */
export function linesNeverRun({ program, covered }: RecordedTrace, file: string): Set<number> {
  const [never, run] = [new Set<number>(), new Set<number>()];
  const mark = (lines: Set<number>, { firstLine, lastLine }: Omit<LineRange, 'file'>) => {
    for (let line = firstLine; line <= lastLine; line++) lines.add(line);
  };
  for (const range of program.unreached) if (range.file === file) mark(never, range);
  for (const point of program.points) {
    if (!isStepPoint(point) || point.position.file !== file || point.kind === 'end') continue;
    const hasRun = ((covered[point.bit >> 5] ?? 0) >>> (point.bit & 31)) & 1;
    const firstLine = point.position.line;
    mark(hasRun ? run : never, { firstLine, lastLine: hasRun && point.isCompound ? firstLine : point.lastLine });
  }
  return new Set([...never].filter((line) => !run.has(line)));
}

/** The lines of one file that start a statement, and have no step in the turns and calls on show. */
export function linesNotOnShow({ program }: Trace, { steps }: TraceView, file: string): Set<number> {
  const linesOf = (points: Point[]) =>
    points.flatMap(({ kind, position }) => (kind === 'step' && position.file === file ? position.line : []));
  const shown = new Set(linesOf(steps.map(({ point }) => point)));
  return new Set(linesOf(program.points).filter((line) => !shown.has(line)));
}

export type Motion = 'into' | 'over' | 'out';

/** Moves by lines, as debuggers do, so the statements of one macro are one step. */
export function stepFrom({ steps }: Trace, from: Step, motion: Motion, direction: 1 | -1): Step | undefined {
  const isSameLine = (a: Step, b?: Step) =>
    a.frame === b?.frame && a.turn === b.turn && a.point.position.line === b.point.position.line;
  const deepest = from.frame.depth + { into: Infinity, over: 0, out: -1 }[motion];
  for (let at = from.index + direction; steps[at]; at += direction) {
    const step = steps[at] as Step;
    // Another call from the same statement has the same depth.
    const isOtherCall = motion === 'over' && step.frame.depth === deepest && step.frame !== from.frame;
    if (step.frame.depth > deepest || isOtherCall || isSameLine(step, from)) continue;
    if (direction > 0 || !isSameLine(step, steps[at - 1])) return step;
  }
  return undefined;
}

/** The first step of a turn. */
export function firstStepOf({ body }: Pick<Turn, 'body'>): Step | undefined {
  for (const node of body) {
    const step = node.kind === 'step' ? node : node.turns.map(firstStepOf).find(Boolean);
    if (step) return step;
  }
  return undefined;
}

// What the user can ask of the debugger, from any panel.
import { mostWatches } from '../../core/contract/debug';
import { itemAt, itemText, nearestItem } from '../../core/debug/items';
import { isStepPoint } from '../../core/debug/program';
import type { CellWrite, DebugResult } from '../../core/debug/result';
import type { LoopRun } from '../../core/debug/trace';
import { firstStepOf, turnsAround } from '../../core/debug/view';
import type { Remark, RemarkSite } from '../../core/run/report';
import { elementCount } from '../../core/types/cl-type';
import {
  activeEditor,
  hidePanel,
  isSameFile,
  partNamed,
  pathOf,
  refreshCommands,
  showPanel,
  useSession,
  widenEditor,
} from '../api';
import { toast } from '../ui';
import { isOnLine, showStep } from './cursor';
import { ask, dropMap } from './requests';
import { notDebugging, type Place, useDebug, viewWith, withTurn } from './store';

export const panelIds = { debug: 'debug', watches: 'watches', local: 'localMemory', writes: 'writes' };

/** Room for the values beside the code. */
const wantedEditorPx = 1000;

/** Asks first, so that the device builds while the panels are laid out. */
function bringUp(...request: Parameters<typeof ask>): void {
  const wasOn = useDebug.getState().isOn;
  ask(...request);
  if (!wasOn) {
    widenEditor(wantedEditorPx);
    for (const id of [panelIds.watches, panelIds.local]) showPanel(id, { behind: true });
  }
  showPanel(panelIds.debug);
}

export const startDebugging = () => bringUp();

export function endDebugging(): void {
  if (!useDebug.getState().isOn) return;
  dropMap();
  useDebug.setState(notDebugging, true);
  for (const id of Object.values(panelIds)) hidePanel(id, id === panelIds.debug ? 'launch' : 'buffers');
  widenEditor(undefined);
  refreshCommands();
}

export const chooseItem = (item: number[], launch = useDebug.getState().launch) => ask({ item, launch });

/** Along x, and then on to the next row. */
export function moveItem(by: 1 | -1): void {
  const { shown, item } = useDebug.getState();
  if (!shown || !item) return;
  const { launch } = shown.result;
  const { global, offset } = launch;
  const index =
    nearestItem(item, launch).reduceRight((sum, id, axis) => sum * (global[axis] ?? 1) + id - (offset[axis] ?? 0), 0) +
    by;
  if (index >= 0 && index < elementCount(global)) chooseItem(itemAt(index, launch));
}

export const chooseLaunch = (launch: number) =>
  ask(
    ({ shown, place }) => {
      const isSameStep = shown?.result.steps.some(
        ({ launches }) => launches.includes(launch) && launches.includes(shown.result.launch.index),
      );
      return { launch, place: isSameStep ? place : undefined };
    },
    { reveals: true },
  );

/** The cursor keeps its line where the new turn has it. */
export function chooseTurn(loop: LoopRun, wanted: number): void {
  const { shown, turns: before, place } = useDebug.getState();
  const number = Math.max(0, Math.min(wanted, loop.count - 1));
  const turns = withTurn(before, loop, number);
  const turn = loop.turns.find((each) => each.number === number);
  if (!shown) return;
  if (!turn) {
    const isInside = shown.cursor && turnsAround(shown.cursor).some((each) => each.loop === loop);
    return ask({ turns, place: isInside ? place : { file: loop.position.file, line: loop.position.line } });
  }
  useDebug.setState({ turns });
  const first = firstStepOf(turn);
  const same = viewWith(shown.trace, first, turns).steps.find(
    (each) => place && isOnLine(each, place) && turnsAround(each).includes(turn),
  );
  showStep(shown, same ?? first, { reveals: false });
}

/** Of the innermost loop around the cursor. */
export function moveTurn(by: 1 | -1): void {
  const { cursor, view } = useDebug.getState().shown ?? {};
  const turn = (cursor && turnsAround(cursor)[0]) ?? view?.loops[0]?.turn;
  if (turn) chooseTurn(turn.loop, Math.min(turn.number, turn.loop.count - 1) + by);
}

/** `12: sum` names a line. Otherwise it is the cursor's. */
function expressionAt(text: string, place: Place | undefined) {
  const [, line, rest] = /^\s*([1-9]\d{0,8})\s*:(.*)$/s.exec(text) ?? [];
  const expression = (rest ?? text).trim().replace(/\s+/g, ' ').slice(0, 2000);
  return place && expression ? { file: place.file, line: line ? Number(line) : place.line, expression } : undefined;
}

export function addWatch(text: string, place?: Place): void {
  if (useDebug.getState().watches.length >= mostWatches)
    return toast({ tone: 'warning', message: `There can be ${mostWatches} watches at once. Remove one first.` });
  bringUp(({ watches, place: own, map }) => {
    const watch = expressionAt(text, place ?? own);
    if (!watch) return {};
    const known = watches.findIndex(
      ({ line, file, expression }) => line === watch.line && file === watch.file && expression === watch.expression,
    );
    const chosenWatch = known < 0 ? watches.length : known;
    return {
      watches: known < 0 ? [...watches, { ...watch, visit: 0 }] : watches,
      chosenWatch,
      map: map && { ...map, watch: chosenWatch },
    };
  });
  showPanel(panelIds.watches);
}

/** The selection, or the word at the caret. */
export function watchSelection(): void {
  const editor = activeEditor();
  const [model, selection] = [editor?.getModel(), editor?.getSelection()];
  const path = model && pathOf(model);
  if (!model || !selection || !path) return;
  const text = model.getValueInRange(selection) || model.getWordAtPosition(selection.getStartPosition())?.word;
  if (!text) return toast({ tone: 'warning', message: 'Select an expression to watch, or put the caret on a name.' });
  const { startLineNumber: line } = selection;
  // A watch belongs to the line where its statement starts.
  const statement = useDebug
    .getState()
    .shown?.trace.program.points.findLast(
      (point) =>
        isStepPoint(point) &&
        !point.isCompound &&
        point.position.line <= line &&
        line <= point.lastLine &&
        isSameFile(point.position.file, path),
    );
  addWatch(text, { file: partNamed(useSession.getState(), path) ?? path, line: statement?.position.line ?? line });
}

export function removeWatch(index: number): void {
  dropMap();
  ask(({ watches, chosenWatch }) => ({
    watches: watches.toSpliced(index, 1),
    chosenWatch: Math.max(0, chosenWatch - Number(chosenWatch >= index)),
    map: undefined,
  }));
}

export function chooseWatch(chosenWatch: number): void {
  const { map } = useDebug.getState();
  useDebug.setState({ chosenWatch });
  if (map) ask({ map: { ...map, watch: chosenWatch } });
}

export function findItemWhere(text: string): void {
  const condition = expressionAt(text, useDebug.getState().place);
  if (condition) ask({}, { seek: { kind: 'when', ...condition, isLenient: true } });
}

export function showWrites(buffer: string, index: number, first = 0): void {
  bringUp({ writes: { buffer, index, first } });
  showPanel(panelIds.writes);
}

export function debugWrite({ launch, item, ordinal }: CellWrite): void {
  if (item) ask({ launch, item }, { seek: { kind: 'write', ordinal } });
}

/** The work-item that wrote a cell last. For a cell that nothing wrote, the one with the same index. */
export function debugCell(buffer: string, index: number, channels = 1): void {
  function onResult({ writes, launch }: DebugResult): void {
    if (writes && writes.first + writes.kept < writes.count)
      return ask({ writes: { buffer, index, first: writes.count - writes.kept } }, { onResult });
    const last = writes?.writes.findLast(({ item }) => item);
    if (last) return debugWrite(last);
    const item = itemAt(Math.min(Math.floor(index / channels), elementCount(launch.global) - 1), launch);
    chooseItem(item);
    const message = `No work-item wrote ${buffer}[${index}]. Work-item ${itemText(item, launch.rank)} is the nearest to its index.`;
    useDebug.setState({ sought: { isFound: false, message } });
  }
  bringUp({ writes: { buffer, index } }, { onResult });
}

/** With no `index`, the first of the whole run. */
export function debugNonFinite(buffer: string, index: number | undefined, isNan: boolean): void {
  bringUp({}, { seek: { kind: 'non-finite', buffer, index, isNan } });
}

export function debugFinding({ kind, kernel }: Remark, { file, line, workItem: item }: RemarkSite): void {
  const isStray = kind === 'out-of-bounds' || kind === 'misaligned-access';
  const place = file && line ? { file, line } : undefined;
  bringUp(
    { launch: undefined, kernel, item, place },
    { seek: isStray ? { kind: 'stray', file, line } : undefined, reveals: true },
  );
}

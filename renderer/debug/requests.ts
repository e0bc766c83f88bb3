// Asks the device, one request at a time and then only the newest, and again after each edit.
import type { DebugRequest } from '../../core/contract/debug';
import { followLines } from '../../core/debug/follow-line';
import type { DebugReport, DebugResult } from '../../core/debug/result';
import { readTrace } from '../../core/debug/trace';
import { verdictOf } from '../../core/run/remarks';
import type { Report } from '../../core/run/report';
import {
  buildNow,
  defineTask,
  isCurrent,
  modelOf,
  refreshCommands,
  resultOf,
  runTask,
  type Session,
  useRunSettings,
  useSession,
  workbench,
} from '../api';
import { showStep, stepNear } from './cursor';
import {
  type Choices,
  chosenTurn,
  debugging,
  type DebugState,
  isAnswered,
  useDebug,
  viewWith,
  withTurn,
} from './store';

export interface Errand {
  seek?: DebugRequest['seek'];
  /** An edit started it, so the editor stays where the user has it. */
  isLive?: boolean;
  /** Brings the cursor's line into view. What was sought always is. */
  reveals?: boolean;
  /** Hears of the result, unless a newer request has come. */
  onResult?(this: void, result: DebugResult): void;
}

const comparing = defineTask<object>('Comparing with a plain run', { exclusive: false });

let waiting: Errand | undefined;
let isAsking = false;
/** The text that the chosen lines are counted in, by file. */
let texts = new Map<string, string>();

/** Moves the lines of watches, loops and the cursor to where edits have taken them. */
export function followEdits(): void {
  const now = new Map<string, string | undefined>();
  const moved = <Item extends { file?: string; line: number }>(item: Item): Item => {
    const { file = '', line } = item;
    if (!now.has(file)) now.set(file, modelOf(file)?.getValue());
    const [before, after] = [texts.get(file), now.get(file)];
    return before === undefined || after === undefined || before === after
      ? item
      : { ...item, line: followLines(before, after).nearest(line) };
  };
  const { watches, turns, place } = useDebug.getState();
  useDebug.setState({ watches: watches.map(moved), turns: turns.map(moved), place: place && moved(place) });
  const { file, files } = useSession.getState();
  const parts = [file ?? [], Object.values(files ?? {})].flat(2);
  texts = new Map(parts.flatMap((part) => (modelOf(part) ? [[part, modelOf(part)?.getValue() ?? ''] as const] : [])));
}

const mapKey = ({ map, watches, launch }: DebugState) =>
  JSON.stringify([map, map && watches[map.watch]?.expression, map && watches[map.watch]?.line, launch]);

function requestOf(state: DebugState, session: Session, { seek }: Errand): DebugRequest {
  const { launch, kernel, item, turns, writes, barrier, map, heldMap, shown } = state;
  const { lastRun } = session;
  const isSameText = isAnswered(session);
  return {
    launch,
    kernel,
    item,
    orNearest: true,
    watches: state.watches.map((watch) => ({ ...watch, isLenient: true })),
    turns,
    turnsKept: isSameText && shown?.result.launch.index === launch ? shown?.result.turnsKept : undefined,
    seek,
    writes,
    barrier,
    map: isSameText && heldMap?.key === mapKey(state) ? undefined : map,
    keepsRun: isCurrent(session, lastRun) && !lastRun?.job.continueRun ? lastRun?.run.runId : undefined,
  };
}

export function dropMap(): void {
  const { heldMap } = useDebug.getState();
  if (heldMap) void workbench.dropWatchMap({ runId: heldMap.runId });
  useDebug.setState({ heldMap: undefined });
}

/** A loop can be shorter in this work-item or text than where its turn was chosen. */
function leaveEmptyWindows(): void {
  const { shown, turns } = useDebug.getState();
  const empty =
    shown?.view.loops.filter(({ loop, turn }) => !turn && loop.count > 0 && chosenTurn(turns, loop) >= loop.count) ??
    [];
  if (empty.length === 0) return;
  useDebug.setState({ turns: empty.reduce((all, { loop }) => withTurn(all, loop, loop.count - 1), turns) });
  waiting = { isLive: true };
}

function show(result: DebugResult, asked: DebugState, { seek, reveals = false, onResult }: Errand): void {
  const trace = readTrace(result.trace);
  const { launch, item, sought, map } = result;
  if (map) useDebug.setState({ heldMap: { ...map, key: mapKey({ ...asked, launch: launch.index }) } });
  // A newer request has choices of its own, which must not be undone.
  if (!waiting) useDebug.setState({ launch: launch.index, item, ...(seek && { turns: result.turns, sought }) });
  const { turns, place } = useDebug.getState();
  const cursor = trace.hit ?? stepNear(viewWith(trace, undefined, turns).steps, place) ?? trace.steps[0];
  useDebug.setState({ failure: undefined });
  const isFound = trace.hit !== undefined && !waiting;
  showStep({ result, trace }, cursor, { reveals: isFound || reveals, keepsChoices: !isFound });
  if (!waiting) onResult?.(result);
  if (!waiting) leaveEmptyWindows();
}

/** Only what the other panels have no better word of. */
function reportOf(answer: DebugReport): Report | undefined {
  const { debug: _, ...report } = answer;
  if (report.run) return { ...report, ...verdictOf(report.run) };
  return report.status === 'build-failed' || report.status === 'crashed' || report.status === 'timeout'
    ? report
    : undefined;
}

/** The plain run also gives the other panels their results and times. */
async function compare({ runId, written: buffers, findings }: DebugResult): Promise<void> {
  const session = useSession.getState();
  if (isCurrent(session, resultOf(session, comparing)) && session.lastRun?.run.runId === runId) return;
  useDebug.setState({ differences: [] });
  if (findings.length > 0 || session.pending) return;
  const report = await runTask(comparing, {
    isLive: true,
    call: (job) => workbench.runAfterDebug({ job, runId, buffers }),
    resultOf: ({ status }) => (status === 'cancelled' ? undefined : {}),
    reportOf: (answer) => answer,
    reportOfBuild: () => undefined,
  });
  if (useDebug.getState().isOn) useDebug.setState({ differences: report?.differences ?? [] });
}

async function perform(errand: Errand): Promise<void> {
  // The build chooses a kernel, and is owed to the other panels.
  if (!isCurrent(useSession.getState(), useSession.getState().lastBuild)) {
    const built = await buildNow();
    if (built && built.status !== 'ok' && built.status !== 'cancelled') useDebug.setState({ failure: built });
    if (built?.status !== 'ok') return;
  }
  followEdits();
  const asked = useDebug.getState();
  const request = requestOf(asked, useSession.getState(), errand);
  const report = await runTask(debugging, {
    isLive: errand.isLive,
    call: (job) => workbench.debug({ job, request }),
    resultOf: ({ status }) => (status === 'cancelled' ? undefined : {}),
    reportOf,
    reportOfBuild: () => undefined,
  });
  if (!report || report.status === 'cancelled' || !useDebug.getState().isOn) return;
  if (report.status !== 'ok') {
    const isWorkerLost = report.status === 'crashed' || report.status === 'timeout';
    if (isWorkerLost) dropMap();
    return useDebug.setState({ failure: report, isPaused: isWorkerLost });
  }
  if (!report.debug) return;
  show(report.debug, asked, errand);
  refreshCommands();
  await compare(report.debug);
}

async function drain(): Promise<void> {
  isAsking = true;
  try {
    while (waiting && useDebug.getState().isOn) {
      const errand = waiting;
      waiting = undefined;
      await perform(errand);
    }
  } finally {
    [isAsking, waiting] = [false, undefined];
  }
  followSoon();
}

/** Changes what is chosen, and records it. Lines in `changes` count in the present text. */
export function ask(
  changes: Partial<Choices> | ((state: DebugState) => Partial<DebugState>) = {},
  errand: Errand = {},
): void {
  followEdits();
  useDebug.setState({ isOn: true, isPaused: false, sought: undefined });
  useDebug.setState(changes);
  waiting = errand;
  if (!isAsking) void drain();
}

function isOwed(session: Session): boolean {
  const { isOn, isPaused } = useDebug.getState();
  const isIdle = !isAsking && !session.busy && !session.pending && !session.wasStopped;
  return (
    isOn &&
    !isPaused &&
    isIdle &&
    useRunSettings.getState().live &&
    isCurrent(session, session.lastBuild) &&
    !isAnswered(session)
  );
}

/** A moment later, so that what else follows a run, such as a check, comes first. */
export function followSoon(): void {
  if (isOwed(useSession.getState())) setTimeout(() => isOwed(useSession.getState()) && ask({}, { isLive: true }));
}

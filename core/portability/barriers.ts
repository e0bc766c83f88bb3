import { actorOf, capitalised } from '../check/words';
import type { LaunchStep } from '../plan/plan';
import { isLoop } from '../source/walk';
import { elementCount } from '../types/cl-type';
import { type Call, isGroupCall, type KernelCode, lineText } from './calls';
import { followItems, type Path } from './follow-item';
import type { KnownLaunch } from './item-values';
import type { Suspect } from './suspect';
import { type Cause, depends, type UnevenCall } from './uneven-calls';

/** For all the work-items that are followed in one launch. */
const maxSteps = 12_000;

const nameOf = ({ callee }: Call) => (callee.endsWith('barrier') ? 'the barrier' : callee);

const isJump = ({ kind }: Cause['statement']) => ['return', 'break', 'continue', 'goto'].includes(kind);

function remedyFor({ statement }: Cause, call: Call): string {
  const start = `Every work-item of a group must reach ${nameOf(call)}, or the result is undefined:`;
  if (isJump(statement)) return `${start} put the loads and stores under the test, and drop the ${statement.kind}.`;
  return isLoop(statement)
    ? `${start} let all of them take the same turns, and test the position inside the loop.`
    : `${start} move it out of the branch.`;
}

/** The work-items of one group along each axis, with its corners first. */
function* itemsOfGroup({ global }: LaunchStep, local: number[], group: 'first' | 'last'): Generator<number[]> {
  const start = global.map((size, axis) => (group === 'first' ? 0 : size - 1 - ((size - 1) % (local[axis] ?? 1))));
  const sides = global.map((size, axis) => Math.min(local[axis] ?? 1, size - (start[axis] ?? 0)));
  const count = elementCount(sides);
  for (let turn = 0; turn < count; turn++) {
    const index = turn === 0 ? 0 : turn === 1 ? count - 1 : turn - 1;
    yield sides.map(
      (side, axis) => (start[axis] ?? 0) + (Math.floor(index / elementCount(sides.slice(0, axis))) % side),
    );
  }
}

interface Followed {
  item: number[];
  path: Path;
}

/** Two work-items of a group that certainly part ways: one makes `call`, as its visit number `at`, and the other does not. */
interface Parting {
  call: Call;
  at: number;
  reaching: Followed;
  missing: Followed;
}

function partingOf(a: Followed, b: Followed): Parting | undefined {
  const [missing, reaching] = a.path.visits.length <= b.path.visits.length ? [a, b] : [b, a];
  const { visits, isComplete } = missing.path;
  const at = reaching.path.visits.findIndex(({ call }, index) =>
    index < visits.length ? visits[index]?.call !== call : isComplete,
  );
  const call = reaching.path.visits[at]?.call;
  return call && { call, at, reaching, missing };
}

/** Follows as many work-items of the last and the first group as the allowance lets it. */
function compareItems(code: KernelCode, launch: KnownLaunch, local: number[]): { parting?: Parting; paths: Path[] } {
  const follow = followItems(code, launch, isGroupCall);
  const paths: Path[] = [];
  for (const group of ['last', 'first'] as const) {
    let [steps, first]: [number, Followed?] = [0];
    for (const item of itemsOfGroup(launch.step, local, group)) {
      const followed = { item, path: follow(item) };
      const parting = first && partingOf(first, followed);
      if (parting) return { parting, paths };
      paths.push(followed.path);
      steps += followed.path.steps;
      if (first && steps > maxSteps / 2) break;
      first ??= followed;
    }
  }
  return { paths };
}

function certainSuspect(
  { call, at, reaching, missing }: Parting,
  uneven: UnevenCall[],
  { offset }: LaunchStep,
): Suspect {
  const actor = ({ item }: Followed) =>
    actorOf({ action: '', workItem: item.map((id, axis) => id + (offset?.[axis] ?? 0)) });
  const jumpsOf = ({ path }: Followed) =>
    path.jumps.filter(({ visits }) => visits === at).map(({ statement }) => statement);
  const shared = new Set(jumpsOf(reaching));
  const jump = jumpsOf(missing).findLast(
    (each) => !shared.has(each) && uneven.some(({ cause }) => cause.statement === each),
  );
  const cause = jump
    ? { statement: jump, dependence: 0 }
    : (uneven.find((each) => each.call === call) ?? uneven[0])?.cause;
  const position = jump?.position ?? call.position;
  const place = `${nameOf(call)} at ${lineText(call.position, position)}`;
  const what = jump
    ? `${actor(missing)} ${jump.kind === 'return' ? 'returns' : `takes the ${jump.kind}`} at line ${position.line}, before ${place}, which ${actor(reaching)} of the same group reaches.`
    : `${actor(reaching)} reaches ${place}, and ${actor(missing)} of the same group does not.`;
  return {
    position,
    isCertain: true,
    isMissedBarrier: true,
    message: `${capitalised(what)} ${cause ? remedyFor(cause, call) : ''}`.trim(),
  };
}

function possibleSuspect({ call, cause }: UnevenCall): Suspect {
  const { kind, position: causeAt } = cause.statement;
  const position = isJump(cause.statement) ? causeAt : call.position;
  const what = isJump(cause.statement)
    ? `This ${kind} depends on the work-item, and can skip ${nameOf(call)} at ${lineText(call.position, position)} for part of a group.`
    : `The ${isLoop(cause.statement) ? 'loop' : 'test'} at ${lineText(causeAt, position)} depends on the work-item, so part of a group can miss ${nameOf(call)} here.`;
  return { position, isCertain: false, message: `${what} ${remedyFor(cause, call)}` };
}

/** Barriers, and other calls for a whole group, that part of a group misses or may miss. */
export function barrierSuspects(code: KernelCode, uneven: UnevenCall[], launch?: KnownLaunch): Suspect[] {
  if (uneven.length === 0) return [];
  const local = launch?.step.local;
  const { parting, paths = [] } = launch && local ? compareItems(code, launch, local) : {};
  if (launch && parting) return [certainSuspect(parting, uneven, launch.step)];
  const sides = local ?? launch?.step.global;
  const wideAxes =
    sides?.reduce((all, side, axis) => (side > 1 ? all | depends.onAxis(axis) : all), 0) ?? depends.onAnyAxis;
  // With no argument or memory in the test, the work-items that were followed speak for every launch of this size.
  const isCleared = ({ call, cause }: UnevenCall) =>
    !(cause.dependence & depends.onInput) &&
    (!launch ||
      (paths.length > 0 &&
        paths.every(({ isComplete, visits }) => isComplete || visits.some((each) => each.call === call))));
  return uneven.filter((each) => each.cause.dependence & wideAxes && !isCleared(each)).map(possibleSuspect);
}

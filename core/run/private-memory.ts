// A CPU device runs a whole work-group on one thread, and keeps the work-items' private arrays on that thread's stack.
import { formatBytes, formatCount } from '../format';
import type { LaunchStep, Plan } from '../plan/plan';
import type { Declaration } from '../source/ast';
import { type ProgramModel, resolveType, type UnitModel } from '../source/model';
import { elementCount } from '../types/cl-type';
import { codeOf, storageOf } from './kernel-code';
import type { Note } from './report';

export interface StackOverflow {
  note: Note;
  /** Without a barrier, a driver may run a group's work-items one after another in the same memory. */
  isLikely: boolean;
}

/** Only private arrays and structs count. Single numbers stay in registers. */
function stackBytesOf(unit: UnitModel, declaration: Declaration): number {
  const { kind } = resolveType(unit, declaration.type);
  if ((kind !== 'array' && kind !== 'record') || declaration.isTypedef || !declaration.name) return 0;
  const { space = declaration.specifiers?.includes('static') ? 'global' : 'private' } = storageOf(unit, declaration);
  return space === 'private' ? (unit.layoutOf(declaration.type)?.sizeBytes ?? 0) : 0;
}

function overflowIn(
  model: ProgramModel,
  launch: LaunchStep,
  stackBytes: number,
  maxGroupSize: number,
): StackOverflow | undefined {
  const code = codeOf(model, [launch.kernel]);
  const variables = code.flatMap(({ unit, declarations }) =>
    declarations.map((each) => ({ position: each.position, bytes: stackBytesOf(unit, each) })),
  );
  const bytes = variables.reduce((sum, variable) => sum + variable.bytes, 0);
  const items = launch.local ? elementCount(launch.local) : Math.min(elementCount(launch.global), maxGroupSize);
  // The driver needs some of the stack too.
  const roomBytes = (15 / 16) * stackBytes;
  if (bytes * items < roomBytes) return undefined;
  const waits = code.some(({ expressions }) =>
    expressions.some((each) => each.kind === 'call' && /barrier$|^work_group_|^wait_group_events$/.test(each.callee)),
  );
  const largest = variables.reduce((a, b) => (b.bytes > a.bytes ? b : a));
  const { file, line, column } = largest.position;
  const stack = `${bytes * items < stackBytes ? 'nearly fills' : 'overflows'} a CPU device's stack, which holds ${formatBytes(stackBytes)} here`;
  const fitting = 2 ** Math.floor(Math.log2(roomBytes / bytes));
  const group = `${launch.local ? '' : 'up to '}${formatCount(items)} work-items in a group`;
  const message =
    bytes >= roomBytes
      ? `${launch.kernel} has ${formatBytes(bytes)} of private memory in each work-item. That ${stack}. Move the large arrays to a buffer.`
      : `${launch.kernel} has ${formatBytes(bytes)} of private memory × ${group}, or ${formatBytes(bytes * items)}. That ${stack}. Use a smaller group, of ${formatCount(fitting)} or fewer.`;
  const note: Note = { kind: 'private-memory', kernel: launch.kernel, file, line, column, message };
  return { note, isLikely: bytes >= stackBytes || (waits && bytes * items >= stackBytes) };
}

/** The first launch whose private memory does not fit. */
export function findStackOverflow(model: ProgramModel, { commands }: Plan, stackBytes: number, maxGroupSize: number) {
  const launches = commands.filter((command) => command.kind === 'launch');
  const distinct = new Map(
    launches.map((launch) => [`${launch.kernel} ${String(launch.local ?? launch.global)}`, launch]),
  );
  const found = [...distinct.values()].flatMap((launch) => overflowIn(model, launch, stackBytes, maxGroupSize) ?? []);
  return found.find(({ isLikely }) => isLikely) ?? found[0];
}

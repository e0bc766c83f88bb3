// A barrier orders only the work-items of one group. A kernel that relies on it for more must run as one group.
import { codeOf } from '../run/kernel-code';
import type { ProgramModel } from '../source/model';
import { elementCount } from '../types/cl-type';
import type { KernelInfo } from '../types/signature';
import { canLaunch, hasManyGroups, isGroupFree } from './groups';
import { type Barriers, inputsWithRole, type Problem, type Proposal } from './problem';
import { withRowsApart } from './rows';
import { isCertain, neededBytes } from './shapes';
import { fromAxis, overlaps } from './trace/sources';
import type { Access, AccessTerm } from './trace/trace';
import { certainFaults } from './verdict';

/** What the barriers of a kernel, and of the functions that it calls, are there to order. */
export function barriersOf(model: ProgramModel, kernel: KernelInfo): Barriers {
  const expressions = codeOf(model, [kernel.name]).flatMap((code) => code.expressions);
  if (!expressions.some((each) => each.kind === 'call' && /^(work_group_)?barrier$/.test(each.callee))) return 'none';
  const hasGlobalFence = expressions.some((each) => each.kind === 'name' && each.name === 'CLK_GLOBAL_MEM_FENCE');
  const hasLocalMemory = kernel.staticLocalBytes > 0 || kernel.args.some(({ kind }) => kind === 'local');
  return hasGlobalFence || !hasLocalMemory ? 'global' : 'local';
}

export const groupCounts = ({ geometry: { global, local } }: Proposal): number[] =>
  global.map((items, axis) => Math.ceil(items / (local?.[axis] ?? items)));

const groupTerm = ({ terms }: Access, axis: number) =>
  terms.find(({ unknown }) => unknown.meaning === 'group' && unknown.axis === axis);

function boundsOf({ constantBytes, type }: Access, terms: AccessTerm[]): [start: number, end: number] {
  const sum = (pick: typeof Math.min) =>
    terms.reduce((total, { factor, range }) => total + pick(factor * range[0], factor * range[1]), constantBytes);
  return [sum(Math.min), sum(Math.max) + type.sizeBytes];
}

/** Whether one group may read what another, further along this axis, writes. */
function crossesGroups(write: Access, read: Access, axis: number, groups: number): boolean {
  const [[writeStart], [readStart]] = [boundsOf(write, write.terms), boundsOf(read, read.terms)];
  if (writeStart >= read.endBytes || readStart >= write.endBytes) return false;
  const [ofWrite, ofRead] = [groupTerm(write, axis), groupTerm(read, axis)];
  if (!ofWrite) return false;
  if (ofWrite.factor !== ofRead?.factor) return true;
  // Each group has a block of its own, unless the two together span more than one. Larger terms pick another row.
  const block = Math.abs(ofWrite.factor);
  const inBlock = (access: Access, own: AccessTerm) =>
    boundsOf(
      access,
      access.terms.filter((term) => term !== own && Math.abs(term.factor) < block * groups),
    );
  const bounds = [...inBlock(write, ofWrite), ...inBlock(read, ofRead)];
  const isSamePlace = String(bounds.slice(0, 2)) === String(bounds.slice(2));
  return !isSamePlace && Math.max(...bounds) - Math.min(...bounds) > block;
}

/** Whether every group stores a result in the same place, as a reduction to one total does. */
function sharesResult({ observer, known, buffers }: Problem, proposal: Proposal): boolean {
  const { geometry } = proposal;
  const axes = groupCounts(proposal).reduce((all, count, axis) => (count > 1 ? all | fromAxis(axis) : all), 0n);
  // Where data picks the place, each group may well have its own.
  const varying = buffers.reduce((all, { source }) => all | source, axes);
  const isShared = ({ kind, sources, isClearing }: Access) =>
    kind === 'write' && !isClearing && !overlaps(sources, varying);
  const sharedWrites = ({ accesses }: Proposal['trace']) =>
    buffers.flatMap(({ arg }) => accesses.get(arg.name)?.filter(isShared) ?? []);
  const writes = buffers
    .flatMap(({ arg }) => proposal.trace.accesses.get(arg.name) ?? [])
    .filter(({ kind }) => kind === 'write');
  // A kernel whose groups also have results of their own is made for several, and this one is a flag or a count.
  if (writes.length === 0 || !writes.every((write) => isShared(write) || write.isClearing) || !writes.some(isShared))
    return false;
  // A guard such as `get_global_id(0) == 0` leaves the store to one work-item, however many groups there are.
  const passes = (global: number[]) =>
    sharedWrites(observer.observe({ ...proposal, geometry: { ...geometry, global } }, 'count', known)).reduce(
      (sum, access) => sum + (access.passes ?? 0),
      0,
    );
  return passes(geometry.global) > passes(geometry.local ?? geometry.global);
}

/** Whether the groups of this launch would need each other's work. */
export function groupsInterfere(problem: Problem, proposal: Proposal): boolean {
  const counts = groupCounts(proposal);
  const barriers = elementCount(counts) > 1 ? problem.barriers() : 'none';
  if (barriers === 'none') return false;
  const interferesAlong = (groups: number, axis: number) =>
    problem.kernel.args.some(({ name, kind }) => {
      const accesses = proposal.trace.accesses.get(name)?.filter(isCertain) ?? [];
      const [writes, reads] = [
        accesses.filter((each) => each.kind === 'write'),
        accesses.filter((each) => each.kind === 'read'),
      ];
      // Local memory that is filled by the global position holds only one group's part.
      if (kind === 'local') return writes.length > 0 && writes.every((write) => groupTerm(write, axis));
      return (
        barriers === 'global' && writes.some((write) => reads.some((read) => crossesGroups(write, read, axis, groups)))
      );
    });
  return counts.some((groups, axis) => groups > 1 && interferesAlong(groups, axis)) || sharesResult(problem, proposal);
}

const bytesTouched = ({ buffers }: Problem, { trace }: Proposal) =>
  buffers.reduce((sum, { arg }) => sum + neededBytes(trace.accesses.get(arg.name)?.filter(isCertain) ?? []), 0);

const withGroup = (problem: Problem, { choice }: Proposal, group: number[]) =>
  withRowsApart({ ...problem, known: { ...problem.known, global: group } }, { ...choice, local: group });

/** The work-items that a kernel needs when it never asks for its global position: as many as a guard lets through. */
function guardedItems(problem: Problem, proposal: Proposal): number[] {
  const { local = [] } = proposal.geometry;
  const touchedBy = (items: number) => bytesTouched(problem, withGroup(problem, proposal, [items]));
  const limit = inputsWithRole(problem, 'extent')
    .filter(({ source }) => local.length === 1 && isGroupFree(problem) && overlaps(source, problem.survey.uses.limit))
    .map((input) => proposal.numbers.get(input) ?? 0)
    .find(
      (items) => items > (local[0] ?? 0) && canLaunch(problem, [items]) && touchedBy(items) === touchedBy(items + 1),
    );
  return limit ? [limit] : local;
}

/** The same work in one group, where the device and the user's settings allow it. */
export function inOneGroup(problem: Problem, proposal: Proposal): Proposal {
  const { known } = problem;
  const { geometry, wanted } = proposal;
  const isOne = elementCount(groupCounts(proposal)) === 1;
  const asksPosition = wanted.some((_, axis) => hasManyGroups(problem, axis));
  const work = known.global ?? (asksPosition ? wanted : guardedItems(problem, proposal));
  const { local = work } = geometry;
  if (isOne && work.every((items, axis) => items <= (local[axis] ?? 1))) return proposal;

  // A loop in steps of the global size covers the work with any group. Halving loops need a power of two.
  const larger = isGroupFree(problem) ? [work.map((items) => 2 ** Math.ceil(Math.log2(items))), work] : [];
  const touched = bytesTouched(problem, proposal);
  for (const group of [...(isOne ? [] : [local]), ...larger]) {
    if (!canLaunch(problem, group) || String(known.global ?? group) !== String(group)) continue;
    const other = withGroup(problem, proposal, group);
    const covers = isOne ? bytesTouched(problem, other) > touched : bytesTouched(problem, other) >= touched;
    if (covers && certainFaults(other.trace).length <= certainFaults(proposal.trace).length) return other;
  }
  return proposal;
}

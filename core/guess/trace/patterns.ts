import type { Statement } from '../../source/ast';
import { effectsOf } from './effects';
import type { Form, Term } from './form';
import type { Machine } from './machine';
import { fromAnyAxis, fromAnyInput, fromGroup, overlaps } from './sources';
import type { Access } from './trace';
import type { Region } from './values';

const smallestTile = 4;
const smallestLoopTile = 8;

/** A position inside the group must stay under the next stride in the address, and under the end of a local array. */
export function noteGroupHints(machine: Machine, index: Form, end: number): void {
  const { groupHints } = machine.trace;
  // Under a test of the position, a constant is added by only a few work-items, as for a halo.
  const start = machine.isUnderGroupTest || index.added !== 0n ? 0 : Math.max(0, index.constant);
  for (const { unknown, factor, scaledBy } of index.terms) {
    const { meaning, axis = 0 } = unknown;
    if (meaning !== 'local' || overlaps(scaledBy, fromGroup)) continue;
    const tileFrom = (other: Term) => {
      const tile = Math.abs(other.factor / factor);
      const isTile =
        other.unknown.meaning === 'trip'
          ? tile >= smallestLoopTile
          : other.unknown.meaning === 'local' || (other.unknown.meaning === 'group' && other.unknown.axis === axis);
      return isTile && Number.isInteger(tile) && other.scaledBy === scaledBy && tile >= smallestTile ? tile : Infinity;
    };
    const tile = Math.min(...index.terms.map(tileFrom));
    const fitting = scaledBy === 0n ? Math.ceil((end - start) / Math.abs(factor)) : Infinity;
    // An array often has a halo or padding around its tile.
    const size =
      tile <= fitting || (machine.isUnderGroupTest && tile < Infinity) ? tile : 2 ** Math.floor(Math.log2(fitting));
    if (size >= smallestTile) groupHints[axis] = Math.min(groupHints[axis] ?? Infinity, size);
  }
}

/** Notes what an address says about the roles of the inputs, and about the group's size. */
export function noteAddress(
  machine: Machine,
  region: Region,
  { offset }: { offset: Form },
  kind: Access['kind'],
): void {
  const { uses } = machine;
  uses.address |= offset.sources;
  if (kind === 'read') uses.links |= offset.sources & (region.initial?.source ?? 0n);
  uses.offset |= offset.added | offset.subtracted;
  noteGroupHints(machine, offset, region.isLocal && kind !== 'read' ? region.sizeBytes : Infinity);
  const pitches = offset.terms.map((term) => term.scaledBy & fromAnyInput).filter((inputs) => inputs !== 0n);
  const rowPitch = pitches.reduce((common, inputs) => common & inputs, pitches[0] ?? 0n);
  for (const { unknown, factor, scaledBy } of offset.terms) {
    if (unknown.axis === undefined || unknown.meaning === 'local') continue;
    if (!overlaps(scaledBy, fromAnyInput))
      uses.axisPitch[unknown.axis] = (uses.axisPitch[unknown.axis] ?? 0n) | rowPitch;
    for (const other of offset.terms)
      if (
        other.unknown.meaning === 'trip' &&
        Math.abs(other.factor) === Math.abs(factor) &&
        other.scaledBy === scaledBy
      )
        uses.window |= other.unknown.sources;
  }
}

function leavesAtOnce(statement: Statement): boolean {
  if (statement.kind === 'block') return statement.statements.length === 1 && statement.statements.every(leavesAtOnce);
  return statement.kind === 'return' && !statement.value;
}

/** Notes whether the work goes on above an input or below it. */
export function noteGuard({ uses }: Machine, test: Form, whenTrue: Statement, whenFalse?: Statement): void {
  const implies = test.terms[0]?.unknown.implies;
  if (!implies || whenFalse || !overlaps(test.sources, fromAnyAxis)) return;
  const limits = leavesAtOnce(whenTrue) ? implies[0] : effectsOf(whenTrue).storesToElement ? implies[1] : [];
  for (const { terms, added, subtracted } of limits) {
    const position = terms.find((term) => overlaps(term.unknown.sources, fromAnyAxis));
    if (position && position.factor < 0) uses.floor |= added;
    else if (position) uses.ceiling |= subtracted;
  }
}

import type { Statement } from '../../source/ast';
import { forEachExpression } from '../syntax';
import type { Form, Term } from './form';
import type { Machine } from './machine';
import { fromAnyAxis, fromAnyInput, fromGroup, overlaps } from './sources';
import type { Access } from './trace';
import type { Region } from './values';

const smallestTile = 4;

/** A position inside the group must stay under the next stride in the address, or the end of a local array. */
export function noteGroupHints(machine: Machine, index: Form, end: number): void {
  const { groupHints } = machine.trace;
  const isFixed = (term: Term) => !overlaps(term.scaledBy, fromAnyInput | fromGroup);
  for (const term of index.terms) {
    const { meaning, axis = 0 } = term.unknown;
    if (meaning !== 'local' || !isFixed(term)) continue;
    const isTile = ({ unknown }: Term) =>
      unknown.meaning === 'group' ? unknown.axis === axis : unknown.meaning === 'local' && end < Infinity;
    const strides = index.terms
      .filter((other) => isFixed(other) && isTile(other))
      .map((other) => Math.abs(other.factor));
    const stride = Math.abs(term.factor);
    const tile = Math.min(...strides.filter((other) => other > stride)) / stride;
    // An array often has a halo or padding around its tile.
    const size = Math.min(Math.floor(tile), tile <= end / stride ? Infinity : 2 ** Math.floor(Math.log2(end / stride)));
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

function storesToMemory(statement: Statement): boolean {
  let stores = false;
  forEachExpression(statement, (part) => (stores ||= part.kind === 'assign' && part.target.kind === 'index'));
  return stores;
}

/** Notes whether the work goes on above an input or below it. */
export function noteGuard({ uses }: Machine, test: Form, whenTrue: Statement, whenFalse?: Statement): void {
  const implies = test.terms[0]?.unknown.implies;
  if (!implies || whenFalse || !overlaps(test.sources, fromAnyAxis)) return;
  const limits = leavesAtOnce(whenTrue) ? implies[0] : storesToMemory(whenTrue) ? implies[1] : [];
  for (const { terms, added, subtracted } of limits) {
    const position = terms.find((term) => overlaps(term.unknown.sources, fromAnyAxis));
    if (position && position.factor < 0) uses.floor |= added;
    else if (position) uses.ceiling |= subtracted;
  }
}

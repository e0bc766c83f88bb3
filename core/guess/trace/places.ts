// The variable or the memory that an expression names.
import type { Declaration, Expression, ExpressionOf } from '../../source/ast';
import { swizzleLanes } from '../../source/check/types';
import { variableOf } from '../../source/model';
import { numericType } from '../../types/cl-type';
import { plus } from './form';
import type { Machine } from './machine';
import { advance, load } from './memory';
import { noteGroupHints } from './patterns';
import { decayed, membersOf, otherType, type Type } from './types';
import { asForm, type Place, typeOfValue, type Value } from './values';

function hiddenVariable(): Declaration {
  const position = { file: '', line: 0, column: 0 };
  return { name: '', type: { kind: 'named', name: 'void' }, position, start: position, end: position };
}

const scratch = hiddenVariable();

/** Holds a value that is no variable, so that its members can be picked like a variable's. */
function temporary(machine: Machine, value: Value): Place {
  machine.values.set(scratch, value);
  return { kind: 'variable', variable: scratch, path: [], type: typeOfValue(value) };
}

/** Where a pointer leads that the analysis has lost. Whatever is read from it is unknown. */
const nowhere: Place = { kind: 'variable', variable: hiddenVariable(), path: [[]], type: otherType };

export const pointee = (value: Value): Place => (value.kind === 'pointer' ? value.to : nowhere);

function partOf(place: Place, indices: number[], type: Type, offsetBytes: number): Place {
  if (place.kind === 'memory') return { ...place, type, offset: plus(place.offset, offsetBytes) };
  return { ...place, type, path: [...place.path, indices] };
}

function memberPlace(machine: Machine, { base, name, throughPointer }: ExpressionOf<'member'>): Place {
  const place = throughPointer ? pointee(machine.evaluate(base)) : placeOf(machine, base);
  const { type } = place;
  if (type.kind === 'numeric') {
    const lanes = swizzleLanes(name, type.width);
    if (!lanes) return nowhere;
    const picked = numericType(type.scalar, lanes.length);
    const alignedLane = Math.floor(Math.min(...lanes) / lanes.length) * picked.sizeBytes;
    return partOf(place, lanes, picked, Math.max(0, Math.min(alignedLane, type.sizeBytes - picked.sizeBytes)));
  }
  const index = membersOf(type).findIndex((member) => member.name === name);
  const field = membersOf(type)[index];
  return field ? partOf(place, [index], field.type, field.offsetBytes) : nowhere;
}

function elementPlace(machine: Machine, expression: ExpressionOf<'index'>): Place {
  const index = asForm(machine.evaluate(expression.index));
  const base = placeOf(machine, expression.base);
  const { type } = base;
  if (type.kind !== 'array' && type.kind !== 'numeric') return advance(pointee(load(machine, base)), index);
  const [element, length] =
    type.kind === 'array' ? [type.element, type.length] : [numericType(type.scalar), type.width];
  const [low, high] = machine.range(index);
  // One past the end is a valid address, which `touch` reports if it is ever read or written.
  if (high > length) machine.fault('overrun', index.sources, length);
  if (base.kind === 'variable') return partOf(base, low === high ? [low] : [], element, 0);
  if (machine.mode === 'survey' && !machine.isQuiet && base.regions[0]?.isLocal && !machine.isUnderGroupTest)
    noteGroupHints(machine, index, length);
  return advance({ ...base, type: element }, index);
}

export function placeOf(machine: Machine, expression: Expression): Place {
  if (expression.kind === 'member') return memberPlace(machine, expression);
  if (expression.kind === 'index') return elementPlace(machine, expression);
  if (expression.kind === 'unary' && expression.operator === '*') return pointee(machine.evaluate(expression.operand));
  if (expression.kind !== 'name') return temporary(machine, machine.evaluate(expression));
  const variable = variableOf(expression);
  const value = machine.lookUp(expression);
  if (value.kind === 'stored') return value.place;
  if (!variable) return temporary(machine, value);
  return { kind: 'variable', variable, path: [], type: decayed(machine.typeOf(variable.type)) };
}

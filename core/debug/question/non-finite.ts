// The tests that find where a NaN or an infinity first appears. Only a build that seeks one has them.
import { isPrivate } from './value-types';
import { partsOfExpression } from '../../run/kernel-code';
import type { Expression } from '../../source/ast';
import { bindingOf, type UnitModel } from '../../source/model';
import type { ClType } from '../../types/cl-type';

export type NonFinite = 'nan' | 'infinity';

const floatBits: Record<string, { as: string; magnitude: string; infinity: string } | undefined> = {
  half: { as: 'ushort', magnitude: '(ushort)0x7fff', infinity: '(ushort)0x7c00' },
  float: { as: 'uint', magnitude: '0x7fffffffu', infinity: '0x7f800000u' },
  double: { as: 'ulong', magnitude: '0x7fffffffffffffffUL', infinity: '0x7ff0000000000000UL' },
};

/** It looks at the bits, since fast maths takes `isnan` to be false. Empty for a type that holds neither. */
export function nonFiniteText(sought: NonFinite, type: ClType | undefined, name: string, isRead: boolean): string {
  const bits = type?.kind === 'numeric' && floatBits[type.scalar];
  if (!bits) return '';
  const { width } = type;
  const test = `(as_${bits.as}${width > 1 ? width : ''}(${name}) & ${bits.magnitude}) ${sought === 'nan' ? '>' : '=='} ${bits.infinity}`;
  return `if (${width > 1 ? `any(${test})` : test}) clpad_non_finite(clpad, CLPAD_HIT_${isRead ? 'READ' : 'HERE'});`;
}

/** Whether its value comes straight from memory that another work-item may have written. */
export function isSharedRead(unit: UnitModel, node: Expression): boolean {
  if (node.kind === 'call') return /^(vload|read_image)/.test(node.callee);
  const isPlace = ['name', 'index', 'member'].includes(node.kind) || (node.kind === 'unary' && node.operator === '*');
  return isPlace && !isPrivate(unit, unit.typeOf(node));
}

/** Such as the `INFINITY` that a search for the least value starts from. */
export const isFixedValue = (unit: UnitModel, node: Expression) =>
  partsOfExpression(node).every((part) => part.kind !== 'call' && (part.kind !== 'name' || !bindingOf(unit, part)));

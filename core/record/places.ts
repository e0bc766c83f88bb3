// An lvalue as a root and a path of fields, indices and lanes from there.
import type { Declaration, Expression, ExpressionOf } from '../source/ast';
import { numericOf, swizzleLanes } from '../source/check/types';
import { integerOf } from '../source/model';
import { declarationOf, variableRef } from './objects';
import type { Rewriter, Tracked } from './rewriter';
import { NotFollowed } from './table';

export type Root =
  | { kind: 'variable'; node: ExpressionOf<'name'>; declaration: Declaration }
  /** `pointer[index]`, `*pointer`, or the left of `pointer->field`. */
  | { kind: 'pointer'; pointer: Expression; index?: Expression }
  /** Such as a function's result. */
  | { kind: 'value'; node: Expression };

export type Step =
  | { kind: 'field'; name: string }
  | { kind: 'lanes'; name: string; lanes: number[]; width: number }
  /** `length` is missing where it cannot be told. `isOpen`: the array has none. */
  | { kind: 'element' | 'lane'; index: Expression; length?: number; isOpen: boolean };

export interface Place {
  root: Root;
  steps: Step[];
}

const extended = ({ root, steps }: Place, step: Step): Place => ({ root, steps: [...steps, step] });

function memberPlace(out: Rewriter, { base, name, throughPointer }: ExpressionOf<'member'>): Place {
  const whole: Expression = throughPointer ? { ...base, kind: 'unary', operator: '*', operand: base } : base;
  const width = numericOf(out.unit, out.unit.typeOf(whole))?.width ?? 1;
  const lanes = swizzleLanes(name, width);
  return extended(placeOf(out, whole), lanes ? { kind: 'lanes', name, lanes, width } : { kind: 'field', name });
}

function elementPlace(out: Rewriter, base: Expression, index: Expression): Place {
  const type = out.typeOf(base);
  const width = numericOf(out.unit, type)?.width;
  if (width === 1) return elementPlace(out, index, base);
  if (width) return extended(placeOf(out, base), { kind: 'lane', index, length: width, isOpen: false });
  if (type.kind !== 'array' || base.kind === 'string')
    return { root: { kind: 'pointer', pointer: base, index }, steps: [] };
  const place = placeOf(out, base);
  const length = type.length && integerOf(out.unit, type.length);
  // A last field of one element may stand for an array of any length.
  const isOpen = place.root.kind === 'pointer' && place.steps.length > 0 && (!type.length || (length ?? 2) <= 1);
  return extended(place, { kind: 'element', index, length, isOpen });
}

export function placeOf(out: Rewriter, node: Expression): Place {
  if (node.kind === 'member') return memberPlace(out, node);
  if (node.kind === 'index') return elementPlace(out, node.base, node.index);
  if (node.kind === 'unary' && node.operator === '*')
    return { root: { kind: 'pointer', pointer: node.operand }, steps: [] };
  const declaration = node.kind === 'name' && declarationOf(out.unit, node);
  return { root: declaration ? { kind: 'variable', node, declaration } : { kind: 'value', node }, steps: [] };
}

export const stepText = (step: Step, indexText: (index: Expression) => string) =>
  'index' in step ? `[${indexText(step.index)}]` : `.${step.name}`;

/** The root as an lvalue, and the object that it lies in. */
export function rootOf(out: Rewriter, root: Root): Tracked {
  if (root.kind === 'value') throw new NotFollowed('a pointer into a temporary value', root.node.position);
  if (root.kind === 'variable') return { value: root.node.name, ref: variableRef(out, root.node, root.declaration) };
  const { value, ref } = out.pointer(root.pointer);
  return { value: root.index ? `${value}[${out.text(root.index)}]` : `(*${value})`, ref };
}

/** The address of a place, or with `operator` empty the array that it is. Nothing is accessed. */
export function addressOf(out: Rewriter, node: Expression, operator: '&' | ''): Tracked {
  const { root, steps } = placeOf(out, node);
  const { value, ref } = rootOf(out, root);
  const address = operator + value + steps.map((step) => stepText(step, (index) => out.text(index))).join('');
  return { value: root.kind === 'variable' ? `(clpad_know(clpad, ${ref}), ${address})` : `(${address})`, ref };
}

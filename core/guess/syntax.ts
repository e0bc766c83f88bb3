import type { Expression, Statement } from '../source/ast';
import { childStatements } from '../source/walk';

export function childExpressions(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'unary':
    case 'cast':
      return [expression.operand];
    case 'update':
      return [expression.target];
    case 'binary':
    case 'comma':
      return [expression.left, expression.right];
    case 'assign':
      return [expression.target, expression.value];
    case 'conditional':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case 'call':
      return expression.args;
    case 'index':
      return [expression.base, expression.index];
    case 'member':
      return [expression.base];
    case 'vector':
      return expression.parts;
    case 'list':
      return expression.items.map((item) => item.value);
    default:
      return [];
  }
}

/** The expressions that a statement holds itself, without those of the statements inside it. */
export function ownExpressions(statement: Statement): Expression[] {
  switch (statement.kind) {
    case 'declare':
      return statement.declarations.flatMap((declaration) => declaration.init ?? []);
    case 'expression':
      return [statement.expression];
    case 'for':
      return [statement.condition ?? [], statement.step ?? []].flat();
    case 'if':
    case 'while':
    case 'do':
      return [statement.condition];
    case 'switch':
    case 'return':
      return statement.value ? [statement.value] : [];
    default:
      return [];
  }
}

export interface Effects {
  /** Variables that are assigned, or whose address is taken. */
  changedNames: Set<string>;
  /** Whether there is a `break` or a `goto` inside. */
  hasJump: boolean;
  storesToElement: boolean;
}

const knownEffects = new WeakMap<Statement, Effects>();

function rootName(target: Expression): string {
  if (target.kind === 'member') return target.throughPointer ? '' : rootName(target.base);
  return target.kind === 'name' ? target.name : '';
}

export function effectsOf(statement: Statement): Effects {
  const known = knownEffects.get(statement);
  if (known) return known;
  const effects: Effects = { changedNames: new Set(), hasJump: false, storesToElement: false };
  const visitExpression = (part: Expression): void => {
    if (part.kind === 'assign' || part.kind === 'update') effects.changedNames.add(rootName(part.target));
    if (part.kind === 'unary' && part.operator === '&') effects.changedNames.add(rootName(part.operand));
    effects.storesToElement ||= part.kind === 'assign' && part.target.kind === 'index';
    childExpressions(part).forEach(visitExpression);
  };
  const visit = (inner: Statement): void => {
    effects.hasJump ||= inner.kind === 'break' || inner.kind === 'goto';
    ownExpressions(inner).forEach(visitExpression);
    childStatements(inner).forEach(visit);
  };
  visit(statement);
  knownEffects.set(statement, effects);
  return effects;
}

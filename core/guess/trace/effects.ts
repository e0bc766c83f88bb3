import type { Declaration, Expression, Statement } from '../../source/ast';
import { variableOf } from '../../source/model';
import { walk } from '../../source/walk';

export interface Effects {
  /** Variables that are assigned, or whose address is taken. */
  changed: Set<Declaration>;
  /** Whether there is a `break` or a `goto` inside. */
  hasJump: boolean;
  storesToElement: boolean;
}

const knownEffects = new WeakMap<Statement, Effects>();

function rootVariable(target: Expression): Declaration | undefined {
  if (target.kind === 'member') return target.throughPointer ? undefined : rootVariable(target.base);
  return target.kind === 'name' ? variableOf(target) : undefined;
}

export function effectsOf(statement: Statement): Effects {
  const known = knownEffects.get(statement);
  if (known) return known;
  const effects: Effects = { changed: new Set(), hasJump: false, storesToElement: false };
  walk(statement, {
    statement: ({ kind }) => (effects.hasJump ||= kind === 'break' || kind === 'goto'),
    expression(part) {
      const isAddress = part.kind === 'unary' && part.operator === '&';
      const target = part.kind === 'assign' || part.kind === 'update' ? part.target : isAddress && part.operand;
      const variable = target && rootVariable(target);
      if (variable) effects.changed.add(variable);
      effects.storesToElement ||= part.kind === 'assign' && part.target.kind === 'index';
    },
  });
  knownEffects.set(statement, effects);
  return effects;
}

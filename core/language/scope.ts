import type { Position } from '../outcome';
import type { Binding, FunctionSyntax, Statement } from '../source/ast';
import { isBefore } from '../source/lex';
import type { UnitModel } from '../source/model';
import { baseTypeOf, childStatements } from '../source/walk';

export function functionAt(unit: UnitModel, at: Position): FunctionSyntax | undefined {
  const last = unit.functions.findLast(({ start }) => start.file === at.file && !isBefore(at, start));
  // A body that is still being typed ends at its last token, with the cursor just after it.
  return last && at.line <= last.end.line && last.isDefinition ? last : undefined;
}

const scopeKinds = new Set<Statement['kind']>(['block', 'for', 'switch']);

/** What a function has declared that is visible at a position. An inner name hides an outer one. */
export function localsAt(unit: UnitModel, at: Position): Map<string, Binding> {
  const locals = new Map<string, Binding>();
  const add = (binding: Binding) => binding.name && locals.set(binding.name, binding);

  function visit(statement: Statement): void {
    if (statement.position.file === at.file && isBefore(at, statement.position)) return;
    if (scopeKinds.has(statement.kind) && statement !== owner?.body && isBefore(statement.end, at)) return;
    for (const declaration of statement.kind === 'declare' ? statement.declarations : []) {
      const base = baseTypeOf(declaration.type);
      if (base.kind === 'enum') base.enumerators.forEach(add);
      add(declaration);
    }
    childStatements(statement).forEach(visit);
  }

  const owner = functionAt(unit, at);
  owner?.parameters.forEach(add);
  if (owner?.body) visit(owner.body);
  return locals;
}

import type { Position } from '../outcome';
import type { Declaration, FunctionSyntax, Statement } from '../source/ast';
import type { UnitModel } from '../source/model';
import { childStatements } from '../source/walk';
import { isBefore } from './cursor';

export function functionAt(unit: UnitModel, at: Position): FunctionSyntax | undefined {
  const last = unit.functions.findLast(({ start }) => start.file === at.file && !isBefore(at, start));
  // A body that is still being typed ends at its last token, with the cursor just after it.
  return last && at.line <= last.end.line && last.isDefinition ? last : undefined;
}

/** The parameters and local variables that are visible at a position. An inner one hides an outer one. */
export function localsAt(unit: UnitModel, at: Position): Map<string, Declaration> {
  const locals = new Map<string, Declaration>();
  const add = (declaration: Declaration) => declaration.name && locals.set(declaration.name, declaration);

  function visit(statement: Statement): void {
    if (statement.position.file === at.file && isBefore(at, statement.position)) return;
    if (
      'end' in statement &&
      statement !== owner?.body &&
      isBefore({ ...statement.end, column: statement.end.column + 1 }, at)
    )
      return;
    if (statement.kind === 'declare') statement.declarations.forEach(add);
    childStatements(statement).forEach(visit);
  }

  const owner = functionAt(unit, at);
  owner?.parameters.forEach(add);
  if (owner?.body) visit(owner.body);
  return locals;
}

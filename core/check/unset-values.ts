// Whether the emulator can add anything to a check on the device. It alone follows values that were never set.
import { codeOf, partsOfExpression, storageOf } from '../run/kernel-code';
import type { Declaration, Expression, Statement } from '../source/ast';
import { numericOf, pointeeOf } from '../source/check/types';
import type { ProgramModel, UnitModel } from '../source/model';
import { childStatements, ownExpressions, walk } from '../source/walk';

const names = (node: Expression, variable: Declaration) =>
  partsOfExpression(node).some((each) => each.kind === 'name' && each.local === variable);

function mentions(statement: Statement, variable: Declaration): boolean {
  let found = false;
  walk(statement, { expression: (each) => (found ||= each.kind === 'name' && each.local === variable) });
  return found;
}

function sets(node: Expression, variable: Declaration): boolean {
  if (node.kind === 'comma') return sets(names(node.left, variable) ? node.left : node.right, variable);
  if (node.kind !== 'assign' || node.operator) return false;
  if (node.target.kind === 'name' && node.target.local === variable) return !names(node.value, variable);
  return !names(node.target, variable) && sets(node.value, variable);
}

/** Whether statements certainly set a variable, may use it first, or do neither. */
function fateIn(statements: Statement[], variable: Declaration): 'set' | 'used' | 'neither' {
  for (const statement of statements.filter((each) => mentions(each, variable))) {
    if (statement.kind === 'expression') return sets(statement.expression, variable) ? 'set' : 'used';
    const start = statement.kind === 'for' && statement.init ? fateIn([statement.init], variable) : 'neither';
    if (start !== 'neither') return start;
    if (ownExpressions(statement).some((each) => names(each, variable)) || statement.kind === 'switch') return 'used';
    const inner =
      statement.kind === 'block' ? [statement.statements] : childStatements(statement).map((each) => [each]);
    const fates = inner.map((each) => fateIn(each, variable));
    if (fates.includes('used') || fates.length === 0) return 'used';
    const isCertain = statement.kind === 'block' || (statement.kind === 'if' && statement.whenFalse);
    if (isCertain && fates.every((fate) => fate === 'set')) return 'set';
  }
  return 'neither';
}

function mayStartUnset(unit: UnitModel, variable: Declaration, body: Statement): boolean {
  const type = storageOf(unit, variable);
  const isOwn = (type.space ?? 'private') === 'private' && !variable.specifiers?.includes('static');
  if (!variable.name || variable.isTypedef || !isOwn) return false;
  if (variable.init) return names(variable.init, variable);
  return fateIn([body], variable) === 'used';
}

/** The device reports a wide read of local memory only when none of it was set. */
function isWideLocalAccess(unit: UnitModel, node: Expression): boolean {
  if (node.kind === 'call' && node.callee.startsWith('vload') && node.args[1])
    return pointeeOf(unit, unit.typeOf(node.args[1]))?.space === 'local';
  const type = node.kind === 'index' || node.kind === 'unary' ? unit.typeOf(node) : undefined;
  return type?.space === 'local' && (type.kind === 'record' || (numericOf(unit, type)?.width ?? 1) > 1);
}

/** Whether a `goto` or a `case` can lead past an assignment or a declaration. */
function hasJumps(statement: Statement): boolean {
  const inner = childStatements(statement);
  if (statement.kind === 'switch' && inner.some((each) => each.kind === 'declare')) return true;
  return statement.kind === 'goto' || inner.some(hasJumps);
}

export function mayUseUnsetValues(model: ProgramModel, kernels: Iterable<string>): boolean {
  return codeOf(model, kernels).some(
    ({ unit, definition: { body }, declarations, expressions }) =>
      (body && (hasJumps(body) || declarations.some((each) => mayStartUnset(unit, each, body)))) ||
      expressions.some((each) => isWideLocalAccess(unit, each)),
  );
}

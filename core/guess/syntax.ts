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

export function forEachStatement(statement: Statement, visit: (statement: Statement) => void): void {
  visit(statement);
  for (const child of childStatements(statement)) forEachStatement(child, visit);
}

export function forEachExpression(statement: Statement, visit: (expression: Expression) => void): void {
  const walk = (expression: Expression): void => {
    visit(expression);
    childExpressions(expression).forEach(walk);
  };
  forEachStatement(statement, (inner) => ownExpressions(inner).forEach(walk));
}

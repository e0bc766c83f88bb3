import type { Statement } from './ast';

export function childStatements(statement: Statement): Statement[] {
  switch (statement.kind) {
    case 'block':
      return statement.statements;
    case 'if':
      return statement.whenFalse ? [statement.whenTrue, statement.whenFalse] : [statement.whenTrue];
    case 'for':
      return statement.init ? [statement.init, statement.body] : [statement.body];
    case 'while':
    case 'do':
      return [statement.body];
    case 'switch':
      return statement.cases.flatMap((branch) => branch.statements);
    case 'label':
      return [statement.statement];
    default:
      return [];
  }
}

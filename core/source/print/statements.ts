import type { Block, Expression, Statement } from '../ast';
import { groupsOf } from '../walk';
import { type DeclarationPrinter, printAttributes, printDeclarations } from './declarations';
import { level, printExpression, printUnknown } from './expressions';

type Out = DeclarationPrinter;

function printLines(out: Out, statements: Statement[]): void {
  out.indented(() => {
    for (const statement of statements) {
      printStatement(out, statement);
      out.endLine();
    }
  });
}

export function printBlock(out: Out, { statements }: Pick<Block, 'statements'>): void {
  out.write('{');
  printLines(out, statements);
  out.write('}');
}

function printBody(out: Out, body: Statement): void {
  if (body.kind !== 'block') return printLines(out, [body]);
  out.write(' ');
  printStatement(out, body);
}

function printCondition(out: Out, keyword: string, condition: Expression): void {
  out.write(`${keyword} (`);
  printExpression(out, condition);
  out.write(')');
}

/** Whether an `else` after a statement would be taken by an `if` inside it. */
function takesElse(statement: Statement): boolean {
  if (statement.kind === 'if') return !statement.whenFalse || takesElse(statement.whenFalse);
  if (statement.kind === 'label') return takesElse(statement.statement);
  return (statement.kind === 'for' || statement.kind === 'while') && takesElse(statement.body);
}

function printBare(out: Out, statement: Statement): void {
  const optional = (before: string, expression: Expression | undefined, after: string) => {
    if (expression) {
      out.write(before);
      printExpression(out, expression);
    }
    out.write(after);
  };
  switch (statement.kind) {
    case 'block':
      return printBlock(out, statement);
    case 'declare':
      out.writeEach(groupsOf(statement.declarations), '; ', (group) => printDeclarations(out, group));
      return out.write(';');
    case 'expression':
      return optional('', statement.expression, ';');
    case 'if': {
      const { condition, whenTrue, whenFalse } = statement;
      printCondition(out, 'if', condition);
      if (whenFalse && takesElse(whenTrue)) printBlock(out, { statements: [whenTrue] });
      else printBody(out, whenTrue);
      if (!whenFalse) return;
      out.endLine();
      out.write('else ');
      return printStatement(out, whenFalse);
    }
    case 'for':
      out.write('for (');
      if (statement.init) printStatement(out, statement.init);
      else out.write(';');
      optional(' ', statement.condition, ';');
      optional(' ', statement.step, ')');
      return printBody(out, statement.body);
    case 'while':
      printCondition(out, 'while', statement.condition);
      return printBody(out, statement.body);
    case 'do':
      out.write('do');
      printBody(out, statement.body);
      printCondition(out, ' while', statement.condition);
      return out.write(';');
    case 'switch':
      printCondition(out, 'switch', statement.value);
      out.write(' {');
      for (const { value, statements } of statement.cases) {
        out.endLine();
        out.write(value ? 'case ' : 'default');
        if (value) printExpression(out, value, level.conditional);
        out.write(':');
        printLines(out, statements);
      }
      return out.write('}');
    case 'return':
      out.write('return');
      return optional(' ', statement.value, ';');
    case 'break':
    case 'continue':
      return out.write(`${statement.kind};`);
    case 'empty':
      return out.write(';');
    case 'goto':
      return out.write(`goto ${statement.label};`);
    case 'label':
      out.write(`${statement.label}: `);
      return printStatement(out, statement.statement);
    case 'pragma':
      return out.writeLine(statement.text);
    case 'unknown':
      return printUnknown(out, statement);
  }
}

export function printStatement(out: Out, statement: Statement): void {
  const from = out.offset;
  for (const pragma of statement.pragmas ?? []) out.writeLine(pragma);
  printAttributes(out, statement.attributes, '', ' ');
  printBare(out, statement);
  out.mark(statement, from);
}

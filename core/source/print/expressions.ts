import type { Block, Expression, ListItem, TypeSyntax, Unknown } from '../ast';
import type { Token } from '../lex';
import { precedence } from '../operators';
import { Writer } from './writer';

/** Expressions, types and statements hold one another, so they print each other through this. */
export abstract class Printer extends Writer {
  abstract typeName(type: TypeSyntax): void;
  abstract block(block: Block): void;
}

/** How tightly each form binds. Binary operators lie between `conditional` and `unary`. */
export const level = { comma: -2, assign: -1, conditional: 0, unary: 11, postfix: 12 };

function levelOf(expression: Expression): number {
  switch (expression.kind) {
    case 'comma':
    case 'assign':
    case 'conditional':
      return level[expression.kind];
    case 'binary':
      return precedence[expression.operator];
    case 'update':
      return expression.isPrefix ? level.unary : level.postfix;
    case 'unary':
    case 'cast':
    case 'vector':
    case 'sizeof':
      return level.unary;
    default:
      return level.postfix;
  }
}

const touches = (a: Token, b: Token) =>
  !a.origin && !b.origin && a.line === b.line && a.column + a.text.length === b.column;

export function printUnknown(out: Printer, { tokens }: Unknown): void {
  tokens.forEach((token, index) => {
    const before = tokens[index - 1];
    if (token.kind === 'pragma') out.writeLine(token.text);
    else out.write(before && !touches(before, token) ? ` ${token.text}` : token.text);
  });
}

export function printArguments(out: Printer, args: Expression[]): void {
  out.write('(');
  out.writeEach(args, ', ', (arg) => printExpression(out, arg, level.assign));
  out.write(')');
}

function printCast(out: Printer, type: TypeSyntax): void {
  out.write('(');
  out.typeName(type);
  out.write(')');
}

function printListItem(out: Printer, { designators = [], value }: ListItem): void {
  for (const designator of designators) {
    if ('field' in designator) out.write(`.${designator.field}`);
    else {
      out.write('[');
      printExpression(out, designator.index, level.conditional);
      out.write(']');
    }
  }
  if (designators.length > 0) out.write(' = ');
  printExpression(out, value, level.assign);
}

/** Two signs side by side would be read as one: `- -x`, `& &x`. */
function printPrefix(out: Printer, operator: string, operand: Expression): void {
  const isPrefixed = operand.kind === 'unary' || (operand.kind === 'update' && operand.isPrefix);
  out.write(isPrefixed && operand.operator.startsWith(operator.charAt(0)) ? `${operator} ` : operator);
  printExpression(out, operand, level.unary);
}

function printInfix(out: Printer, left: Expression, operator: string, right: Expression, own: number): void {
  const isAssignment = own === level.assign;
  printExpression(out, left, isAssignment ? level.unary : own);
  out.write(operator);
  printExpression(out, right, isAssignment ? own : own + 1);
}

function printBare(out: Printer, expression: Expression): void {
  switch (expression.kind) {
    case 'name':
      return out.write(expression.name);
    case 'number':
    case 'string':
      return out.write(expression.text);
    case 'unary':
      return printPrefix(out, expression.operator, expression.operand);
    case 'update':
      if (expression.isPrefix) return printPrefix(out, expression.operator, expression.target);
      printExpression(out, expression.target, level.postfix);
      return out.write(expression.operator);
    case 'binary':
      return printInfix(out, expression.left, ` ${expression.operator} `, expression.right, levelOf(expression));
    case 'assign':
      return printInfix(out, expression.target, ` ${expression.operator ?? ''}= `, expression.value, level.assign);
    case 'comma':
      return printInfix(out, expression.left, ', ', expression.right, level.comma);
    case 'conditional':
      printExpression(out, expression.condition, level.conditional + 1);
      out.write(' ? ');
      if (expression.whenTrue) printExpression(out, expression.whenTrue);
      out.write(' : ');
      return printExpression(out, expression.whenFalse, level.conditional);
    case 'call':
      out.write(expression.callee);
      return printArguments(out, expression.args);
    case 'index':
      printExpression(out, expression.base, level.postfix);
      out.write('[');
      printExpression(out, expression.index);
      return out.write(']');
    case 'member':
      // A number would take the dot for its own.
      printExpression(out, expression.base, level.postfix + Number(expression.base.kind === 'number'));
      return out.write((expression.throughPointer ? '->' : '.') + expression.name);
    case 'cast':
      // Always in brackets, because after a vector type any other opening bracket would start a vector literal.
      printCast(out, expression.type);
      return printArguments(out, [expression.operand]);
    case 'vector':
      printCast(out, expression.type);
      return printArguments(out, expression.parts);
    case 'sizeof':
      out.write('sizeof');
      return printArguments(out, [expression.operand]);
    case 'type':
      return out.typeName(expression.type);
    case 'list':
      if (expression.type) printCast(out, expression.type);
      out.write('{');
      out.writeEach(expression.items, ', ', (item) => printListItem(out, item));
      return out.write('}');
    case 'statements':
      out.write('(');
      out.block(expression.body);
      return out.write(')');
    case 'unknown':
      return printUnknown(out, expression);
  }
}

/** Prints brackets around an expression that binds less tightly than `least`. */
export function printExpression(out: Printer, expression: Expression, least = level.comma): void {
  const needsBrackets = levelOf(expression) < least;
  const from = out.offset;
  if (needsBrackets) out.write('(');
  printBare(out, expression);
  if (needsBrackets) out.write(')');
  out.mark(expression, from);
}

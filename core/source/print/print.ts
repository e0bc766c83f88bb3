import type { Block, Expression, FunctionSyntax, Item, TypeSyntax } from '../ast';
import { DeclarationPrinter, printDeclarations, printDeclared, type Summary } from './declarations';
import { printExpression } from './expressions';
import { printBlock, printStatement } from './statements';
import type { Printed } from './writer';

class SourcePrinter extends DeclarationPrinter {
  block(block: Block): void {
    printBlock(this, block);
  }
}

function printed(print: (out: SourcePrinter) => void): Printed {
  const out = new SourcePrinter();
  print(out);
  return out.result();
}

function printFunction(out: SourcePrinter, syntax: FunctionSyntax): void {
  const { head, body } = syntax;
  const from = out.offset;
  if (body && head.kind === 'declare') printDeclarations(out, head.declarations);
  else printStatement(out, head);
  if (body) {
    out.write(' ');
    printStatement(out, body);
  }
  out.mark(syntax, from);
}

/** A unit's items as OpenCL C that means the same, and needs none of the unit's macros or headers. */
export function printItems(items: readonly Item[]): Printed {
  return printed((out) => {
    for (const item of items) {
      if (item.kind === 'function') printFunction(out, item);
      else printStatement(out, item);
      out.endLine();
    }
  });
}

export const expressionText = (expression: Expression) => printed((out) => printExpression(out, expression)).text;

/** A type as a cast has it, or with a name as a declaration has it. */
export function typeText(type: TypeSyntax, name = '', summary?: Summary): string {
  return printed((out) => {
    out.summary = summary;
    printDeclared(out, { name, type });
  }).text.trimEnd();
}

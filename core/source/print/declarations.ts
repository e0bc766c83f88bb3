import type { Attribute, Declaration, EnumSyntax, Expression, Qualifiers, RecordSyntax, TypeSyntax } from '../ast';
import { baseTypeOf, groupsOf, innerTypeOf } from '../walk';
import { level, printArguments, Printer, printExpression } from './expressions';

/** Prints types for people rather than for a compiler. */
export interface Summary {
  /** Gives an array's length as a number. */
  lengthOf(length: Expression): number | undefined;
}

export abstract class DeclarationPrinter extends Printer {
  summary: Summary | undefined;

  typeName(type: TypeSyntax): void {
    printDeclared(this, { name: '', type });
  }
}

const accessWords = { read: 'read_only', write: 'write_only', readWrite: 'read_write' };

export function printAttributes(out: Printer, attributes: Attribute[] = [], before = '', after = ''): void {
  if (attributes.length === 0) return;
  out.write(`${before}__attribute__((`);
  out.writeEach(attributes, ', ', ({ name, args }) => {
    out.write(name);
    if (args.length > 0) printArguments(out, args);
  });
  out.write(`))${after}`);
}

function qualifierWords({ access, space, isConst, isVolatile, isRestrict, isPipe }: Qualifiers): string[] {
  return [
    access && accessWords[access],
    space === 'generic' ? '__generic' : space,
    isConst && 'const',
    isVolatile && 'volatile',
    isRestrict && 'restrict',
    isPipe && 'pipe',
  ].filter((word) => typeof word === 'string');
}

function printDefinition(out: DeclarationPrinter, type: RecordSyntax | EnumSyntax): void {
  const keyword = type.kind === 'enum' ? 'enum' : type.isUnion ? 'union' : 'struct';
  if (out.summary) return out.write(type.tag ?? `${keyword} {…}`);
  out.write(keyword);
  printAttributes(out, type.ownAttributes, ' ');
  out.write(`${type.tag?.slice(keyword.length) ?? ''} {`);
  out.indented(() => {
    if (type.kind === 'record') {
      for (const group of groupsOf(type.fields)) {
        printDeclarations(out, group);
        out.write(';');
        out.endLine();
      }
    } else
      out.writeEach(type.enumerators, ', ', ({ name, value }) => {
        out.write(value ? `${name} = ` : name);
        if (value) printExpression(out, value, level.conditional);
      });
  });
  out.write('}');
}

function printBase(out: DeclarationPrinter, type: TypeSyntax): void {
  if (!out.summary) printAttributes(out, type.attributes, '', ' ');
  for (const word of qualifierWords(type)) out.write(`${word} `);
  if (type.kind === 'named') out.write(type.spelling || type.name);
  else if (type.kind === 'record' || type.kind === 'enum') printDefinition(out, type);
  else if (type.kind === 'typeof') {
    out.write('__typeof__');
    printArguments(out, [type.operand]);
  }
}

/** A pointer to an array or a function needs brackets: `(*rows)[4]`. */
const isGrouped = (type: TypeSyntax) =>
  type.kind === 'pointer' && (type.to.kind === 'array' || type.to.kind === 'function');

/** The stars and opening brackets before a name. */
function printBeforeName(out: DeclarationPrinter, type: TypeSyntax): void {
  const inner = innerTypeOf(type);
  if (inner) printBeforeName(out, inner);
  if (type.kind !== 'pointer') return;
  out.write(isGrouped(type) ? '(*' : '*');
  for (const word of qualifierWords(type)) out.write(`${word} `);
  if (!out.summary) printAttributes(out, type.attributes, '', ' ');
}

function printAfterName(out: DeclarationPrinter, type: TypeSyntax): void {
  if (isGrouped(type)) out.write(')');
  if (type.kind === 'array') {
    out.write(['[', ...qualifierWords(type).map((word) => `${word} `)].join(''));
    if (type.length && out.summary) out.write(String(out.summary.lengthOf(type.length) ?? '…'));
    else if (type.length) printExpression(out, type.length, level.conditional);
    out.write(']');
  } else if (type.kind === 'function') {
    out.write('(');
    out.writeEach(type.parameters, ', ', (parameter) => printDeclarations(out, [parameter]));
    if (type.isVariadic) out.write(type.parameters.length > 0 ? ', ...' : '...');
    else if (type.parameters.length === 0 && !out.summary) out.write('void');
    out.write(')');
  }
  const inner = innerTypeOf(type);
  if (inner) printAfterName(out, inner);
}

/** A type and a name, which may be empty. `sharesBase` leaves out what an earlier declarator has printed. */
export function printDeclared(
  out: DeclarationPrinter,
  { name, type }: Pick<Declaration, 'name' | 'type'>,
  sharesBase = false,
): void {
  if (!sharesBase) {
    printBase(out, baseTypeOf(type));
    if (name || innerTypeOf(type)) out.write(' ');
  }
  printBeforeName(out, type);
  out.write(name);
  printAfterName(out, type);
}

/** Declarations that share their first words, without the semicolon. */
export function printDeclarations(out: DeclarationPrinter, group: Declaration[]): void {
  out.writeEach(group, ', ', (declaration, index) => {
    const { isTypedef, specifiers = [], attributes, bitWidth, init } = declaration;
    const from = out.offset;
    if (index === 0) for (const word of isTypedef ? ['typedef', ...specifiers] : specifiers) out.write(`${word} `);
    printDeclared(out, declaration, index > 0);
    if (!out.summary) printAttributes(out, attributes, ' ');
    const value = bitWidth ?? init;
    if (value) {
      out.write(bitWidth ? ' : ' : ' = ');
      printExpression(out, value, bitWidth ? level.conditional : level.assign);
    }
    out.mark(declaration, from);
  });
}

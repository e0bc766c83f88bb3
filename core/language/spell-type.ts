import type { FunctionSyntax, TypeSyntax } from '../source/ast';
import { integerOf, type UnitModel } from '../source/model';
import { typeText } from '../source/print/print';

/** A declaration on one line, with its macros expanded. */
export function spellDeclaration(unit: UnitModel, type: TypeSyntax, name: string): string {
  return typeText(type, name, { lengthOf: (length) => integerOf(unit, length) });
}

export function spellFunction(unit: UnitModel, { name, returns, parameters, isKernel }: FunctionSyntax): string {
  return (isKernel ? 'kernel ' : '') + spellDeclaration(unit, { kind: 'function', returns, parameters }, name);
}

/** A struct or union with one field a line. */
export function spellFields(unit: UnitModel, type: TypeSyntax): string | undefined {
  if (type.kind !== 'record') return undefined;
  const fields = type.fields.map((field) => `  ${spellDeclaration(unit, field.type, field.name)};\n`);
  return `${type.tag ?? (type.isUnion ? 'union' : 'struct')} {\n${fields.join('')}}`;
}

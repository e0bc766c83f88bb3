import type { FunctionSyntax, TypeSyntax } from '../source/ast';
import { constantValue } from '../source/constant';
import type { UnitModel } from '../source/model';

const accessWords = { read: 'read_only', write: 'write_only', readWrite: 'read_write' };

/** A declaration as OpenCL C, with its macros expanded. */
export function spellDeclaration(unit: UnitModel, type: TypeSyntax, declarator: string): string {
  const qualifiers = [type.access && accessWords[type.access], type.space, type.isConst && 'const'];
  const joined = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' ');
  const bound = declarator.startsWith('*') ? `(${declarator})` : declarator;
  switch (type.kind) {
    case 'named':
      return joined(...qualifiers, type.name, declarator);
    case 'record':
      return joined(...qualifiers, type.tag ?? (type.isUnion ? 'union {…}' : 'struct {…}'), declarator);
    case 'enum':
      return joined(...qualifiers, type.tag ?? 'enum {…}', declarator);
    case 'pointer':
      return spellDeclaration(unit, type.to, `*${joined(...qualifiers, declarator)}`);
    case 'array': {
      const length = type.length ? (constantValue(type.length, unit.enumerators) ?? '…') : '';
      return spellDeclaration(unit, type.element, `${bound}[${length}]`);
    }
    case 'function': {
      const parameters = type.parameters.map((parameter) => spellDeclaration(unit, parameter.type, parameter.name));
      return spellDeclaration(unit, type.returns, `${bound}(${parameters.join(', ')})`);
    }
  }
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

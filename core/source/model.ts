import type { Declaration, EnumSyntax, Expression, FunctionSyntax, RecordSyntax, TypeSyntax } from './ast';
import type { Position } from '../outcome';
import { splitLines } from '../text';
import type { Token } from './lex';
import type { Preprocessed } from './preprocessed';

/** What one translation unit declares at program scope. */
export interface UnitModel {
  preprocessed: Preprocessed;
  /** Definitions and prototypes, in order. */
  functions: FunctionSyntax[];
  variables: Map<string, Declaration>;
  typedefs: Map<string, Declaration>;
  /** By `struct Span`, `union Bits` or `enum Mode`. */
  tags: Map<string, RecordSyntax | EnumSyntax>;
  /** A value is missing when it depends on the device, as `sizeof` does. */
  enumerators: Map<string, { value?: number; position: Position }>;
  /** The tokens of the declaration behind each name in the maps above. */
  sources: Map<string, Token[]>;
  /** Parses expanded tokens, knowing this unit's typedefs. */
  parseExpression(tokens: Token[]): Expression;
}

export interface ProgramModel {
  units: UnitModel[];
}

/** A function's definition, and the unit that holds it. `preferredUnit` settles which `static` function is meant. */
export function findFunction(
  model: ProgramModel,
  name: string,
  preferredUnit = 0,
): { unit: number; definition: FunctionSyntax } | undefined {
  for (const unit of [preferredUnit, ...model.units.keys()]) {
    const definition = model.units[unit]?.functions.find((entry) => entry.name === name && entry.isDefinition);
    if (definition) return { unit, definition };
  }
  return undefined;
}

export function kernelUnit(model: ProgramModel, kernelName: string): number | undefined {
  return findFunction(model, kernelName)?.unit;
}

export function linesOf(unit: UnitModel, file: string): string[] {
  return splitLines(unit.preprocessed.files.get(file)?.text ?? '');
}

const maxTypedefDepth = 64;

/** Follows typedefs and tags at the top of a type, keeping the qualifiers met on the way. */
export function resolveType(unit: UnitModel, type: TypeSyntax): TypeSyntax {
  let current = type;
  let lanes = '';
  for (let depth = 0; current.kind === 'named' && depth < maxTypedefDepth; depth++) {
    const { kind: _kind, name, ...qualifiers } = current;
    const typedef = unit.typedefs.get(name);
    const next = typedef?.type ?? unit.tags.get(name);
    if (!next) break;
    if (typedef?.vectorWidth?.kind === 'number') lanes = String(typedef.vectorWidth.value);
    current = { ...next, ...qualifiers };
  }
  return lanes && current.kind === 'named' ? { ...current, name: current.name + lanes } : current;
}

/** A record's named fields, those of its anonymous members included. */
export function membersOf(fields: Declaration[]): Declaration[] {
  return fields.flatMap((field) => {
    if (field.name) return [field];
    return field.type.kind === 'record' && !field.type.tag ? membersOf(field.type.fields) : [];
  });
}

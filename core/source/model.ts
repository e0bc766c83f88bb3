import { splitLines } from '../text';
import type {
  Binding,
  Declaration,
  Enumerator,
  EnumSyntax,
  Expression,
  ExpressionOf,
  FunctionSyntax,
  Item,
  Qualifiers,
  RecordSyntax,
  TypeSyntax,
} from './ast';
import type { Token } from './lex';
import type { Constant } from './literal';
import type { Preprocessed } from './preprocessed';
import { attributesOf } from './walk';

/** How a type lies in memory, by OpenCL's rules for a device with 64-bit addresses. */
export interface Layout {
  sizeBytes: number;
  alignBytes: number;
  /** Of each of a record's fields. */
  offsets: number[];
  /** It holds a pointer or the like, or `#pragma pack` may apply, so only the device's compiler knows for sure. */
  isAssumed: boolean;
}

/** What every tool asks about a unit's code. Each answer is undefined where it cannot be told. */
export interface Checker {
  /** Its typedefs are followed at the top. An lvalue's type has its qualifiers and its address space. */
  typeOf(expression: Expression): TypeSyntax | undefined;
  constantOf(expression: Expression): Constant | undefined;
  layoutOf(type: TypeSyntax): Layout | undefined;
}

/** What one translation unit declares at program scope. */
export interface UnitModel extends Checker {
  preprocessed: Preprocessed;
  /** Everything, in order. */
  items: Item[];
  /** Definitions and prototypes, in order. */
  functions: FunctionSyntax[];
  variables: Map<string, Declaration>;
  typedefs: Map<string, Declaration>;
  /** By `struct Span`, `union Bits` or `enum Mode`. */
  tags: Map<string, RecordSyntax | EnumSyntax>;
  enumerators: Map<string, Enumerator>;
  /** The tokens of the declaration behind each name in the maps above. */
  sources: Map<string, Token[]>;
  /** Every definition and prototype of a name. */
  functionsNamed(name: string): readonly FunctionSyntax[];
  /** Parses expanded tokens, knowing this unit's typedefs and what a function has in scope. */
  parseExpression(tokens: Token[], locals?: Iterable<Binding>): Expression;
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
    const definition = model.units[unit]?.functionsNamed(name).find((entry) => entry.isDefinition);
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

/** The variable, typedef or enumerator that a name stands for. */
export function bindingOf(unit: UnitModel, { name, local }: { name: string; local?: Binding }): Binding | undefined {
  return local ?? unit.variables.get(name) ?? unit.enumerators.get(name);
}

/** The parameter or variable of its function that a name stands for. */
export const variableOf = ({ local }: ExpressionOf<'name'>) => (local && 'type' in local ? local : undefined);

/** The value of an integer constant expression, unless it depends on the device. */
export function integerOf(unit: Checker, expression: Expression): number | undefined {
  const value = unit.constantOf(expression)?.value;
  return typeof value === 'bigint' ? Number(value) : undefined;
}

const qualifierKeys = ['space', 'isConst', 'isVolatile', 'isRestrict', 'isPipe', 'access'] as const;

/** A type with the qualifiers of another added. Those of an array belong to its elements. */
export function qualified(type: TypeSyntax, from: Qualifiers): TypeSyntax {
  const keys = qualifierKeys.filter((key) => from[key]);
  if (keys.length === 0) return type;
  if (type.kind === 'array') return { ...type, element: qualified(type.element, from) };
  return { ...type, ...Object.fromEntries(keys.map((key) => [key, from[key]])) };
}

export function unqualified<Type extends TypeSyntax>(type: Type): Type {
  if (!type.attributes && !qualifierKeys.some((key) => type[key])) return type;
  const bare = { ...type };
  for (const key of [...qualifierKeys, 'attributes'] as const) delete bare[key];
  return bare;
}

/** The typedef that a type names. */
export function typedefOf(unit: UnitModel, type: TypeSyntax): Declaration | undefined {
  if (type.kind !== 'named' || type.spelling !== undefined) return undefined;
  if (!type.local) return unit.typedefs.get(type.name);
  return 'type' in type.local ? type.local : undefined;
}

/** One step from a typedef's name, a tag or a `typeof` to the type behind it. */
function typeBehind(unit: UnitModel, type: TypeSyntax): TypeSyntax | undefined {
  if (type.kind === 'typeof') return unit.typeOf(type.operand);
  if (type.kind !== 'named') return undefined;
  const local = type.local && 'definition' in type.local ? type.local.definition : undefined;
  return typedefOf(unit, type)?.type ?? local ?? unit.tags.get(type.name);
}

const maxTypedefDepth = 64;

/** Follows typedefs, tags and `typeof` at the top of a type, keeping the qualifiers met on the way. */
export function resolveType(unit: UnitModel, type: TypeSyntax): TypeSyntax {
  let current = type;
  let lanes: number | undefined;
  for (let depth = 0; depth < maxTypedefDepth; depth++) {
    const next = typeBehind(unit, current);
    if (!next) break;
    const typedef = typedefOf(unit, current);
    const width = typedef && attributesOf(typedef).find(({ name }) => name === 'ext_vector_type')?.args[0];
    if (width) lanes = integerOf(unit, width);
    current = qualified(next, current);
  }
  if (!lanes || current.kind !== 'named') return current;
  return qualified({ kind: 'named', name: `${current.name}${lanes}` }, current);
}

/** A record's named fields, those of its anonymous members included. */
export function membersOf(fields: Declaration[]): Declaration[] {
  return fields.flatMap((field) => {
    if (field.name) return [field];
    return field.type.kind === 'record' && !field.type.tag ? membersOf(field.type.fields) : [];
  });
}

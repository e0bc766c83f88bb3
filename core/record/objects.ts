// Variables and arguments as objects that pointers lead into.
import type { Declaration, ExpressionOf, TypeSyntax } from '../source/ast';
import { numericOf, pointeeOf, spaceOf, withoutAtomic } from '../source/check/types';
import { bindingOf, integerOf, resolveType, type UnitModel } from '../source/model';
import { scalars } from '../types/cl-type';
import type { Rewriter } from './rewriter';
import { NotFollowed, type RecordedObject, type Space } from './table';

export const spaceNames: Record<Space, string> = {
  private: 'CLPAD_PRIVATE',
  global: 'CLPAD_GLOBAL',
  local: 'CLPAD_LOCAL',
  constant: 'CLPAD_CONSTANT',
};

/** Missing for a type that is private or generic. */
export function sharedSpaceOf(unit: UnitModel, type: TypeSyntax | undefined): Space | undefined {
  const space = type && spaceOf(unit, type);
  return space === 'global' || space === 'local' || space === 'constant' ? space : undefined;
}

function laneBytesOf(unit: UnitModel, written: TypeSyntax): number {
  const type = withoutAtomic(resolveType(unit, written));
  if (type.kind === 'array') return laneBytesOf(unit, type.element);
  if (type.kind === 'record') return Math.min(8, ...type.fields.map((field) => laneBytesOf(unit, field.type)));
  const numeric = numericOf(unit, type);
  return numeric ? scalars[numeric.scalar].bytes : 4;
}

function fieldAt(unit: UnitModel, written: TypeSyntax, offset: number, namesLane: boolean): string {
  const type = resolveType(unit, written);
  const numeric = numericOf(unit, type);
  if (numeric && numeric.width > 1 && namesLane) {
    const lane = Math.floor(offset / scalars[numeric.scalar].bytes);
    return numeric.width <= 4 ? `.${'xyzw'[lane]}` : `.s${lane.toString(16)}`;
  }
  if (type.kind === 'array') {
    const stride = unit.layoutOf(type.element)?.sizeBytes;
    return stride ? `[${Math.floor(offset / stride)}]${fieldAt(unit, type.element, offset % stride, namesLane)}` : '';
  }
  if (type.kind !== 'record' || type.isUnion) return '';
  const offsets = unit.layoutOf(type)?.offsets ?? [];
  const at = offsets.findLastIndex((start) => start <= offset);
  const field = type.fields[at];
  return field
    ? (field.name && `.${field.name}`) + fieldAt(unit, field.type, offset - (offsets[at] ?? 0), namesLane)
    : '';
}

/** `record.cl` makes an event a number of this size. */
const eventBytes = 4;

function sizeOf(unit: UnitModel, written: TypeSyntax): number | undefined {
  const type = resolveType(unit, written);
  if (type.kind === 'named' && type.name === 'event_t') return eventBytes;
  if (type.kind !== 'array') return unit.layoutOf(written)?.sizeBytes;
  const [element, length] = [sizeOf(unit, type.element), type.length && integerOf(unit, type.length)];
  return element && length && element * length;
}

type Shape = Pick<RecordedObject, 'lengths' | 'elementBytes' | 'laneBytes' | 'fieldAt'>;

function shapeOf(unit: UnitModel, type: TypeSyntax): Shape {
  if (type.kind !== 'array') {
    const elementBytes = sizeOf(unit, type);
    return {
      lengths: [],
      elementBytes,
      laneBytes: laneBytesOf(unit, type),
      fieldAt: (offset, namesLane) => fieldAt(unit, type, offset, namesLane),
    };
  }
  const inner = shapeOf(unit, resolveType(unit, type.element));
  return { ...inner, lengths: [(type.length && integerOf(unit, type.length)) ?? 0, ...inner.lengths] };
}

export function declarationOf(unit: UnitModel, name: ExpressionOf<'name'>): Declaration | undefined {
  const binding = bindingOf(unit, name);
  return binding && 'type' in binding ? binding : undefined;
}

export const nameOf = (declaration: Declaration): ExpressionOf<'name'> => ({
  kind: 'name',
  name: declaration.name,
  local: declaration,
  position: declaration.position,
  end: declaration.end,
});

/** The ref of a variable's own memory. */
export const variableRef = (out: Rewriter, name: ExpressionOf<'name'>, declaration: Declaration) =>
  out.localRefs.get(declaration) ?? newVariableRef(out, name, declaration);

/** A statement for after a declaration, which works out the ref of a `local` variable once. Empty for others. */
export function localRefText(out: Rewriter, declaration: Declaration): string {
  if (!declaration.name || declaration.isTypedef || sharedSpaceOf(out.unit, declaration.type) !== 'local') return '';
  const variable = out.refVariable();
  out.localRefs.set(declaration, variable);
  // One work-item may take its address, and leave that in memory for the others.
  return `${variable} = ${newVariableRef(out, nameOf(declaration), declaration)}; clpad_know(clpad, ${variable});`;
}

function newVariableRef(out: Rewriter, name: ExpressionOf<'name'>, declaration: Declaration): string {
  const { unit, program, definition } = out;
  const type = out.typeOf(name);
  const space = sharedSpaceOf(unit, type) ?? 'private';
  const sizeBytes = sizeOf(unit, type);
  if (
    (type.kind === 'array' && !type.length && declaration.specifiers?.includes('extern')) ||
    (!sizeBytes && (space === 'local' || space === 'global'))
  )
    throw new NotFollowed(`${name.name}, whose size it cannot tell`, name.position);
  if (space === 'local' && !out.isLaunched)
    throw new NotFollowed('a call to a kernel that has local variables', name.position);
  // Linked sources share a variable by its name.
  const key = name.local || declaration.specifiers?.includes('static') ? declaration : name.name;
  const number = program.table.objectNumber(key, () => ({
    name: name.name,
    space,
    sizeBytes,
    ...shapeOf(unit, type),
    ...(space === 'local' && { kernel: definition.name }),
  }));
  return `clpad_variable(clpad_address(&${name.name}), sizeof(${name.name}), ${number}, ${spaceNames[space]})`;
}

/** The object that stands for a kernel's pointer, image or sampler. */
export function argumentNumber(out: Rewriter, parameter: Declaration, index: number): number {
  const { unit, program, definition } = out;
  const pointee = pointeeOf(unit, out.typeOf(nameOf(parameter)));
  return program.table.objectNumber(parameter, () => ({
    name: parameter.name,
    space: sharedSpaceOf(unit, pointee) ?? 'global',
    argument: { kernel: definition.name, index },
    ...(pointee ? shapeOf(unit, { kind: 'array', element: pointee }) : { lengths: [] }),
  }));
}

import { sharedSpaceOf } from '../../record/objects';
import type { Declaration, TypeSyntax } from '../../source/ast';
import { numericOf, withoutAtomic } from '../../source/check/types';
import { integerOf, resolveType, type UnitModel } from '../../source/model';
import type { ClType, StructType } from '../../types/cl-type';
import { pointerType } from '../values';

/** Missing for a type that has no value to show, such as an image or an event. */
export function shownType(unit: UnitModel, written: TypeSyntax | undefined): ClType | undefined {
  const type = written && withoutAtomic(resolveType(unit, written));
  if (!type || type.kind === 'pointer') return type && pointerType;
  const numeric = numericOf(unit, type);
  if (numeric) return type.kind === 'named' && type.name === 'bool' ? { ...numeric, name: 'bool' } : numeric;
  const layout = unit.layoutOf(type);
  if (!layout) return undefined;
  const { sizeBytes } = layout;
  if (type.kind === 'array') {
    const [element, length] = [shownType(unit, type.element), type.length && integerOf(unit, type.length)];
    return element && length
      ? { kind: 'array', name: `${element.name}[${length}]`, sizeBytes, element, length }
      : undefined;
  }
  if (type.kind !== 'record') return undefined;
  const fields = type.fields.flatMap(({ name, type: own }, at): StructType['fields'] => {
    const [field, offsetBytes = 0] = [shownType(unit, own), layout.offsets[at]];
    if (name) return field ? [{ name, offsetBytes, type: field }] : [];
    const members = field?.kind === 'struct' ? field.fields : [];
    return members.map((member) => ({ ...member, offsetBytes: offsetBytes + member.offsetBytes }));
  });
  const names = ({ type: own }: Declaration) => own.kind === 'record' && own.fields === type.fields;
  const name =
    written?.kind === 'named' ? written.name : ([...unit.typedefs.values()].find(names)?.name ?? type.tag ?? 'struct');
  return fields.length > 0 ? { kind: 'struct', name, sizeBytes, fields } : undefined;
}

export const isPrivate = (unit: UnitModel, type: TypeSyntax | undefined) => !sharedSpaceOf(unit, type);

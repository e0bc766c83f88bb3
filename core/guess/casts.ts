import { numericType, type ScalarName } from '../types/cl-type';
import type { PointerArg } from './shapes';
import type { Access, Trace } from './trace/trace';

function scalarsIn(type: Access['type']): ScalarName[] {
  if (type.kind === 'array') return scalarsIn(type.element);
  if (type.kind === 'struct') return type.fields.flatMap((field) => scalarsIn(field.type));
  return type.kind === 'numeric' ? [type.scalar] : [];
}

/** The scalar types as which the body reads and writes a pointer to bytes. Empty unless one is wider than a byte. */
export function castScalars({ accesses }: Trace, { name, element }: PointerArg): ScalarName[] {
  if (element?.kind !== 'numeric' || element.sizeBytes !== 1) return [];
  const scalars = [...new Set(accesses.get(name)?.flatMap(({ type }) => scalarsIn(type)))];
  return scalars.some((scalar) => numericType(scalar).sizeBytes > 1) ? scalars : [];
}

import { roundUp } from '../../numbers';
import type { Attribute, RecordSyntax, TypeSyntax } from '../ast';
import { integerOf, type Layout, resolveType, typedefOf, type UnitModel } from '../model';
import { attributesOf } from '../walk';
import { deviceSizedTypes, numericOf, withoutAtomic } from './types';

const plain = (sizeBytes: number, isAssumed: boolean): Layout => ({
  sizeBytes,
  alignBytes: sizeBytes,
  offsets: [],
  isAssumed,
});

const isPacked = (attributes: Attribute[]) => attributes.some(({ name }) => name === 'packed');

/** The largest alignment that attributes ask for: 0 if none does, and NaN if it is the device's to say. */
function askedAlignment(unit: UnitModel, attributes: Attribute[]): number {
  return attributes
    .filter(({ name }) => name === 'aligned')
    .reduce((most, { args: [bytes] }) => Math.max(most, (bytes && integerOf(unit, bytes)) ?? NaN), 0);
}

function recordLayout(unit: UnitModel, { fields, isUnion, ownAttributes }: RecordSyntax): Layout | undefined {
  const layout = plain(
    0,
    unit.preprocessed.pragmas.some(({ text }) => text.startsWith('pack')),
  );
  const align = (bytes: number) => {
    layout.isAssumed ||= Number.isNaN(bytes);
    layout.alignBytes = Math.max(layout.alignBytes, bytes || 1);
    return bytes || 1;
  };
  align(askedAlignment(unit, ownAttributes));
  for (const field of fields) {
    const isFlexible = field.type.kind === 'array' && !field.type.length;
    const inner = unit.layoutOf(field.type.kind === 'array' && isFlexible ? field.type.element : field.type);
    if (!inner) return undefined;
    const attributes = attributesOf(field);
    const natural = isPacked(ownAttributes) || isPacked(attributes) ? 1 : inner.alignBytes;
    const alignBytes = align(Math.max(natural, askedAlignment(unit, attributes)));
    const offset = isUnion ? 0 : roundUp(layout.sizeBytes, alignBytes);
    layout.offsets.push(offset);
    layout.sizeBytes = Math.max(layout.sizeBytes, offset + (isFlexible ? 0 : inner.sizeBytes));
    layout.isAssumed ||= inner.isAssumed || !!field.bitWidth;
  }
  return { ...layout, sizeBytes: roundUp(layout.sizeBytes, layout.alignBytes) };
}

/** One step of laying a type out. Ask `unit.layoutOf`, which remembers. */
export function layoutOf(unit: UnitModel, written: TypeSyntax): Layout | undefined {
  const type = withoutAtomic(resolveType(unit, written));
  const typedef = typedefOf(unit, written);
  const attributes = typedef ? attributesOf(typedef) : [];
  if (typedef && !attributes.some(({ name }) => name === 'ext_vector_type')) {
    const [layout, asked] = [unit.layoutOf(typedef.type), askedAlignment(unit, attributes)];
    if (!layout || asked === 0) return layout;
    return asked ? { ...layout, alignBytes: asked } : { ...layout, isAssumed: true };
  }
  if (type.kind === 'pointer') return plain(8, true);
  // The definition is asked for, so that a record is laid out once however often its tag is used.
  if (type.kind === 'record') return written.kind === 'named' ? unit.layoutOf(type) : recordLayout(unit, type);
  if (type.kind === 'array') {
    const [element, length] = [unit.layoutOf(type.element), type.length && integerOf(unit, type.length)];
    return element && length !== undefined
      ? { ...element, sizeBytes: element.sizeBytes * length, offsets: [] }
      : undefined;
  }
  const numeric = numericOf(unit, type);
  const isAssumed =
    type.kind === 'named'
      ? deviceSizedTypes.has(type.name) || /long.*long/.test(type.spelling ?? '')
      : type.kind === 'enum' && type.ownAttributes.length > 0;
  return numeric && plain(numeric.sizeBytes, isAssumed);
}

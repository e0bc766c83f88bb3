// Findings for the accesses that any recorded kernel leaves out.
import { forbiddenAccess, misalignedEffect } from '../check/sentences';
import { actorOf, capitalised } from '../check/words';
import { plural } from '../format';
import { guessedSizeAdvice } from '../run/remarks';
import type { Finding } from '../run/report';
import { elementCount } from '../types/cl-type';
import { type BoundObject, type Fault, faultKinds } from './layout';
import { elementBytesOf, elementName, type Names, objectName } from './names';
import type { Site } from './table';

const sideOf = (isBefore: boolean) => (isBefore ? 'before the start' : 'past the end');
/** No object lies this low. */
const nullPageBytes = 2 ** 20;

function outsideObject({ kind, reach, first, entries }: Fault, object: BoundObject | undefined): string {
  const [offset = 0] = first.values;
  if (object?.arg?.kind === 'null') return `through ${object.name}, which is a null pointer.`;
  if (!object)
    return Math.abs(offset) < nullPageBytes
      ? 'through a null pointer, or one that was never set.'
      : 'through a pointer that leads into no buffer or array.';
  const isBefore = kind === faultKinds.before;
  const bytes = elementBytesOf(object);
  // A wide access may begin inside the object.
  const nearest = isBefore ? offset : Math.max(offset, object.sizeBytes);
  const farthest = Math.floor((isBefore ? -reach : object.sizeBytes + reach - 1) / bytes);
  const isFlat = object.buffer !== undefined || object.lengths.length === 1;
  const isKnown =
    reach < 2 ** 32 - 1 && entries.every((entry) => entry.object === first.object && entry.launch === first.launch);
  const extent =
    isFlat && isKnown && farthest !== Math.floor(nearest / bytes) ? ` The farthest index is ${farthest}.` : '';
  const size = plural(Math.floor(object.sizeBytes / bytes), 'element');
  const advice = object.buffer ? guessedSizeAdvice(object.buffer) : '';
  return `${elementName(object, nearest)}, ${sideOf(isBefore)} of ${objectName(object)}, which has ${size}.${extent}${advice}`;
}

function outsideArray({ first: { values } }: Fault, site: Site | undefined): string {
  const indices = site?.access?.indices ?? [];
  const texts = indices.map(({ before }, at) => `${before}[${values[at]}]`);
  const at = indices.findIndex(
    ({ length = Infinity }, index) => (values[index] ?? 0) < 0 || (values[index] ?? 0) >= length,
  );
  const { before, length } = indices[at] ?? {};
  if (before === undefined) return `${texts.join('')}, outside its array.`;
  const size = length === undefined ? '' : `, which has ${plural(length, 'element')}`;
  return `${texts.join('')}, ${sideOf((values[at] ?? 0) < 0)} of ${texts.slice(0, at).join('')}${before}${size}.`;
}

function outsideImage({ first: { values } }: Fault, site: Site | undefined, { buffer, name }: BoundObject): string {
  const extent = buffer?.shape.toReversed() ?? [];
  const remedy =
    site?.access?.operation === 'write'
      ? 'Test the coordinates first.'
      : 'Test them first, or use a sampler that clamps.';
  const advice = buffer ? guessedSizeAdvice(buffer) : '';
  const size = elementCount(extent) === 1 ? '1 pixel' : `${extent.join(' × ')} pixels`;
  return `pixel (${values.slice(0, extent.length).join(', ')}) of ${buffer?.name ?? name}, which has ${size}. Coordinates outside it are undefined. ${remedy}${advice}`;
}

function misaligned({ first: { values } }: Fault, site: Site | undefined, object: BoundObject): string {
  const [offset = 0, size = 0, alignment = 1] = values;
  const { operation, builtIn, width = 1 } = site?.access ?? {};
  const verb = operation === 'read' ? 'vload' : 'vstore';
  const remedy = width > 1 && !builtIn ? ` Use ${verb}${width}, which needs only a scalar's alignment.` : '';
  return `${plural(size, 'byte')} at ${elementName(object, offset)}, byte ${offset} of ${objectName(object)}, which is no multiple of ${alignment}. ${misalignedEffect}${remedy}`;
}

/** Undefined for a fault of another kind. */
export function strayFinding(fault: Fault, names: Names): Finding | undefined {
  const [site, object, party] = [names.site(fault), names.object(fault.first), names.party(fault)];
  const finding = (kind: Finding['kind'], rest: string) =>
    names.remark(kind, `${capitalised(actorOf(party))} ${party.action} ${rest}`, fault);
  switch (fault.kind) {
    case faultKinds.before:
    case faultKinds.after:
      return finding('out-of-bounds', outsideObject(fault, object));
    case faultKinds.index:
      return finding('out-of-bounds', outsideArray(fault, site));
    case faultKinds.pixel:
      return object && finding('out-of-bounds', outsideImage(fault, site, object));
    case faultKinds.forbidden:
      return finding('out-of-bounds', forbiddenAccess);
    case faultKinds.misaligned:
      return object && finding('misaligned-access', misaligned(fault, site, object));
    default:
      return undefined;
  }
}

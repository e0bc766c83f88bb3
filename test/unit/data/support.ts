import { decodeLanes } from '../../../core/data/encode';
import { generator } from '../../../core/data/generate';
import { planData } from '../../../core/data/source';
import type { PadData } from '../../../core/pad/schema';
import { type ClType, parseNumericType } from '../../../core/types/cl-type';

export const typeOf = (type: string | ClType) => (typeof type === 'string' ? parseNumericType(type)! : type);

/** A struct with no padding. */
export function structOf(members: Record<string, string | ClType>): ClType {
  let sizeBytes = 0;
  const fields = Object.entries(members).map(([name, member]) => {
    const field = { name, offsetBytes: sizeBytes, type: typeOf(member) };
    sizeBytes += field.type.sizeBytes;
    return field;
  });
  return { kind: 'struct', name: 'S', sizeBytes, fields };
}

/** `struct { char tag; float3 at; long id; }` */
export const particle: ClType = {
  kind: 'struct',
  name: 'Particle',
  sizeBytes: 48,
  fields: [
    { name: 'tag', offsetBytes: 0, type: typeOf('char') },
    { name: 'at', offsetBytes: 16, type: typeOf('float3') },
    { name: 'id', offsetBytes: 32, type: typeOf('long') },
  ],
};

export const context = {
  scope: (name: string) => (name === 'n' ? 10 : undefined),
  resolvePath: (path: string) => `/pad/${path}`,
};

/** The lanes of `count` elements from `first` on, from a source that has been through JSON. */
export function generated(data: PadData, type: string | ClType, shape: number[], count: number, first = 0) {
  const target = { type: typeOf(type), shape };
  const bytes = new Uint8Array(count * target.type.sizeBytes);
  generator(JSON.parse(JSON.stringify(planData(data, target, context))), target)(bytes, first);
  return decodeLanes(bytes, target.type, count);
}

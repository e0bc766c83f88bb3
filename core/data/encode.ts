import { evaluate, type Scope } from '../expr/evaluate';
import { plural } from '../format';
import { type Json, Refusal } from '../outcome';
import { type ClType, type Lane, lanesOf, numericType, scalars, type StructType } from '../types/cl-type';
import { within } from './context';
import type { LaneValue } from './results';
import { codecs, fitterOf, laneValue, viewOf } from './scalar';

interface Part {
  name: string;
  offsetBytes: number;
  type: ClType;
}

function partsOf(type: ClType): Part[] {
  if (type.kind === 'struct') return type.fields;
  const [element, length] =
    type.kind === 'array' ? [type.element, type.length] : [numericType(type.scalar), type.width];
  return Array.from({ length }, (_, index) => ({
    name: `[${index}]`,
    offsetBytes: index * element.sizeBytes,
    type: element,
  }));
}

function namedParts(value: Record<string, Json>, type: StructType): [Part, Json][] {
  const names = type.fields.map((field) => field.name);
  const unknown = Object.keys(value).find((key) => !names.includes(key));
  if (unknown !== undefined) throw new Refusal(`${type.name} has no field ${unknown}. It has ${names.join(', ')}.`);
  const given = type.fields.filter((field) => Object.hasOwn(value, field.name));
  // One member of a union stands for the others.
  const missing = type.fields.filter((field) => !given.some((other) => other.offsetBytes === field.offsetBytes));
  if (missing.length > 0) {
    throw new Refusal(`${type.name} needs every field. Add ${missing.map((field) => field.name).join(', ')}.`);
  }
  return given.map((field) => [field, value[field.name] ?? null]);
}

function write(view: DataView, offsetBytes: number, value: Json, type: ClType, scope: Scope): void {
  if (typeof value === 'number' || typeof value === 'string' || typeof value === 'boolean') {
    const number = typeof value === 'boolean' ? Number(value) : evaluate(value, scope);
    for (const { scalar, offsetBytes: at } of lanesOf(type, '', offsetBytes)) {
      codecs[scalar].write(view, at, fitterOf(scalar)(number));
    }
    return;
  }
  const parts = partsOf(type);
  const isScalar = type.kind === 'numeric' && type.width === 1;
  let given: [Part, Json][];
  if (Array.isArray(value) && value.length === parts.length) {
    given = parts.map((part, index) => [part, value[index] ?? null]);
  } else if (value && !Array.isArray(value) && type.kind === 'struct') {
    given = namedParts(value, type);
  } else {
    const wanted =
      type.kind === 'struct'
        ? `an object with ${parts.map((part) => part.name).join(', ')}`
        : isScalar
          ? 'a number'
          : `an array of ${parts.length}, or one number for all`;
    const got = Array.isArray(value) ? `an array of ${plural(value.length, 'value')}` : value ? 'an object' : 'null';
    throw new Refusal(`${type.name} cannot be made from ${got}. Give ${wanted}.`);
  }
  for (const [part, inner] of given) {
    within(part.name, () => write(view, offsetBytes + part.offsetBytes, inner, part.type, scope));
  }
}

/** One value as the device holds it. Padding is zero. */
export function encodeValue(value: Json, type: ClType, scope: Scope): Uint8Array {
  const bytes = new Uint8Array(type.sizeBytes);
  write(viewOf(bytes), 0, value, type, scope);
  return bytes;
}

export function decodeLane(view: DataView, elementOffset: number, { scalar, offsetBytes }: Lane): LaneValue {
  return laneValue(codecs[scalar].read(view, elementOffset + offsetBytes), scalar);
}

/** The lanes of the first `count` elements, flat and without padding. */
export function decodeLanes(bytes: Uint8Array, type: ClType, count: number): LaneValue[] {
  const [view, lanes] = [viewOf(bytes), lanesOf(type)];
  const length = Math.min(count, Math.floor(bytes.length / type.sizeBytes));
  return Array.from({ length }, (_, index) =>
    lanes.map((lane) => decodeLane(view, index * type.sizeBytes, lane)),
  ).flat();
}

/** A lane's bits, most significant first. */
export function laneHex(view: DataView, elementOffset: number, { scalar, offsetBytes }: Lane): string {
  const bytes = new Uint8Array(view.buffer, view.byteOffset + elementOffset + offsetBytes, scalars[scalar].bytes);
  return `0x${bytes.reduce((text, byte) => byte.toString(16).padStart(2, '0') + text, '')}`;
}

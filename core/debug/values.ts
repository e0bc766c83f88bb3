// Recorded bytes as text, as JSON and as parts.
import { decodeLane } from '../data/encode';
import type { LaneValue } from '../data/results';
import { viewOf } from '../data/scalar';
import { laneText } from '../data/view/table';
import { plural } from '../format';
import { elementName } from '../record/names';
import { type ClType, lanesOf, numericType } from '../types/cl-type';
import type { NamedObject } from './program';

/** In memory it is an address. A recorded pointer has its ref after that. */
export const pointerType: ClType = { ...numericType('ulong'), name: 'pointer' };
export const recordedPointerBytes = 24;

export const isPointerType = (type: ClType) => type.kind === 'numeric' && type.name === pointerType.name;

export interface Value {
  type: ClType;
  bytes: Uint8Array;
  /** Which bytes have been set. Missing when all have. */
  known?: Uint8Array;
}

/** As `head` has it: one number, or the lanes in a flat list. A pointer is text, and an unset lane is null. */
export type JsonValue = LaneValue | null | (LaneValue | null)[];

/** Names pointers. One that came with no ref is looked up among the objects that others have led into. */
export class Pointers {
  private readonly bases = new Map<number, bigint>();

  constructor(private readonly objects: (NamedObject | undefined)[]) {}

  learn(bytes: Uint8Array): number {
    const view = viewOf(bytes);
    const number = bytes.length < recordedPointerBytes ? 0 : view.getUint16(17, true);
    if (number !== 0) this.bases.set(number, view.getBigUint64(8, true));
    return number;
  }

  text(bytes: Uint8Array): string {
    const address = viewOf(bytes).getBigUint64(0, true);
    const holds = ([number, base]: [number, bigint]) =>
      address >= base && address < base + BigInt(this.objects[number]?.sizeBytes ?? 0);
    const number = this.learn(bytes) || (address === 0n ? 0 : ([...this.bases].find(holds)?.[0] ?? 0));
    const object = this.objects[number];
    if (!object || (address === 0n && object.sizeBytes === 0))
      return address === 0n ? 'NULL' : `0x${address.toString(16)}`;
    const offset = Number(BigInt.asIntN(64, address - (this.bases.get(number) ?? 0n)));
    const size = object.elementBytes ?? 1;
    const rest = ((offset % size) + size) % size;
    const name = object.lengths.length === 0 && offset === rest ? `&${object.name}` : elementName(object, offset);
    return rest === 0 ? name : `${name} + ${plural(rest, 'byte')}`;
  }
}

/** A field, an element or a lane. */
export interface ValuePart extends Value {
  name: string;
}

const sliced = ({ bytes, known }: Value, name: string, type: ClType, at: number): ValuePart => ({
  name,
  type,
  bytes: bytes.subarray(at, at + type.sizeBytes),
  known: known?.subarray(at, at + type.sizeBytes),
});

export function partCount({ type }: Value): number {
  if (type.kind === 'numeric') return type.width === 1 ? 0 : type.width;
  return type.kind === 'array' ? type.length : type.fields.length;
}

export function partsOf(value: Value, most = Infinity): ValuePart[] {
  const { type } = value;
  if (type.kind === 'struct')
    return type.fields.slice(0, most).map((field) => sliced(value, field.name, field.type, field.offsetBytes));
  if (type.kind === 'array')
    return Array.from({ length: Math.min(most, type.length) }, (_, at) =>
      sliced(value, `[${at}]`, type.element, at * type.element.sizeBytes),
    );
  const lanes = type.width === 1 ? [] : lanesOf(type);
  return lanes.map(({ name, scalar, offsetBytes }) => sliced(value, name, numericType(scalar), offsetBytes));
}

function scalarOf({ type, bytes, known }: Value, pointers: Pointers): LaneValue | null {
  if (type.kind !== 'numeric' || known?.subarray(0, type.sizeBytes).includes(0)) return null;
  // A device without doubles may take them for floats.
  const isCut = type.scalar === 'double' && bytes.length === 4;
  if (bytes.length < type.sizeBytes && !isCut) return null;
  if (isPointerType(type)) return pointers.text(bytes);
  return decodeLane(viewOf(bytes), 0, { name: '', scalar: isCut ? 'float' : type.scalar, offsetBytes: 0 });
}

export function valueJson(value: Value, pointers: Pointers): JsonValue {
  return partCount(value) === 0
    ? scalarOf(value, pointers)
    : partsOf(value).flatMap((part) => valueJson(part, pointers));
}

/** Stands for a value that was never set, or not recorded. */
export const unknownText = '?';

/** On one line, with the first `most` elements of each array. */
export function valueText(value: Value, pointers: Pointers, most = 8): string {
  const { type, known } = value;
  if (known && !known.includes(1)) return unknownText;
  if (partCount(value) === 0) {
    const scalar = scalarOf(value, pointers);
    return scalar === null ? unknownText : type.name === 'bool' ? String(scalar !== 0) : laneText(scalar);
  }
  const parts = partsOf(value, type.kind === 'array' ? most : Infinity);
  const texts = parts.map((part) => (type.kind === 'struct' ? `${part.name}: ` : '') + valueText(part, pointers, most));
  const list = [...texts, ...(parts.length < partCount(value) ? ['…'] : [])].join(', ');
  return type.kind === 'numeric' ? `(${list})` : `{${list}}`;
}

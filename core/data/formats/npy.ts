import { type Json, Refusal } from '../../outcome';
import {
  type ClType,
  elementCount,
  lanesOf,
  numericType,
  type ScalarName,
  scalarNames,
  scalars,
  type StructType,
} from '../../types/cl-type';
import { viewOf } from '../scalar';
import type { DataTarget } from '../source';
import { matchLanes } from './lane-names';
import { itemOf, laneShape, repeated, type StoredItem, type StoredLane } from './stored';

// npyjs needs the whole file in memory, and reads neither big-endian data nor records.

export interface NpyHeader {
  item: StoredItem;
  isRecord: boolean;
  /** In items. */
  shape: number[];
  fortranOrder: boolean;
  dataOffset: number;
}

export const maxNpyHeaderBytes = 1 << 18;

const magic = [0x93, ...Array.from('NUMPY', (letter) => letter.charCodeAt(0))];
const maxRecordLanes = 1 << 16;

const codeOf = (scalar: ScalarName) =>
  ({ signed: 'i', unsigned: 'u', float: 'f' })[scalars[scalar].family] + scalars[scalar].bytes;

const damaged = () => new Refusal('its .npy header is damaged. Save it again with numpy.save.');

const pythonWords: Record<string, string> = { '(': '[', ')': ']', True: 'true', False: 'false' };

function parsePythonLiteral(text: string): Json {
  const json = text.replace(/'[^']*'|"[^"]*"|,\s*(?=[)\]}])|[()]|True|False|(?<=\d)L/g, (token) =>
    /^['"]/.test(token) ? JSON.stringify(token.slice(1, -1)) : (pythonWords[token] ?? ''),
  );
  try {
    return JSON.parse(json) as Json;
  } catch {
    throw damaged();
  }
}

const isShape = (value: Json | undefined): value is number[] =>
  Array.isArray(value) && value.every((extent) => Number.isSafeInteger(extent) && Number(extent) >= 0);

function plainItem(descr: string): StoredItem {
  const code = descr.replace(/^[<>|=]/, '');
  if (/^V\d+$/.test(code)) return { sizeBytes: Number(code.slice(1)), lanes: [] };
  const pairOf = code === 'c8' ? 'f4' : code === 'c16' ? 'f8' : undefined;
  const scalar = code === 'b1' ? 'uchar' : scalarNames.find((candidate) => codeOf(candidate) === (pairOf ?? code));
  if (!scalar) throw new Refusal(`its dtype is ${descr}, which no OpenCL type matches. Convert it with astype first.`);
  const lane = { name: '', scalar, offsetBytes: 0, bigEndian: descr.startsWith('>') };
  return arrayOf({ sizeBytes: scalars[scalar].bytes, lanes: [lane] }, pairOf ? [2] : []);
}

const withPrefix = (prefix: string, lane: StoredLane) => ({ ...lane, name: prefix + lane.name });

/** A sub-array, whose lanes are named like `[1][2]`. */
function arrayOf(item: StoredItem, shape: number[]): StoredItem {
  return shape.reduceRight((inner, extent) => {
    const { sizeBytes, lanes } = repeated(inner, extent);
    return { sizeBytes, lanes: lanes.map((lane, at) => withPrefix(`[${Math.floor(at / inner.lanes.length)}]`, lane)) };
  }, item);
}

function parseItem(descr: Json | undefined): StoredItem {
  if (typeof descr === 'string') return plainItem(descr);
  if (!Array.isArray(descr)) throw damaged();
  const record: StoredItem = { sizeBytes: 0, lanes: [] };
  for (const field of descr) {
    const [label, inner, shape = []] = Array.isArray(field) ? field : [];
    const fieldName = Array.isArray(label) ? label.at(-1) : label;
    if (typeof fieldName !== 'string' || !isShape(shape)) throw damaged();
    const one = parseItem(inner);
    if (record.lanes.length + elementCount(shape) * (one.lanes.length || 1) > maxRecordLanes) throw damaged();
    const item = elementCount(shape) > 0 ? arrayOf(one, shape) : repeated(one, 0);
    // PyOpenCL's name for the fourth lane of a 3-vector.
    const lanes = fieldName === 'padding0' ? [] : item.lanes.map((lane) => withPrefix(`.${fieldName}`, lane));
    record.lanes.push(...lanes.map((lane) => ({ ...lane, offsetBytes: lane.offsetBytes + record.sizeBytes })));
    record.sizeBytes += item.sizeBytes;
  }
  return record;
}

/** Takes the start of a file, up to `maxNpyHeaderBytes`. */
export function parseNpyHeader(bytes: Uint8Array): NpyHeader {
  if (bytes.length < 12 || magic.some((byte, index) => bytes[index] !== byte)) {
    throw new Refusal('it is not a .npy file. Save it with numpy.save, or give it the extension of its format.');
  }
  const version = bytes[6] ?? 0;
  if (version < 1 || version > 3) throw new Refusal(`it is .npy version ${version}. Save it as version 1, 2 or 3.`);
  const start = version === 1 ? 10 : 12;
  const dataOffset = start + (version === 1 ? viewOf(bytes).getUint16(8, true) : viewOf(bytes).getUint32(8, true));
  if (dataOffset > bytes.length) throw damaged();
  const fields = parsePythonLiteral(new TextDecoder().decode(bytes.subarray(start, dataOffset)));
  if (!fields || typeof fields !== 'object' || Array.isArray(fields)) throw damaged();
  const { descr, shape, fortran_order: fortranOrder } = fields;
  if (!isShape(shape) || typeof fortranOrder !== 'boolean') throw damaged();
  const item = parseItem(descr);
  if (item.lanes.length === 0) throw new Refusal('its dtype holds no numbers. Convert it with astype or view first.');
  return { item, isRecord: Array.isArray(descr), shape, fortranOrder, dataOffset };
}

export const npyLaneShape = ({ shape, item }: NpyHeader) =>
  item.lanes.length > 1 ? [...shape, item.lanes.length] : shape;

/** The file's layout of one buffer element, with its lanes in the element's order. */
export function npyElement({ item, isRecord }: NpyHeader, type: ClType): StoredItem {
  const laneCount = lanesOf(type).length;
  const names = item.lanes.map(({ name }) => name.slice(1));
  const order = isRecord ? matchLanes(names, type, 'fields') : undefined;
  if (order) return { ...item, lanes: order.flatMap((index) => item.lanes[index] ?? []) };
  if (isRecord ? laneCount !== item.lanes.length : laneCount % item.lanes.length !== 0) {
    throw new Refusal(
      `each of its items has ${item.lanes.length} values, but ${type.name} has ${laneCount}. Change the buffer's type or the file's dtype.`,
    );
  }
  return repeated(item, laneCount / item.lanes.length);
}

const tuple = (extents: number[]) => `(${extents.join(', ')}${extents.length === 1 ? ',' : ''})`;

/** A type as NumPy holds it: no padding, vectors and arrays as dimensions, structs as records. */
function dtypeOf(type: ClType): { descr: string; shape: number[] } {
  if (type.kind === 'struct') return { descr: recordOf(type), shape: [] };
  if (type.kind === 'array') {
    const { descr, shape } = dtypeOf(type.element);
    return { descr, shape: [type.length, ...shape] };
  }
  const order = scalars[type.scalar].bytes === 1 ? '|' : '<';
  return { descr: `'${order}${codeOf(type.scalar)}'`, shape: laneShape({ type, shape: [] }) };
}

function recordOf(type: StructType): string {
  const fields = type.fields.map((field) => {
    const { descr, shape } = dtypeOf(field.type);
    return `(${JSON.stringify(field.name)}, ${descr}${shape.length > 0 ? `, ${tuple(shape)}` : ''})`;
  });
  return `[${fields.join(', ')}]`;
}

/** How a saved file lays out one element. */
export function packedItem(type: ClType): StoredItem {
  let sizeBytes = 0;
  const lanes = itemOf(type).lanes.map((lane) => {
    const offsetBytes = sizeBytes;
    sizeBytes += numericType(lane.scalar).sizeBytes;
    return { ...lane, offsetBytes };
  });
  return { sizeBytes, lanes };
}

export function encodeNpyHeader({ type, shape }: DataTarget): Uint8Array {
  const dtype = dtypeOf(type);
  const text = `{'descr': ${dtype.descr}, 'fortran_order': False, 'shape': ${tuple([...shape, ...dtype.shape])}, }`;
  const encoded = new TextEncoder().encode(text);
  const version = encoded.length === text.length && text.length < 65_000 ? 1 : 3;
  const start = version === 1 ? 10 : 12;
  const header = new Uint8Array(Math.ceil((start + encoded.length + 1) / 64) * 64).fill(0x20);
  header.set([...magic, version, 0]);
  viewOf(header).setUint32(8, header.length - start, true);
  header.set(encoded, start);
  header[header.length - 1] = 0x0a;
  return header;
}

// Turns the bytes of an info query into values. Every supported host is 64-bit and little-endian.
import type { InfoValue } from './device';

export type Decoder = (bytes: Uint8Array) => InfoValue;

const utf8 = new TextDecoder();
const NAME_BYTES = 64;

const unsigned = (bytes: Uint8Array) => bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
const hexOf = (value: bigint | number, digits = 1) => value.toString(16).padStart(digits, '0');
const hexBytes = (bytes: Uint8Array) => Array.from(bytes, (byte) => hexOf(byte, 2)).join('');

const records = (bytes: Uint8Array, width: number) =>
  Array.from({ length: Math.floor(bytes.length / width) }, (_, i) => bytes.subarray(i * width, (i + 1) * width));

/** A number, or its digits when a double cannot hold it exactly. */
export function integer(bytes: Uint8Array): number | string {
  const value = unsigned(bytes);
  return value <= Number.MAX_SAFE_INTEGER ? Number(value) : String(value);
}

export const hex = (bytes: Uint8Array) => `0x${hexOf(unsigned(bytes))}`;

export const bool = (bytes: Uint8Array) => unsigned(bytes) !== 0n;

export const integers = (width: number) => (bytes: Uint8Array) =>
  records(bytes, width).map((record) => Number(unsigned(record)));

export const sizes = integers(8);

export function text(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return utf8.decode(end < 0 ? bytes : bytes.subarray(0, end)).trim();
}

export const words = (bytes: Uint8Array) =>
  text(bytes)
    .split(/[\s;]+/)
    .filter(Boolean);

export function version(bytes: Uint8Array): string {
  const packed = Number(unsigned(bytes.subarray(0, 4)));
  return `${packed >>> 22}.${(packed >>> 12) & 0x3ff}.${packed & 0xfff}`;
}

export const namedVersions = (bytes: Uint8Array) =>
  records(bytes, 4 + NAME_BYTES).map((record) => `${text(record.subarray(4))} ${version(record)}`);

export const uuid = (bytes: Uint8Array) => hexBytes(bytes).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

export const luid = (bytes: Uint8Array) => hexBytes(bytes).replace(/^.{4}/, '$&-');

export const oneOf = (names: Record<number, string>) => (bytes: Uint8Array) =>
  names[Number(unsigned(bytes))] ?? hex(bytes);

/** A list of enumerators, in which zero is a terminator. */
export const listOf = (width: number, names: Record<number, string>) => (bytes: Uint8Array) =>
  records(bytes, width).filter(bool).map(oneOf(names));

/** `names` gives the bits from the lowest up. A bit that has no name is kept, in hex. */
export const flags = (prefix: string, names: string, suffix = '') => {
  const bitNames = names.split(' ');
  return (bytes: Uint8Array) => {
    const value = unsigned(bytes);
    return Array.from({ length: bytes.length * 8 }, (_, bit) => bit)
      .filter((bit) => (value >> BigInt(bit)) & 1n)
      .map((bit) => (bitNames[bit] ? prefix + bitNames[bit] + suffix : `0x${hexOf(1n << BigInt(bit))}`));
  };
};

export function pciAddress(bytes: Uint8Array): string {
  const [domain = 0, bus = 0, device = 0, fn = 0] = integers(4)(bytes);
  return `${hexOf(domain, 4)}:${hexOf(bus, 2)}:${hexOf(device, 2)}.${fn}`;
}

/** AMD's topology is a tag, 17 unused bytes, then the bus, device and function. */
export function amdTopology(bytes: Uint8Array): string {
  const [bus = 0, device = 0, fn = 0] = bytes.subarray(21);
  return `${hexOf(bus, 2)}:${hexOf(device, 2)}.${fn}`;
}

/** A struct of `cl_bool` fields, as the names of those that are true. */
export const trueFields = (names: string[]) => (bytes: Uint8Array) =>
  names.filter((_, field) => bool(bytes.subarray(field * 4, field * 4 + 4)));

/** Each of Intel's queue families is two bit fields, a count and a name, padded to 88 bytes. */
export const queueFamilies = (bytes: Uint8Array) =>
  records(bytes, 88).map((family) => `${text(family.subarray(20))} (${integer(family.subarray(16, 20))})`);

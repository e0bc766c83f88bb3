// The tables that the host and `assets/kernels/record.cl` share.
import type { Command, LaunchStep, Plan, PlannedArg, PlannedBuffer } from '../plan/plan';
import type { RecordedObject, SiteTable } from './table';

/** A launch with its group size settled. */
export type RecordedLaunch = Command & LaunchStep & { local: number[] };

/** The faults that every question gets. A question numbers its own from `ownKinds`. */
export const faultKinds = { before: 0, after: 1, misaligned: 2, forbidden: 3, index: 4, pixel: 5, unknown: 6, cut: 7 };
export const ownKinds = 8;
export const kindCount = 32;

/** The recorder counts every pixel as four lanes of four bytes. */
export const pixelBytes = 16;

const logEntries = 8192;
const entryWords = 16;
const rowWords = 4;
/** A helper's site may meet several objects, whose faults are counted apart unless their numbers differ by a multiple of this. */
const objectRows = 8;
/** Counting stops here, so that a flood of faults stays quick. */
export const mostCounted = 2 ** 26;
const mostStrays = 4096;

export const logOffsetBytes = 64;
export const entryBytes = 4 * entryWords;
export const rowsOffsetBytes = logOffsetBytes + logEntries * entryBytes;
export const rowsBytes = ({ sites }: SiteTable) => sites.length * kindCount * objectRows * rowWords * 4;
export const loggedBytes = (logged: number) => Math.min(logged, logEntries) * entryBytes;

/** What `record.cl` is built with. */
export function definesOf({ objects, needs }: SiteTable, device: { cutsLoops: boolean }): string {
  const hasVariables = objects.some((object) => object?.space === 'global' && !object.argument);
  const defines = {
    OBJECTS: objects.length,
    OBJECT_ROWS: objectRows,
    LOG: logEntries,
    MOST_COUNTED: mostCounted,
    MOST_STRAYS: mostStrays,
    LOOKS_UP: needs.looksUp,
    COPIES: needs.copies,
    IMAGES: needs.images,
    SUB_GROUPS: needs.subGroups,
    HAS_VARIABLES: hasVariables,
    CUTS_LOOPS: device.cutsLoops,
  };
  return Object.entries(defines)
    .map(([name, value]) => `#define CLPAD_${name} ${Number(value)}\n`)
    .join('');
}

/** An object as one launch has it. */
export interface BoundObject extends RecordedObject {
  number: number;
  sizeBytes: number;
  arg?: PlannedArg;
  buffer?: PlannedBuffer;
}

/** What each object number stands for in a launch. Those of other kernels are missing. */
export function objectsOf({ objects }: SiteTable, plan: Plan, launch: LaunchStep): (BoundObject | undefined)[] {
  return objects.map((object, number) => {
    if (!object || (object.argument?.kernel ?? object.kernel ?? launch.kernel) !== launch.kernel) return undefined;
    const arg = object.argument && launch.args[object.argument.index];
    const buffer = arg?.kind === 'buffer' ? plan.buffers.find(({ name }) => name === arg.buffer) : undefined;
    const sizeBytes = buffer?.sizeBytes ?? (arg?.kind === 'local' ? arg.sizeBytes : (object.sizeBytes ?? 0));
    return { ...object, number, sizeBytes, arg, buffer };
  });
}

const spaceCodes = { private: 0, global: 1, local: 2, constant: 3 };
const accessBits = { readWrite: 0, write: 8, read: 16 };

function flagsOf({ arg, buffer }: BoundObject): number {
  if (arg?.kind === 'sampler') return Number(arg.addressing === 'none') + 2 * Number(arg.normalized);
  const order = buffer?.image?.order ?? '';
  const lanes = /^s?[RGBA]+$/.test(order) ? order : 'R';
  return [...'RGBA'].reduce((mask, letter, lane) => mask | (Number(lanes.includes(letter)) << lane), 0);
}

/** What a question adds to one launch's table. */
export interface LaunchSettings {
  /** Up to three numbers for an object, as `own` in its row. */
  own?(this: void, object: BoundObject): number[];
  settings: (number | bigint)[];
}

const padded = (values: readonly (number | bigint)[], length: number, filler = 0) =>
  Array.from({ length }, (_, at) => BigInt(values[at] ?? filler));

/** A `clpad_launch`. */
export function launchTable(
  objects: (BoundObject | undefined)[],
  { local }: RecordedLaunch,
  index: number,
  { own, settings }: LaunchSettings,
): BigInt64Array {
  const rows = objects.flatMap((object) => {
    if (!object) return padded([], 8);
    const { number, sizeBytes, space, buffer } = object;
    const low = number * 256 + accessBits[buffer?.access ?? 'readWrite'] + spaceCodes[space];
    const extent = padded(buffer?.image ? buffer.shape.toReversed() : [], 3, 1);
    return [
      (BigInt(sizeBytes) << 24n) | BigInt(low),
      BigInt(flagsOf(object)),
      ...extent,
      ...padded(own?.(object) ?? [], 3),
    ];
  });
  return BigInt64Array.from([...padded([index, ...padded(local, 3, 1)], 8), ...rows, ...settings.map(BigInt)]);
}

/** One occurrence of a fault. `group` and `item` are linear, and `id` is the global id. */
export interface Entry {
  launch: number;
  group: number;
  item: number;
  id: number[];
  object: number;
  values: number[];
}

/** One kind of fault at one site, in one object. */
export interface Fault {
  site: number;
  kind: number;
  count: number;
  /** The most that any occurrence reached, such as bytes outside its object. */
  reach: number;
  /** By the lowest work-item of the first launch that met it. */
  first: Entry;
  entries: Entry[];
}

export function decodeFaults(log: Uint8Array, rows: Uint8Array): Fault[] {
  const words = new Uint32Array(log.buffer);
  const longs = new BigInt64Array(log.buffer);
  const counts = new Uint32Array(rows.buffer);
  const byRow = new Map<number, Entry[]>();
  for (let at = 0; at < words.length; at += entryWords) {
    const [row = 0, launch = 0, group = 0, item = 0, x = 0, y = 0, z = 0, object = 0] = words.subarray(at, at + 8);
    const values = Array.from(longs.subarray(at / 2 + 4, at / 2 + 8), Number);
    const entries = byRow.get(row) ?? [];
    entries.push({ launch, group, item, id: [x, y, z], object, values });
    byRow.set(row, entries);
  }
  return [...byRow]
    .sort(([a], [b]) => a - b)
    .flatMap(([row, entries]) => {
      const [first] = entries.sort((a, b) => a.launch - b.launch || a.group - b.group || a.item - b.item);
      const [count = 1, , , reach = 0] = counts.subarray(row * rowWords);
      const number = Math.floor(row / objectRows);
      return first
        ? { site: Math.floor(number / kindCount), kind: number % kindCount, count, reach, first, entries }
        : [];
    });
}

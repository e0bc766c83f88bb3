// What a recorded run left in its memory. Only the parts in use are read.
import { viewOf } from '../../data/scalar';
import { type BoundObject, type Fault, pixelBytes } from '../../record/layout';
import { elementBytesOf, type Names, objectName } from '../../record/names';
import { strayFinding } from '../../record/strays';
import { groupMate, groupOf, nearestItem } from '../items';
import type { NamedObject } from '../program';
import type { LocalMemory, WatchTable } from '../result';
import type { ClType } from '../../types/cl-type';
import { header, type Layout, type Pass } from './memory';

export type ReadMemory = (at: number, bytes: number) => Promise<Uint8Array>;

/** A run that has ended. Its memory lasts until the next. */
export type Reading = Awaited<ReturnType<typeof readingOf>>;

export async function readingOf(pass: Pass, layout: Layout, faults: Fault[], read: ReadMemory) {
  // All but a watch over the whole launch.
  const start = await read(0, layout.mapAt || layout.clearedBytes);
  const words = (at: number, count: number) => new Uint32Array(start.slice(at, at + 4 * count).buffer);
  const longs = (at: number, count: number) =>
    Array.from(new BigInt64Array(start.slice(at, at + 8 * count).buffer), Number);
  const [usedWords = 0, keptWords = 0, hit = 0, writes = 0, strays = 0, foundIn = 0, ...rest] = words(0, 10);
  const [longest = 0, barriers = 0] = longs(40, 2);
  const key = rest.slice(0, 3).find((each) => each !== 0);
  return {
    pass,
    layout,
    faults,
    read,
    words,
    longs,
    usedWords,
    keptWords,
    hit,
    writes,
    strays,
    longest,
    barriers,
    found: key === undefined ? undefined : { launch: foundIn - 1, index: ~key >>> 0 },
    mapped: words(header.mappedAt, 256).reduce((sum, count) => sum + count, 0),
    hasMapProblems: rest[3] !== 0,
  };
}

export const namedObjects = (objects: (BoundObject | undefined)[]) =>
  objects.map((object): NamedObject | undefined => {
    if (!object) return undefined;
    const { number, space, sizeBytes, buffer, lengths } = object;
    const isImage = !!buffer?.image;
    return {
      name: objectName(object),
      number,
      space,
      sizeBytes,
      elementBytes: isImage ? pixelBytes : elementBytesOf(object),
      lengths: buffer ? (isImage ? buffer.shape : [0]) : lengths,
    };
  });

/** The traced item's own stray accesses, in words. */
export function readStrays({ longs, strays, pass: { launch, item } }: Reading, names: Names): string[] {
  const { group, place } = groupOf(item, launch);
  return Array.from({ length: Math.min(strays, header.strayEntries) }, (_, at) => {
    const [site = 0, kinds = 0, object = 0, reach = 0, ...values] = longs(header.strayLogAt + 64 * at, 8);
    const first = { launch: launch.index, group, item: place, id: item, object, values };
    const fault = { site, kind: 31 - Math.clz32(kinds), count: 1, reach, first, entries: [] };
    const message = strayFinding(fault, names)?.message ?? 'A stray access.';
    return message.replace(/^Work-item (\d+|\(.*?\)) | The farthest index is -?\d+\./g, '');
  });
}

export async function readWatch(
  { layout, read, pass }: Reading,
  number: number,
  { type, objects }: { type: ClType; objects: (NamedObject | undefined)[] },
): Promise<WatchTable | undefined> {
  const own = layout.watches[number];
  if (!own) return undefined;
  const { at, first, kept, cellBytes, launch } = own;
  const counts = viewOf(await read(at, 8 * own.items));
  const items = Array.from({ length: own.items }, (_, place) => {
    const item = groupMate(nearestItem(pass.item, launch), place, launch);
    return item ? { item, place, visits: Number(counts.getBigUint64(8 * place, true)) } : [];
  }).flat();
  const rows = items.reduce((most, { visits }) => Math.max(most, Math.min(kept, visits - first)), 0);
  const rowBytes = own.items * cellBytes;
  const cells = await read(at + 8 * own.items, rows * rowBytes);
  return { launch, type, objects, items, firstVisit: first, visitsKept: kept, cells, cellBytes, rowBytes };
}

export async function readLocalMemory(reading: Reading, { table }: Names): Promise<LocalMemory> {
  const { layout, words, read, barriers: count } = reading;
  const { first, kept, bytes } = layout.barriers;
  const length = Math.max(0, Math.min(kept, count - first));
  const arrivals = words(layout.arrivalsAt, 2 * length);
  const snapshots = await read(layout.barriersAt, length * bytes);
  return {
    arrays: layout.arrays.map(({ array, stampsAt, stampCount }) => ({ ...array, stamps: words(stampsAt, stampCount) })),
    count,
    first,
    barriers: Array.from({ length }, (_, at) => {
      const site = table.sites[arrivals[2 * at + 1] ?? 0];
      return site ? { position: site.position, snapshot: snapshots.slice(at * bytes, (at + 1) * bytes) } : {};
    }),
  };
}

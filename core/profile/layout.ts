// The tables that the host and `assets/kernels/record-profile.cl` share.
import { roundUp } from '../numbers';
import { type BoundObject, pixelBytes } from '../record/layout';
import type { SiteTable } from '../record/table';

/** Groups are counted in bins, numbered from 1. */
export const binCount = 256;
/** Each request has a pick below this, and is traced when that lies in its site's range. */
export const pickCount = 2 ** 31;
export const requestWords = { siteAndBin: 1, launch: 2, group: 3, warpAndObject: 4, bytes: 5, lanes: 6 };

/** Where each of a work-item's counts is. Sites have the first slots. */
export class CountSlots {
  /** The numbers of the objects in global memory, whose traffic is counted. */
  readonly buffers: number[];
  readonly bytesAt: number;
  /** The rest are ranges: the complement of a least value, and a greatest. */
  readonly sums: number;
  readonly loopsAt: number;
  readonly count: number;

  constructor({ sites, objects }: SiteTable, loops: number) {
    this.buffers = objects.flatMap((object, number) =>
      object?.space === 'global' || (object?.space === 'constant' && object.argument) ? number : [],
    );
    this.bytesAt = sites.length;
    this.sums = this.bytesAt + 2 * this.buffers.length;
    this.loopsAt = this.sums + 4 * this.buffers.length;
    this.count = this.loopsAt + 2 * loops;
  }

  get defines(): string {
    return Object.entries({ COUNTS: this.count, SUMS: this.sums, BYTES_AT: this.bytesAt, LOOPS_AT: this.loopsAt })
      .map(([name, value]) => `#define CLPAD_${name} ${value}\n`)
      .join('');
  }

  get rowsWords(): number {
    return 2 * this.count * binCount;
  }
}

/** Makes an object's offsets fit into a word. */
export const offsetShiftOf = ({ sizeBytes, buffer }: BoundObject) =>
  Math.max(0, Math.ceil(Math.log2((buffer?.image ? pixelBytes : 1) * sizeBytes + 1)) - 32);

/** Addresses that keep a launch's objects apart, aligned as a GPU would have them. They wrap at 4 GiB. */
export function addressesOf(objects: readonly (BoundObject | undefined)[]): number[] {
  const ends = { private: 0, global: 0, local: 0, constant: 0 };
  return objects.map((object) => {
    if (!object) return 0;
    const start = ends[object.space];
    ends[object.space] = roundUp(start + object.sizeBytes, object.space === 'local' ? 16 : 512) % 2 ** 32;
    return start;
  });
}

/** One step's part of a pass: the picks to trace at each site, and room for their requests. */
export interface TracePlan {
  ranges: Map<number, [from: number, to: number]>;
  /** A power of two. */
  entries: number;
}

/** In words. The word before the table says that it is full. */
export interface Region {
  rowsAt: number;
  tableAt: number;
  end: number;
}

export function regionAt(start: number, slots: CountSlots, { entries }: TracePlan, warpWidth: number): Region {
  const tableAt = start + slots.rowsWords + 2;
  return { rowsAt: start, tableAt, end: tableAt + entries * (requestWords.lanes + warpWidth) };
}

/** A `clpad_settings`. With `hasBins`, the memory starts with a byte for each group. */
export function settingsOf(
  launch: { warpWidth: number; hasBins: boolean; skips: boolean },
  { rowsAt, tableAt }: Region,
  { ranges, entries }: TracePlan,
  siteCount: number,
): (number | bigint)[] {
  const words = Array.from({ length: siteCount }, (_, site) => {
    const [from, to] = ranges.get(site) ?? [0, 0];
    return (BigInt(from) << 32n) | BigInt(to - from);
  });
  return [launch.warpWidth, Number(launch.hasBins), Number(launch.skips), rowsAt, tableAt, entries, ...words];
}

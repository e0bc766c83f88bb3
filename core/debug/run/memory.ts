// One recorded run's memory and settings. `assets/kernels/record-debug.cl` mirrors them.
import { roundUp } from '../../numbers';
import type { BoundObject, LaunchSettings } from '../../record/layout';
import { elementCount } from '../../types/cl-type';
import { groupOf, nearestItem } from '../items';
import { type DebugQuestion, mostLocalBytes } from '../question/question';
import type { Watch } from '../question/watches';
import type { DebugLaunch, LocalArray } from '../result';
import { isPointerType, recordedPointerBytes } from '../values';

export const seekCodes = { when: 1, visit: 2, write: 3, stray: 4, 'non-finite': 5 };

export const header = { bytes: 2112, strayLogAt: 64, strayEntries: 16, mappedAt: 1088 };
export const writeHeadBytes = 48;

/** How much of each kind is kept. None of it grows with the launch. */
export interface Room {
  traceBytes: number;
  turns: number;
  watchCells: number;
  visits: number;
  writes: number;
  localBytes: number;
}

export const rooms: Record<'short' | 'long', Room> = {
  short: { traceBytes: 2 ** 18, turns: 256, watchCells: 2 ** 14, visits: 32, writes: 512, localBytes: 2 ** 16 },
  long: {
    traceBytes: 2 ** 22,
    turns: 10_000,
    watchCells: 2 ** 17,
    visits: 10_000,
    writes: 2 ** 16,
    localBytes: 2 ** 16,
  },
};

const mostTableBytes = 2 ** 24;

/** Windows lie end to end, so that a step back does not move one again. */
export const windowStart = (wanted: number, kept: number) => wanted - (wanted % kept);

/** The bytes of one element of the buffer, by the name that its memory had when the run began. */
export interface Cell {
  holder: string;
  at: number;
  bytes: number;
  first: number;
}

/** What one run is to record. */
export interface Pass {
  launch: DebugLaunch;
  item: number[];
  /** With the turn that each loop's window must hold, by the loop's number. */
  trace?: { turns: ReadonlyMap<number, number>; kept: number };
  /** The trace notes the turns in which what is sought happens, which slows a long loop. */
  locates?: boolean;
  seek?: { kind: keyof typeof seekCodes; watch?: number; count?: number };
  /** Whether a launch looks for the lowest work-item that meets what is sought. */
  searches?: (launch: DebugLaunch) => boolean;
  watches?: ({ launch: DebugLaunch; visit: number } | undefined)[];
  map?: { watch: number; visit: number | 'last'; launch: DebugLaunch };
  cell?: Cell;
  barrier?: number;
}

export const watchedBytes = ({ type }: Watch) =>
  type && isPointerType(type) ? recordedPointerBytes : (type?.sizeBytes ?? 0);

export type Layout = ReturnType<typeof layOut>;

/** The parts that must start as zeros come first, up to `clearedBytes`. `objects` are those of the pass's launch. */
export function layOut(question: DebugQuestion, pass: Pass, room: Room, objects: (BoundObject | undefined)[]) {
  let end = header.bytes;
  const take = (bytes: number) => (end = roundUp(end, 16) + bytes) - bytes;
  const { loops } = question.points.program;
  const coverAt = take(4 * question.coverWords);
  const turnsAt = take(8 * (loops.length + 1));

  let barrierBytes = 0;
  const locals = pass.barrier === undefined ? [] : (question.locals.get(pass.launch.kernel) ?? []);
  const arrays = locals.map(({ object, type }) => {
    const { name = '', sizeBytes = 0, lengths = [], laneBytes: stampBytes = 1, argument } = objects[object] ?? {};
    const bytes = Math.min(sizeBytes, mostLocalBytes);
    const inner = lengths.slice(1);
    const all = argument ? [Math.floor(sizeBytes / type.sizeBytes / elementCount(inner)), ...inner] : lengths;
    const at = (barrierBytes += roundUp(bytes, 16)) - roundUp(bytes, 16);
    const array: Omit<LocalArray, 'stamps'> = { name, type, lengths: all, at, bytes, sizeBytes, stampBytes };
    const stampCount = Math.ceil(bytes / stampBytes);
    return { array, object, stampsAt: take(4 * stampCount), stampCount };
  });
  // One more barrier is kept before the window, to tell what changed at its first.
  const page = barrierBytes === 0 ? 0 : Math.max(1, Math.min(64, Math.floor(room.localBytes / barrierBytes)));
  const first = page && Math.max(0, windowStart(pass.barrier ?? 0, page) - 1);
  const barriers = {
    first,
    kept: page && page + Number(first > 0 || (pass.barrier ?? 0) >= page),
    bytes: barrierBytes,
  };
  const arrivalsAt = take(8 * barriers.kept);

  const mapped = pass.map && question.watches[pass.map.watch];
  const mapItems = pass.map ? elementCount(pass.map.launch.global) : 0;
  const mapAt = mapped ? take(mapItems * watchedBytes(mapped)) : 0;
  const clearedBytes = roundUp(end, 16);
  const mapVisitsAt = take(4 * mapItems);

  const watches = question.watches.map((watch, number) => {
    const asked = pass.watches?.[number];
    if (!asked) return undefined;
    const items = elementCount(asked.launch.local);
    const cellBytes = 8 + roundUp(watchedBytes(watch), 8);
    const cells = Math.min(room.watchCells, mostTableBytes / cellBytes);
    const kept = Math.max(1, Math.min(room.visits, Math.floor(cells / items)));
    const at = take(items * (8 + kept * cellBytes));
    return { at, first: windowStart(asked.visit, kept), kept, items, cellBytes, launch: asked.launch };
  });
  const writeBytes = writeHeadBytes + roundUp(pass.cell?.bytes ?? 0, 8);
  const writesKept = pass.cell ? Math.max(1, Math.min(room.writes, Math.floor(mostTableBytes / writeBytes))) : 0;
  const writes = { at: take(writesKept * writeBytes), kept: writesKept, bytes: writeBytes };
  const barriersAt = take(barriers.kept * barrierBytes);
  const traceBytes = pass.trace ? room.traceBytes : 0;
  const traceAt = take(traceBytes);
  const places = { coverAt, turnsAt, arrivalsAt, barriersAt, mapAt, mapVisitsAt, traceAt };
  return { ...places, arrays, barriers, watches, writes, traceBytes, clearedBytes, sizeBytes: roundUp(end, 16) };
}

/** A `clpad_settings`, for one of the run's launches. */
export function settingsOf(question: DebugQuestion, pass: Pass, layout: Layout, launch: DebugLaunch): LaunchSettings {
  const { trace, seek, cell } = pass;
  const isChosen = launch.index === pass.launch.index;
  const searches = pass.searches?.(launch) ?? false;
  const { group, place } = groupOf(nearestItem(pass.item, launch), launch);
  // A search for a condition has no favourite among the work-items.
  const hasGroup = !(searches && seek?.kind === 'when');
  const map = pass.map?.launch.index === launch.index ? pass.map : undefined;
  const { writes, barriers } = layout;
  const arrays = isChosen ? layout.arrays : [];
  const watches = Array.from({ length: question.watchSlots }, (_, number) => {
    const [watch, own] = [question.watches[number], layout.watches[number]];
    const isHere = own?.launch.index === launch.index;
    return [...(isHere ? [own.at, own.first, own.kept] : [0, 0, 0]), watch ? watchedBytes(watch) : 0];
  });
  const locals = Array.from({ length: question.localSlots }, (_, slot) => {
    const { at = 0, bytes = 0 } = arrays[slot]?.array ?? {};
    return [at, bytes];
  });
  const kept = trace?.kept ?? 1;
  const firstTurns = question.points.program.loops.map((_, at) => windowStart(trace?.turns.get(at + 1) ?? 0, kept));
  return {
    own({ number, buffer }) {
      const stamped = arrays.find(({ object }) => object === number);
      return [Number(!!cell && buffer?.name === cell.holder), stamped?.stampsAt ?? 0, stamped?.array.stampBytes ?? 0];
    },
    settings: [
      [hasGroup ? group : -1, place, Number(isChosen && !!trace), layout.traceAt, layout.traceBytes / 8, kept],
      [layout.coverAt, pass.locates ? layout.turnsAt : 0],
      [
        seek && (isChosen || searches) ? seekCodes[seek.kind] : 0,
        seek?.watch ?? -1,
        seek?.count ?? 0,
        Number(searches),
      ],
      map ? [map.watch, map.visit === 'last' ? -1 : map.visit, layout.mapAt, layout.mapVisitsAt] : [0, 0, 0, 0],
      [writes.at, cell?.first ?? 0, writes.kept, cell?.at ?? 0, cell?.bytes ?? 0],
      [layout.arrivalsAt, layout.barriersAt, barriers.first, isChosen ? barriers.kept : 0, barriers.bytes],
      ...watches,
      ...locals,
      [0, ...firstTurns],
    ].flat(),
  };
}

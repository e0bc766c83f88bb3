import type { TurnRequest } from '../contract/debug';
import type { Position } from '../outcome';
import type { BufferResult, Finding, Note, Report } from '../run/report';
import type { ClType } from '../types/cl-type';
import type { DebugProgram, NamedObject } from './program';
import type { JsonValue } from './values';

/** One launch, with three sizes each. `rank` is how many of them the pad gives. */
export interface DebugLaunch {
  index: number;
  kernel: string;
  rank: number;
  global: number[];
  local: number[];
  offset: number[];
}

/** One of the pad's steps, with its launches: one for each turn of the loops around it. */
export interface DebugStep {
  kernel: string;
  id?: string;
  launches: number[];
}

export interface RecordedTrace {
  program: DebugProgram;
  objects: (NamedObject | undefined)[];
  events: Uint8Array;
  /** A bit for each step that ran at all, recorded or not. */
  covered: Uint32Array;
  /** What the item's first stray accesses were. */
  strays: string[];
  /** The events did not fit, even with one turn of each loop. */
  isCut: boolean;
}

export const cellStatus = { value: 1, stray: 2, dividesByZero: 3 };

/** A watch in the item's group. */
export interface WatchTable {
  launch: DebugLaunch;
  type: ClType;
  /** For the pointers among its values. */
  objects: (NamedObject | undefined)[];
  /** With how often each reached the line. `place` is the item's column among the cells. */
  items: { item: number[]; visits: number; place: number }[];
  firstVisit: number;
  visitsKept: number;
  /** A row for each visit. A cell holds its status, its length and its bytes. */
  cells: Uint8Array;
  cellBytes: number;
  rowBytes: number;
}

export interface WatchResult {
  file?: string;
  line: number;
  expression: string;
  /** Why there is no table. */
  problem?: string;
  table?: WatchTable;
}

/** A watch over the whole launch, in two buffers that the viewers read as they read a run's. */
export interface WatchMap {
  runId: string;
  launch: DebugLaunch;
  values: { name: string; result: BufferResult };
  visits: { name: string; result: BufferResult };
  /** How many work-items made the visit. The others show zeros. */
  reached: number;
  /** Some strayed or divided by zero, and show zeros too. */
  hasProblems: boolean;
}

export interface CellWrite extends Partial<Position> {
  /** For a copy: how many launches came before it. */
  launch: number;
  kernel?: string;
  item?: number[];
  /** Counts the item's own writes to the cell. */
  ordinal: number;
  /** The lanes that it wrote, where those are not all. */
  lanes?: string[];
  /** Missing where it cannot be told. */
  value?: JsonValue;
  text: string;
  builtIn?: string;
  /** For a step that copies one buffer to another. */
  copiedFrom?: string;
}

export interface CellWrites {
  buffer: string;
  index: number;
  /** Of kernels' writes. Those from `first` on are listed, up to `kept` of them. */
  count: number;
  first: number;
  kept: number;
  writes: CellWrite[];
}

export interface LocalArray {
  name: string;
  /** Of an element that is no array. */
  type: ClType;
  lengths: number[];
  /** Where it lies in a snapshot, and how much of it was kept. */
  at: number;
  bytes: number;
  sizeBytes: number;
  /** For every `stampBytes`: 0 if never written, and otherwise one more than the barriers passed before that. */
  stamps: Uint32Array;
  stampBytes: number;
}

export interface LocalMemory {
  arrays: LocalArray[];
  /** How many barriers the item passed. */
  count: number;
  first: number;
  /** From `first` on. One that part of the group missed has no snapshot. */
  barriers: { position?: Position; snapshot?: Uint8Array }[];
}

export interface DebugResult {
  /** Names the buffers that the recorded run left. */
  runId: string;
  written: string[];
  steps: DebugStep[];
  launch: DebugLaunch;
  item: number[];
  trace: RecordedTrace;
  /** As asked, or moved to hold what was sought. */
  turns: TurnRequest[];
  turnsKept: number;
  /** What came of `seek`. */
  sought?: { isFound: boolean; message: string };
  watches: WatchResult[];
  map?: WatchMap;
  writes?: CellWrites;
  local?: LocalMemory;
  /** The stray accesses of every work-item, which were left out. */
  findings: Finding[];
  notes: Note[];
  /** The lines of each function that the launch's kernel may run. */
  sources?: { file: string; firstLine: number; lines: string[] }[];
}

/** It has a `run` only after stray accesses, with which a plain run is not safe. */
export type DebugReport = Report & { debug?: DebugResult };

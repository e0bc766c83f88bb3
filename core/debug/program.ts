// What the numbers in a trace stand for. It is plain data, so that the window can read a trace by itself.
import type { Position } from '../outcome';
import type { BoundObject } from '../record/layout';
import type { ClType } from '../types/cl-type';

/** The events that belong to no place in the source. `assets/kernels/record-debug.cl` has the same numbers. */
export const events = {
  number: 1,
  leave: 2,
  hit: 3,
  store: 4,
  stray: 5,
  barrier: 6,
  gap: 7,
  updated: 8,
  loop: 9,
  turn: 10,
  loopEnd: 11,
};
export const firstPoint = 16;

/** How the traced item met what was sought: in its present step, before its next, or by reading it from memory. */
export const hits = { here: 1, next: 2, read: 3 };

/** Only the start of a longer value is recorded. */
export const mostValueBytes = 4096;

export interface Variable {
  name: string;
  typeText: string;
  type: ClType;
  /** The variable before it in scope. */
  outer?: number;
  /** It lies in local memory, so other work-items change it too. */
  isShared: boolean;
  /** Its number as an object, if pointers lead into it. */
  object?: number;
}

/** The part of a private variable that an assignment changes. */
export interface Part {
  variable: number;
  offset: number;
  /** One for each recorded index. */
  indices: { stride: number; length: number }[];
  lanes?: { picked: number[]; bytes: number };
}

/** Where a work-item can stop. `scope` is the last variable declared. `bit` says where its coverage is. */
export interface StepPoint {
  kind: 'step' | 'enter' | 'end';
  position: Position;
  lastLine: number;
  /** Other statements lie inside it. */
  isCompound?: boolean;
  scope?: number;
  bit: number;
  /** For `enter`. */
  function?: string;
}

/** A `state` gives a variable's value after turns that were not recorded. */
export interface ValuePoint {
  kind: 'assign' | 'parameter' | 'state' | 'return' | 'branch';
  position: Position;
  /** The target, cut at each recorded index. */
  name: string[];
  type: ClType;
  part?: Part;
}

export type Point = StepPoint | ValuePoint;

export const isStepPoint = (point: Point): point is StepPoint => 'bit' in point;

export interface Loop {
  position: Position;
  /** It may change the variables of the functions that called its own. */
  writesThroughPointers: boolean;
}

/** A write that a built-in makes. */
export interface StoreSite {
  position: Position;
  type: ClType;
}

export type NamedObject = Pick<BoundObject, 'name' | 'number' | 'space' | 'sizeBytes' | 'elementBytes' | 'lengths'>;

export interface DebugProgram {
  /** Point `firstPoint` comes first. */
  points: Point[];
  variables: Variable[];
  /** Loop 1 comes first. */
  loops: Loop[];
  /** By the recorder's site. */
  stores: Record<number, StoreSite>;
  /** Functions that no launch calls. */
  unreached: { file: string; firstLine: number; lastLine: number }[];
}

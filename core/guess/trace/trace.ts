import type { Range, Term } from './form';
import type { Sources } from './sources';
import type { Type } from './types';

/** How the body uses its inputs. Each entry is the set of inputs used that way. */
export function noUses() {
  return {
    /** Upper limits of the work-item's position, by axis. */
    axisLimit: [0n, 0n, 0n],
    /** Row lengths of arrays that the position runs along, by axis. */
    axisPitch: [0n, 0n, 0n],
    /** Upper limits of anything else that counts: a loop, or a position inside the group. */
    limit: 0n,
    /** Limits that a guard lets the position pass, and limits that it keeps the position under. */
    floor: 0n,
    ceiling: 0n,
    /** Where a count starts, or what is taken off its limit. */
    margin: 0n,
    /** Limits of a loop over a work-item's neighbours. */
    window: 0n,
    /** Anything that decides how often a loop runs. */
    repeat: 0n,
    /** The same, for loops that do not count. */
    openLoop: 0n,
    scale: 0n,
    /** Factors of a position that is then tested against a limit. */
    stepSize: 0n,
    divisor: 0n,
    dividend: 0n,
    shift: 0n,
    /** Anything that an address depends on. */
    address: 0n,
    /** Buffers whose values lead to other places in themselves, as the links of a list do. */
    links: 0n,
    /** Buffers that are exchanged atomically, as a lock is. */
    locks: 0n,
    /** Added to an address, or taken from it. */
    offset: 0n,
    /** Tested for truth or equality. */
    matched: 0n,
    /** Compared, as it stands, with something that varies. */
    threshold: 0n,
    /** Tested in any way. */
    tested: 0n,
  };
}

export type Uses = ReturnType<typeof noUses>;

/** A part of an address, with the range that its unknown has at that place. */
export type AccessTerm = Term & { range: Range };

/** One place in the body that touches an argument's memory. */
export interface Access {
  kind: 'read' | 'write' | 'count';
  type: Type;
  /** The offset of the last byte touched, plus one. */
  endBytes: number;
  constantBytes: number;
  terms: AccessTerm[];
  sources: Sources;
  /** How often it is made, when counting. */
  passes?: number;
  /** A write of nothing but zeros. */
  isClearing?: boolean;
}

export interface ImageUse {
  /** The suffix of `read_image` or `write_image`. */
  channel: string;
  /** The size, x first, that the coordinates need where no sampler keeps them inside. */
  needs: number[];
}

export interface Fault {
  kind: 'negative' | 'overrun' | 'misaligned' | 'division' | 'endless';
  sources: Sources;
  /** The elements that an overrun array has. */
  length?: number;
}

/** What a run of the body would do, over all work-items. */
export interface Trace {
  uses: Uses;
  accesses: Map<string, Access[]>;
  images: Map<string, ImageUse>;
  faults: Fault[];
  /** Whether a buffer or an image gets written, and whether with anything but zeros. */
  writes: boolean;
  writesValues: boolean;
  /** By axis: the kinds of position that the body asks for, such as `global_id`. */
  positions: Set<string>[];
  /** Whether the body depends on how work-items are grouped, and whether it asks for the group's size. */
  usesGroups: boolean;
  asksGroupSize: boolean;
  /** Constants that inputs are compared with for equality. */
  matchedValues: Set<number>;
  /** Whether the position is ever tested. */
  hasGuards: boolean;
  /** The group size that local arrays and tile sizes suggest, by axis. */
  groupHints: number[];
  /** How many work-items along each axis get as far as touching memory. */
  reach: number[];
  /** Expressions that the analysis evaluated. */
  steps: number;
  /** For the busiest work-item. */
  operations: number;
  /** Over all work-items. */
  flops: number;
  /** Whether some loop runs for a number of trips that is not known. */
  hasOpenLoop: boolean;
  /** False when the analysis ran out of steps, or lost track of a pointer. */
  isComplete: boolean;
}

export function emptyTrace(): Trace {
  return {
    uses: noUses(),
    accesses: new Map(),
    images: new Map(),
    faults: [],
    writes: false,
    writesValues: false,
    positions: [new Set(), new Set(), new Set()],
    matchedValues: new Set(),
    usesGroups: false,
    asksGroupSize: false,
    hasGuards: false,
    steps: 0,
    groupHints: [Infinity, Infinity, Infinity],
    reach: [0, 0, 0],
    operations: 0,
    flops: 0,
    hasOpenLoop: false,
    isComplete: true,
  };
}

export interface Geometry {
  global: number[];
  local?: number[];
  offset?: number[];
}

/**
 * `survey` takes both sides of every test on an input, to see all uses. `reach` lets the position grow without end,
 * to see where the guards stop it. `run` follows the launch as it is, and `count` also adds up its arithmetic and
 * memory traffic.
 */
export type Mode = 'survey' | 'reach' | 'run' | 'count';

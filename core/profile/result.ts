import type { SourceLine } from '../nvidia/listing';
import type { Fix, Position } from '../outcome';
import type { Operation } from '../record/table';
import type { Finding, Note, Report } from '../run/report';

export const warpWidths = [32, 64] as const;
export type WarpWidth = (typeof warpWidths)[number];

export type SharedSpace = 'global' | 'local' | 'constant';

/** One warp's visit to an access. */
export interface WarpExample {
  group: number[];
  warp: number;
  /** For each lane, its byte in the buffer. An idle lane has none. */
  offsets: (number | null)[];
  units: number;
  ideal: number;
}

/**
 * One access in the source, over a whole step. Its `units` are 32-byte sectors of global memory, passes through the
 * banks of local memory, or different addresses in constant memory. `ideal` is the fewest that would do.
 */
export interface AccessProfile extends Position {
  end: Position;
  text: string;
  /** The argument or array that it leads into. */
  buffer: string;
  space: SharedSpace;
  operation: Operation;
  /** How often a work-item made it, and how often a warp did. */
  lanes: number;
  requests: number;
  units: number;
  ideal: number;
  bytesPerLane: number;
  /** The hardware makes one access of this many bytes at a time. */
  pieceBytes: number;
  /** Between neighbouring work-items, in `example`. Missing where there is no regular one. */
  strideBytes?: number;
  /** Between the rows of a group that is narrower than a warp. */
  rowStrideBytes?: number;
  /** Of the kind that wastes most, or else of the commonest. */
  example: WarpExample;
  /** The share of the step's cost that its extra units make. */
  wasteShare: number;
  /** What NVIDIA's compiler has done to it, or to a like access on its line. Such as `moved or removed`. */
  compiled?: string;
}

export interface LineProfile extends SourceLine {
  /** Its start, without its indent. */
  text: string;
  /** How often a work-item ran it. */
  executions: number;
  /** Of the lanes of the warps that ran it. */
  activeShare: number;
  /** Of the step's cost, by the weights in `cost.ts`. Waste is the part that a better arrangement could save. */
  costShare: number;
  wasteShare: number;
  /** The part of the waste that comes from idle lanes. */
  idleShare: number;
}

export interface LoopProfile extends SourceLine {
  /** How often a work-item began it. */
  entries: number;
  leastTurns: number;
  meanTurns: number;
  mostTurns: number;
}

export interface ProfileAdvice<Kind = 'uncoalesced' | 'bank-conflict' | 'divergence'> extends Position {
  kind: Kind;
  /** What happens, and the remedy. */
  message: string;
  /** A few words for the editor. */
  summary: string;
  wasteShare: number;
  /** Mechanical remedies. None is known to help, or to keep the output, until it has been tried. */
  fixes: Fix[];
}

/** About a step's shape, where no single line wastes anything. */
export type ProfileHint = ProfileAdvice<'little-work'>;

export interface CountedWork {
  /** Of global memory. In each launch, what is read or written again counts once. */
  bytes: number;
  flops: number;
  /** Every other operation in the source, with one for each index. */
  integerOps: number;
}

/** A timed step of the pad, with all its launches. */
export interface StepProfile extends CountedWork {
  kernel: string;
  launches: number;
  /** Of its first launch. */
  global: number[];
  local: number[];
  /** Some counts come from a sample. `margin` is their largest likely error, as a share. */
  sampled: boolean;
  margin?: number;
  /** Of one ordinary run. */
  durationNs?: number;
  /** What its lines' shares are shares of. */
  cost: number;
  accesses: AccessProfile[];
  lines: LineProfile[];
  loops: LoopProfile[];
  advice: ProfileAdvice[];
  hints: ProfileHint[];
}

export interface Profile {
  warpWidth: WarpWidth;
  /** The device is no NVIDIA GPU, and the counts say what one would do. */
  isModelled: boolean;
  steps: StepProfile[];
  /** Stray accesses, which were left out. */
  findings: Finding[];
  notes: Note[];
}

/** The run in it is an ordinary one, made after the counting. */
export type ProfileReport = Report & { profile?: Profile };

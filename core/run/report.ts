import type { BuildReport } from '../build/report';
import type { ProgramFiles } from '../bundle/bundle';
import type { Comparison, LaneValue, Summary } from '../data/results';
import type { DeviceSummary } from '../device/device';
import type { Failure, Json, Position } from '../outcome';
import type { LaunchForm } from '../plan/form';
import type { ClType } from '../types/cl-type';

/** One command on the device. Times are the device's, counted from the run's first queued command. */
export interface RunEvent {
  kind: 'kernel' | 'write' | 'fill' | 'copy' | 'read';
  /** The kernel's name, or the buffer's. */
  name: string;
  queuedNs: number;
  submittedNs: number;
  startNs: number;
  durationNs: number;
  /** Indices of the events in this one's wait list. */
  after: number[];
  /** Moved by a transfer, or declared by a step. */
  bytes?: number;
  flops?: number;
  /** False for a reference kernel. */
  timed?: boolean;
}

export type FindingKind =
  | 'out-of-bounds'
  | 'data-race'
  | 'uninitialized'
  | 'barrier-divergence'
  | 'misaligned-access'
  | 'undefined-behaviour'
  | 'missing-dependency'
  | 'unstable-result'
  | 'doubles-cut';

/** One party to a remark of the emulator's. A race has two. */
export interface RemarkSite extends Partial<Position> {
  /** Such as `reads`. */
  action: string;
  workItem?: number[];
  group?: number[];
}

export interface Remark<Kind extends string = string> extends Partial<Position> {
  kind: Kind;
  message: string;
  buffer?: string;
  kernel?: string;
  /** How many of the emulator's reports it stands for. */
  count?: number;
  sites?: RemarkSite[];
}

/** Fails the run, so it must be certain. */
export type Finding = Remark<FindingKind>;

/** Only worth a look. */
export type Note = Remark;

export interface Remarks {
  findings: Finding[];
  notes: Note[];
}

/** One guessed setting. */
export interface Guess {
  /** Such as `n`, `global` or `shape of y`. */
  name: string;
  /** Where the pad would set it, such as `steps[0].args.n`. */
  path: string;
  value: Json;
}

export interface BufferResult {
  /** The element type's name. */
  type: string;
  layout: ClType;
  shape: number[];
  /** The first 16 elements, flat, without padding lanes. */
  head: LaneValue[];
  /** Whether a step may write it. */
  written: boolean;
  guessed: boolean;
  image?: { order: string; channelType: string };
  summary: Summary;
  comparison?: Comparison;
  /** After a mismatch: the guesses that its contents depend on. */
  guesses?: Guess[];
}

export interface RunResult {
  /** Names this run's buffers in later reads. They last until the next run. */
  runId: string;
  events: RunEvent[];
  /** The sum of the timed kernels. */
  kernelNs: number;
  buffers: Record<string, BufferResult>;
  findings: Finding[];
  notes: Note[];
  printf: string;
  /** What the driver wrote to stderr during the run. */
  driverOutput: string;
}

/** What a build or a run reached. Each part is present when its stage was reached, whatever the status. */
export type Report = ({ status: 'ok' } | Failure) & {
  device?: DeviceSummary;
  /** Names the pad, the texts and the data that this came from. */
  bundleId?: string;
  files?: ProgramFiles;
  build?: BuildReport;
  form?: LaunchForm;
  /** After a build: why a run would be refused. A run reports this as its own status. */
  launchProblem?: Failure;
  /** After a build: what may not work on other devices. A run repeats those of its own launches. */
  portability?: Remarks;
  run?: RunResult;
  /** What had been printed when a worker crashed or ran out of time. */
  lastOutput?: { printf: string; driverOutput: string };
};

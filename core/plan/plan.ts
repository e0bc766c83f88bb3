import type { Tolerance } from '../data/results';
import type { DataSource } from '../data/source';
import type { PadPath } from '../outcome';
import type { Finding, Guess, Note } from '../run/report';
import type { ClType } from '../types/cl-type';
import type { SamplerSettings } from '../types/sampler';
import type { Access, ImageKind } from '../types/signature';

export interface PlannedBuffer {
  name: string;
  /** Where the buffer is, or would be, in the pad. */
  path: PadPath;
  type: ClType;
  shape: number[];
  sizeBytes: number;
  access: Access;
  image?: { kind: ImageKind; order: string; channelType: string };
  init: DataSource;
  /** False for an output, whose zeros nobody asked for. */
  hasInit: boolean;
  expect?: { source: DataSource | { kind: 'buffer'; name: string }; tolerance: Tolerance };
  /** Its final contents do not matter. */
  scratch?: boolean;
  shapeGuessed: boolean;
  /** For a buffer with `expect`: the guesses that its final contents depend on. */
  guesses?: Guess[];
}

/** What a command may do to a buffer. Where it is not `certain`, it follows from the signature alone. */
export interface Touch {
  buffer: string;
  reads: boolean;
  writes: boolean;
  certain: boolean;
}

export type PlannedArg = { name: string } & (
  | { kind: 'value'; type: ClType; bytes: Uint8Array }
  | ({ kind: 'buffer' } & Touch)
  | { kind: 'null' }
  | { kind: 'local'; sizeBytes: number }
  | ({ kind: 'sampler' } & SamplerSettings)
);

interface StepBase {
  /** Where the step is, or would be, in the pad. */
  path: PadPath;
  id?: string;
  after: string[];
}

export interface LaunchStep extends StepBase {
  kind: 'launch';
  kernel: string;
  global: number[];
  local?: number[];
  offset?: number[];
  args: PlannedArg[];
  bytes?: number;
  flops?: number;
  timed: boolean;
}

export interface CopyStep extends StepBase {
  kind: 'copy';
  from: string;
  to: string;
}

export interface SwapStep extends StepBase {
  kind: 'swap';
  buffers: [string, string];
}

export interface RepeatStep extends StepBase {
  kind: 'repeat';
  count: number;
  /** One body for every turn when the loop has a counter, and otherwise one for all. */
  bodies: PlannedStep[][];
}

export type PlannedStep = LaunchStep | CopyStep | SwapStep | RepeatStep;

/**
 * One thing to enqueue. A swap moves no data, so here a buffer is named by what it was called when the run began.
 * `waitsFor` holds indices of earlier commands.
 */
export type Command = (LaunchStep | CopyStep) & { waitsFor: number[] };

/** A run as plain data, with every size and value resolved and checked. */
export interface Plan {
  buffers: PlannedBuffer[];
  /** As the pad has them, with loops and swaps. */
  steps: PlannedStep[];
  /** The same, unrolled. */
  commands: Command[];
  /** For each buffer's name, which buffer it stands for after the last swap. */
  finalHolders: Record<string, string>;
  outOfOrder: boolean;
  findings: Finding[];
  /** Findings that Check and the emulator make for themselves, with a count. Only other runs report them. */
  missedBarriers?: Finding[];
  notes: Note[];
}

/** What is wrong with a run that nothing watches, before it starts. */
export const findingsOfRun = ({ findings, missedBarriers = [] }: Plan) => [...missedBarriers, ...findings];

export const launchesOf = ({ commands }: Pick<Plan, 'commands'>) =>
  commands.filter((command) => command.kind === 'launch');

/** The first and the last turn of each step, which stand for a loop's others. */
export function sampledLaunches(plan: Plan): LaunchStep[] {
  const [first, last] = [new Map<string, LaunchStep>(), new Map<string, LaunchStep>()];
  for (const launch of launchesOf(plan)) {
    const key = launch.path.join();
    (first.has(key) ? last : first).set(key, launch);
  }
  return [...first.values(), ...last.values()];
}

export function touchesOf(step: LaunchStep | CopyStep): Touch[] {
  if (step.kind === 'launch') return step.args.filter((arg) => arg.kind === 'buffer');
  return [
    { buffer: step.from, reads: true, writes: false, certain: true },
    { buffer: step.to, reads: false, writes: true, certain: true },
  ];
}

export function writtenBuffers({ commands }: Pick<Plan, 'commands'>): Set<string> {
  return new Set(commands.flatMap(touchesOf).flatMap(({ buffer, writes }) => (writes ? [buffer] : [])));
}

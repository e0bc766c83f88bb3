import type { SourceLine } from '../nvidia/listing';
import type { Outcome } from '../outcome';

/** How many of the sampled warps were in one state. `reason` is Nsight Compute's name for it. */
export interface Stall {
  reason: string;
  samples: number;
}

/** What the hardware counted at some instructions. */
export interface Activity {
  /** Warps that were sampled here. A warp is seen at the instruction that has to wait, not at the cause. */
  samples: number;
  /** The commonest first. */
  stalls: Stall[];
  /** Instructions run, once for each warp. */
  executions: number;
  /** The same, once for each active lane. */
  lanes: number;
  /** 32-byte sectors of global memory that were asked for, and the fewest that would do. */
  sectors: number;
  idealSectors: number;
  /** Passes through the banks of `local` memory, and the fewest that would do. */
  passes: number;
  idealPasses: number;
}

export interface InstructionCounters extends Activity {
  /** Bytes from the kernel's first instruction. */
  offset: number;
  text: string;
  /** The lines that ncu lists it under, in no order. */
  origins: SourceLine[];
}

/** ncu may count an inlined function at its call too, so lines can add up to more than the total. */
export type LineCounters = Activity & SourceLine;

/** A figure is missing where the GPU has no such counter. Percentages run from 0 to 100. */
export interface LaunchFigures {
  durationNs?: number;
  registers?: number;
  achievedOccupancyPercent?: number;
  theoreticalOccupancyPercent?: number;
  /** Of its peak, for the busiest unit that computes. */
  computePercent?: number;
  /** Of its peak, for the busiest part of the memory system, caches included. */
  memoryPercent?: number;
  /** Of the peak of the card's own memory. */
  dramPercent?: number;
  dramBytesPerSecond?: number;
  l1HitPercent?: number;
  l2HitPercent?: number;
}

/** A step of the pad, whose first launch is measured. */
export interface MeasuredStep {
  kernel: string;
  global: number[];
  local: number[];
  /** How many launches the step makes in a run. */
  launches: number;
  /** In OpenCL's own build. The rewritten PTX can take a few more or fewer. */
  openClRegisters?: number;
}

export interface StepCounters extends MeasuredStep, LaunchFigures {
  total: Activity;
  /** In the source's order. */
  lines: LineCounters[];
  /** The SASS that ran. */
  instructions: InstructionCounters[];
}

/** An output that CUDA's launch gave as OpenCL's did. */
export interface ConfirmedOutput {
  buffer: string;
  /** `reordered` has the same elements in another order, which atomics can cause. */
  agreement: 'identical' | 'within-tolerance' | 'reordered';
}

export interface Counters {
  steps: StepCounters[];
  confirmed: ConfirmedOutput[];
  /** From starting `ncu` to having its figures. */
  toolNs: number;
}

export type CountersOutcome = Outcome<Counters>;

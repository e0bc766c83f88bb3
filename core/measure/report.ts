import type { DeviceSummary } from '../device/device';
import type { Outcome } from '../outcome';
import type { Report } from '../run/report';
import type { OutputDifference } from './agreement';
import type { Work } from './roofline';
import type { Distribution, Timing } from './statistics';

export interface StepFacts extends Work {
  kernel: string;
  /** A step inside a loop launches several times in a run. Its time and work are their sum. */
  launches: number;
  /** It has no `bytes` or `flops`, because the device cannot have done them. */
  isWorkRemoved?: boolean;
}

export interface BenchStep extends StepFacts, Timing {
  distribution: Distribution;
}

export interface Bench {
  coldCache: boolean;
  steps: BenchStep[];
  /** Of the sum of the steps in each run. */
  total: Timing;
  /** Present where the device's clock could not be taken as it stands. */
  clockNote?: string;
}

/** The run in it is the last of many. */
export type BenchReport = Report & { bench?: Bench };

export type SweepPoint = Outcome & { value: number; bench?: Bench };

/** A device whose result is wrong still has its time and its differences. */
export type DeviceResult = Outcome & {
  device: DeviceSummary;
  /** Missing for the emulator, whose times say nothing about any device. */
  timing?: Timing;
  clockNote?: string;
  /** Against the pad's `expect`, when it has one. */
  matches?: boolean;
  /** From the outputs of the first device that ran, which itself has none. */
  differences?: OutputDifference[];
};

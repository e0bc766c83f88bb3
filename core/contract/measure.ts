import * as z from 'zod/mini';
import type { OutputDifference } from '../measure/agreement';
import type { BenchReport, DeviceResult, SweepPoint } from '../measure/report';
import type { Peaks } from '../measure/roofline';
import type { Timing } from '../measure/statistics';
import type { Verdict } from '../measure/verdict';
import type { Failure, Outcome } from '../outcome';
import type { Report } from '../run/report';
import type { TuneProgress, TuneReport, TuneResult, TuneSetup } from '../tune/report';
import { takes } from './call';
import type { bundledJobSchema, JobSchema } from './job';

const flag = z.optional(z.boolean());
const positive = z.optional(z.number().check(z.positive()));
const notNegative = z.optional(z.number().check(z.nonnegative()));

/** For outputs that are compared with another run's. What is left out is chosen from the data. */
export const toleranceRequest = z.strictObject({ rtol: notNegative, atol: notNegative });

const tuneRequest = <Job extends JobSchema>(job: Job) =>
  z.strictObject({
    job,
    /** Whichever is spent first ends the search. */
    budget: z.optional(z.strictObject({ seconds: positive, count: positive })),
    /** Keeps the results of an earlier tune of the same text, settings and device. */
    resume: flag,
    tolerance: z.optional(toleranceRequest),
    /** How many processes build at once. Default: one for each core. */
    workers: positive,
  });

export type ToleranceRequest = z.infer<typeof toleranceRequest>;
export type TuneRequest = z.infer<ReturnType<typeof tuneRequest<typeof bundledJobSchema>>>;

export interface RunComparison {
  timings: [Timing, Timing];
  verdict: Verdict;
  differences: OutputDifference[];
}

/** What was reached is there even after a failure or a Stop. */
type Partly<T> = ({ status: 'ok' } | Failure) & T;

/** The job's time limit applies to each build and each run, not to a whole measurement. */
export const measureCalls = <Job extends JobSchema>(job: Job) => ({
  bench: takes(z.strictObject({ job, coldCache: flag })).gives<BenchReport>(),
  /** Benches each value of a var, a scalar argument or a define. */
  sweep: takes(z.strictObject({ job, name: z.string(), values: z.array(z.number()), coldCache: flag })).gives<
    Partly<{ points: SweepPoint[] }>
  >(),
  /** Of the job's device. They are measured once and then kept; `measure` overrides that. */
  peaks: takes(z.strictObject({ job, measure: z.optional(z.enum(['never', 'again'])) })).gives<
    Outcome<{ peaks?: Peaks }>
  >(),
  /** The job's device comes first. */
  compareDevices: takes(z.strictObject({ job })).gives<Partly<{ devices: DeviceResult[] }>>(),
  tune: takes(tuneRequest(job)).gives<TuneReport>(),
  /** Starts the tuner's processes ahead of need. They end by themselves when left idle. */
  readyTuner: takes(z.strictObject({ job })).gives<Outcome>(),
  /** Builds without overtaking anything, as for the PTX of one configuration. */
  buildAside: takes(z.strictObject({ job })).gives<Report>(),
});

export type MeasureEvent = { tag?: number } & (
  | { kind: 'sweepPoint'; point: SweepPoint }
  | { kind: 'deviceResult'; result: DeviceResult; total: number }
  | { kind: 'tuneStarted'; setup: TuneSetup }
  /** `results` holds only those that are new. */
  | { kind: 'tuneProgress'; progress: TuneProgress; results: TuneResult[] }
);

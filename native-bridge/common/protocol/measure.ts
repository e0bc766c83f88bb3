import * as z from 'zod/mini';
import { takes } from '../../../core/contract/call';
import { toleranceRequest } from '../../../core/contract/measure';
import type { Tolerance } from '../../../core/data/results';
import type { OutputDifference } from '../../../core/measure/agreement';
import type { StepFacts } from '../../../core/measure/report';
import type { Peaks } from '../../../core/measure/roofline';
import type { Failure, Outcome, PadEdit } from '../../../core/outcome';
import type { Finding, Note } from '../../../core/run/report';
import type { TrialResources } from '../../../core/tune/report';
import type { SpaceSource } from '../../../core/tune/space';
import type { Inspection } from '../../../core/tune/executor';
import { type Ending, taskFields } from './task';

const id = z.int();
const flag = z.optional(z.boolean());

const toleranceSchema = z.strictObject({ rtol: z.number(), atol: z.number(), ulp: z.number() });

const seedsSchema = z.array(z.strictObject({ buffer: z.string(), high: z.number(), seed: z.int() }));

/** One run's outputs, in files that any worker can load. */
export const referenceSchema = z.strictObject({
  outputs: z.array(
    z.strictObject({
      buffer: z.string(),
      /** Equal for buffers that can be compared. */
      layout: z.string(),
      path: z.string(),
      tolerance: z.extend(toleranceSchema, { byType: z.optional(z.record(z.string(), toleranceSchema)) }),
      /** The largest error that sums that cancel could explain. Missing where they get no further room. */
      mostRoom: z.optional(z.number()),
      /** For each floating-point value, the size of the terms that made it, once that has been measured. */
      termsPath: z.optional(z.string()),
    }),
  ),
  /** Buffers that the run did not write, so that no other may leave a result in them. */
  unwritten: z.array(z.string()),
  /** What the run had in place of the pad's own data. */
  seeds: seedsSchema,
});

const saveRequest = z.strictObject({
  folder: z.string(),
  tolerance: z.optional(toleranceRequest),
  /** Keeps only what a configuration must get right, and says how much comparing that would prove. */
  forTuning: flag,
  seeds: z.optional(seedsSchema),
});

const sampleRequest = z.strictObject({
  /** Sampling ends at whichever of these comes first, after one run at least. */
  count: z.int(),
  forMs: z.number(),
  coldCache: flag,
  /** Compare the outputs with those of the first run, now and then. */
  watchOutputs: flag,
});

const buildReuse = z.strictObject({
  /** Defines that only the launch uses. */
  launchOnly: z.array(z.string()),
  /** How many builds to keep that no trial uses. */
  spareBuilds: z.int(),
});

export type BuildReuse = z.infer<typeof buildReuse>;
export type Reference = z.infer<typeof referenceSchema>;
export type SaveRequest = z.infer<typeof saveRequest>;
export type Seeds = z.infer<typeof seedsSchema>;
export type SampleRequest = z.infer<typeof sampleRequest>;

/** A pad, read but not built. */
export interface Survey {
  /** The sources and the headers that they include, in order. */
  files: string[];
  source: SpaceSource;
  /** Names of the space whose values change no build. */
  launchOnly: string[];
  /** `source` is that of the pad after these edits. */
  proposal?: PadEdit[];
  proposedPad?: string;
}

export interface TrialFacts {
  steps: StepFacts[];
  resources?: TrialResources;
  bufferBytes: number;
  clockNote?: string;
  /** The most that the worker has held at once, shared libraries included. */
  workerBytes: number;
}

export interface Checked {
  /** About overruns and the pad's `expect`. */
  verdict: Failure | { status: 'ok' };
  expected: Record<string, Tolerance>;
  differences: OutputDifference[];
}

/** What a comparison with one run's outputs can show. */
export interface Evidence {
  /** False where a program that does nothing, or gives only NaNs, would pass. */
  canFail: boolean;
  /** Inputs whose data could hide a wrong result. */
  seeds: Seeds;
}

export interface Remarks {
  findings: Finding[];
  notes: Note[];
}

/** A trial is a job that a worker holds built and planned, to be run many times. */
export const measureWorkerCalls = {
  surveyPad: takes(z.strictObject({ ...taskFields, propose: flag })).gives<Ending<{ survey: Survey }>>(),
  /** With `asRun` it uses the build and the buffers of an ordinary run, and is the worker's only trial. */
  holdTrial: takes(z.strictObject({ ...taskFields, id, asRun: flag, reuse: z.optional(buildReuse) })).gives<
    Ending<{ facts: TrialFacts }> & { wasBuilt?: boolean }
  >(),
  /** Runs every step once. */
  checkTrial: takes(z.strictObject({ id, reference: z.optional(referenceSchema) })).gives<Outcome<Checked>>(),
  /** The same, and then keeps the outputs in `folder`, unless the run had a finding. */
  saveOutputs: takes(z.extend(saveRequest, { id })).gives<
    Outcome<Checked & { reference?: Reference; evidence?: Evidence }>
  >(),
  /** For the trial that made the reference: finds which of its values are sums that cancel. It takes several runs. */
  measureTerms: takes(z.strictObject({ id, reference: referenceSchema })).gives<Outcome<{ reference: Reference }>>(),
  /** Runs Check on it. The status is `incomplete` where the recorder cannot follow. */
  inspectTrial: takes(z.strictObject({ id })).gives<Outcome<Inspection>>(),
  /** Equal for trials that launch the same code in the same way. */
  identifyTrial: takes(z.strictObject({ id })).gives<Outcome<{ identity: string }>>(),
  /** For each run, the time of each timed step. */
  sampleTrial: takes(z.extend(sampleRequest, { id })).gives<Outcome<{ runsNs: number[][]; remarks?: Remarks }>>(),
  /** Without `ids`, frees all that trials have used. */
  dropTrials: takes(z.strictObject({ ids: z.optional(z.array(id)) })).gives<Outcome>(),
  measurePeaks: takes(z.strictObject({ device: z.int() })).gives<Outcome<{ peaks: Peaks }>>(),
};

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
import { type Ending, taskFields } from './task';

const id = z.int();
const flag = z.optional(z.boolean());

const toleranceSchema = z.strictObject({ rtol: z.number(), atol: z.number(), ulp: z.number() });

/** One run's outputs, in files that any worker can load. */
const referenceSchema = z.array(
  z.strictObject({
    buffer: z.string(),
    /** Equal for buffers that can be compared. */
    layout: z.string(),
    path: z.string(),
    tolerance: z.extend(toleranceSchema, { byType: z.optional(z.record(z.string(), toleranceSchema)) }),
  }),
);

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
export type SampleRequest = z.infer<typeof sampleRequest>;

/** A pad, read but not built. */
export interface Survey {
  /** The text of every source, and of the pad after any proposal. */
  texts: Record<string, string>;
  padFile: string;
  source: SpaceSource;
  /** Names of the space whose values change no build. */
  launchOnly: string[];
  /** `source` is that of the pad after these edits. */
  proposal?: PadEdit[];
}

export interface TrialFacts {
  steps: StepFacts[];
  resources?: TrialResources;
  hasExpect: boolean;
  bufferBytes: number;
  /** The most that the worker has held at once, shared libraries included. */
  workerBytes: number;
}

export interface Checked {
  /** About overruns and the pad's `expect`. */
  verdict: Failure | { status: 'ok' };
  expected: Record<string, Tolerance>;
  differences: OutputDifference[];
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
  /** The same, and then keeps the outputs in `folder`. */
  saveOutputs: takes(z.strictObject({ id, folder: z.string(), tolerance: z.optional(toleranceRequest) })).gives<
    Outcome<Checked & { reference: Reference }>
  >(),
  /** For each run, the time of each timed step. */
  sampleTrial: takes(z.extend(sampleRequest, { id })).gives<Outcome<{ runsNs: number[][]; remarks?: Remarks }>>(),
  /** Without `ids`, frees all that trials have used. */
  dropTrials: takes(z.strictObject({ ids: z.optional(z.array(id)) })).gives<Outcome>(),
  measurePeaks: takes(z.strictObject({ device: z.int() })).gives<Outcome<{ peaks: Peaks }>>(),
};

import * as z from 'zod/mini';
import type { CountersOutcome } from '../counters/result';
import type { CheckReport } from '../check/result';
import { dataExtensions } from '../data/source';
import type { DeviceList } from '../device/device';
import type { JobComparison } from '../history/sizes';
import type { Outcome } from '../outcome';
import type { Pad } from '../pad/schema';
import type { Report } from '../run/report';
import { bufferCalls, bufferView } from './buffers';
import { type Api, takes, takesNothing } from './call';
import { checkCalls } from './check';
import { counterCalls } from './counters';
import { debugCalls } from './debug';
import { type HostFiles, hostKinds } from './export';
import { bundledJobSchema, type JobSchema } from './job';
import { measureCalls, type MeasureEvent } from './measure';
import { assemblyRequest, nvidiaCalls, type NvidiaEvent } from './nvidia';
import { profileCalls } from './profile';

export const programFormat = z.enum(['ptx', 'binary', 'library']);
export type ProgramFormat = z.infer<typeof programFormat>;

/** `release` first frees everything that workers keep between jobs, so that any handle left is a leak. */
export const resourceQuery = z.strictObject({ release: z.optional(z.boolean()) });

/** A driver's form of a program, with what its pad must say. */
export interface EmittedProgram {
  contents: string | Uint8Array;
  format: ProgramFormat;
  /** Facts about the binary. */
  facts: Pick<Pad, 'builtFor' | 'signatures' | 'defines'>;
  /** How to launch it. Paths are relative to the source's pad. A library has none. */
  launches?: Pick<Pad, 'nvidia' | 'vars' | 'buffers' | 'steps' | 'queue' | 'launches'>;
  /** Says why there is no PTX, when this is the device's own binary. */
  note?: string;
}

/** The calls that the project side passes on as they are, after putting a bundle in place of the job's files. */
export const sharedCalls = <Job extends JobSchema>(job: Job) => ({
  devices: takes(z.strictObject({ refresh: z.optional(z.boolean()) })).gives<DeviceList>(),
  /** Builds and plans, and launches nothing. A newer build or run overtakes it, and it ends as `cancelled`. */
  build: takes(job).gives<Report>(),
  run: takes(job).gives<Report>(),
  /** One report for each device. */
  buildEverywhere: takes(job).gives<Report[]>(),
  /** Ends everything in progress. */
  stop: takesNothing.gives(),
  /** Counts for leak tests. */
  liveResources: takes(resourceQuery).gives<Outcome<{ workers: number; handles: number; workerBytes: number }>>(),
  ...bufferCalls,
  ...nvidiaCalls(job),
  ...checkCalls(job),
  ...debugCalls(job),
  ...measureCalls(job),
  ...counterCalls(job),
  ...profileCalls(job),
});

const job = bundledJobSchema;
const host = z.enum(hostKinds);
/** Names bytes that may be too many to hold, which go to `Contents.receive`. */
const output = z.string();

/** What is asked of the machine that has the devices. It gets bundles and gives bytes. */
export const workbenchCalls = {
  ...sharedCalls(job),
  /** Builds both on the first's device, times them in turns, and compares their outputs. */
  compareJobs: takes(z.strictObject({ job, second: job })).gives<Outcome<JobComparison>>(),
  /** `binary` is PTX on NVIDIA; `ptx` is refused elsewhere. */
  emitProgram: takes(z.strictObject({ job, format: programFormat })).gives<Report & { emitted?: EmittedProgram }>(),
  emitAssembly: takes(z.strictObject({ job, ...assemblyRequest })).gives<Report & { contents?: string | Uint8Array }>(),
  emitBuffer: takes(z.strictObject({ ...bufferView, format: z.enum(dataExtensions), output })).gives<Outcome>(),
  /** As `counters`, with all that Nsight Compute can measure. Its report is the output. */
  emitCounters: takes(z.strictObject({ job, output })).gives<CountersOutcome>(),
  /** Builds and plans. Nothing is launched. */
  emitHost: takes(z.strictObject({ job, host })).gives<Report & { hostFiles?: HostFiles }>(),
  /** One of the data files that `emitHost` names. */
  emitHostData: takes(z.strictObject({ job, name: z.string(), output })).gives<Outcome>(),
};

export type Workbench = Api<typeof workbenchCalls>;

/** How large bytes pass between the project side and the Workbench. Both paths are on the Workbench's machine. */
export interface Contents {
  /** A file that holds the bytes with this digest. */
  locate(this: void, digest: string): Promise<Outcome<{ path: string }>>;
  /** Gives `write` a file to fill, whose bytes are then that output. */
  receive(this: void, output: string, write: (path: string) => Promise<Outcome>): Promise<Outcome>;
}

export type WorkbenchEvent =
  /** A run's build is done and its kernels are taking a while. */
  | { kind: 'built'; tag?: number; report: Report }
  /** A device has answered a check, and the emulator has yet to add to it. */
  | { kind: 'checked'; tag?: number; report: CheckReport }
  | MeasureEvent
  | NvidiaEvent
  | { kind: 'historyChanged'; tag?: undefined };

import * as z from 'zod/mini';
import type { ProgramFiles } from '../bundle/bundle';
import type { CountersOutcome } from '../counters/result';
import type { HistoryContents, HistoryEntry } from '../history/entry';
import type { JobComparison } from '../history/sizes';
import type { Outcome } from '../outcome';
import type { Report } from '../run/report';
import { bufferView } from './buffers';
import { type Api, takes } from './call';
import { type Exported, hostKinds } from './export';
import { jobSchema as job } from './job';
import { languageCalls } from './language';
import { type AssemblyFormat, assemblyRequest } from './nvidia';
import { remedyCalls } from './profile';
import { programFormat, type ProgramFormat, sharedCalls } from './workbench';

export interface SavedProgram {
  path: string;
  format: ProgramFormat;
  sizeBytes: number;
  /** The pad written beside it, with its signatures and what it was built for. */
  padFile: string;
  /** Says why there is no PTX, or that the pad's own launch settings were kept. */
  note?: string;
}

const file = z.string();
const path = z.string();

/** The calls that write the user's files. */
export const saveCalls = {
  /** Builds if need be, and writes the program. `binary` is PTX on NVIDIA; `ptx` is refused elsewhere. */
  saveProgram: takes(z.strictObject({ job, format: programFormat, path })).gives<Report & { saved?: SavedProgram }>(),
  /** Builds as `build` does, and writes one of NVIDIA's forms of the program. */
  saveAssembly: takes(z.strictObject({ job, ...assemblyRequest, path })).gives<
    Report & { saved?: { path: string; format: AssemblyFormat; sizeBytes: number } }
  >(),
  /** The path's extension picks the format. */
  saveBuffer: takes(z.strictObject({ ...bufferView, path })).gives<Outcome<{ path: string }>>(),
  /** Measures as `counters` does, and writes a report for Nsight Compute's own window. */
  saveCounters: takes(z.strictObject({ job, path })).gives<CountersOutcome & { reportPath?: string }>(),
  /** Builds and plans, and writes a host program with its sources and data into a folder. Nothing is launched. */
  exportHost: takes(z.strictObject({ job, host: z.enum(hostKinds), path })).gives<Report & { exported?: Exported }>(),
};

/** The one API behind the window and the command line. It is served beside the user's files. */
export const projectCalls = {
  ...sharedCalls(job),
  ...saveCalls,
  ...languageCalls,
  ...remedyCalls,
  /** Names the job's files as they are now, and builds nothing. */
  identify: takes(job).gives<Outcome<{ bundleId: string; files: ProgramFiles }>>(),
  /** Builds both on the first's device, times them in turns, and compares their outputs. */
  compareJobs: takes(z.strictObject({ job, second: z.omit(job, { file: true, device: true }) })).gives<
    Outcome<JobComparison>
  >(),
  /** The runs of a program, newest first. `problem` says why the last one could not be kept. */
  listHistory: takes(z.strictObject({ file })).gives<Outcome<{ entries: HistoryEntry[]; problem?: string }>>(),
  readHistory: takes(z.strictObject({ file, id: z.string() })).gives<Outcome<{ contents: HistoryContents }>>(),
  clearHistory: takes(z.strictObject({ file })).gives<Outcome>(),
};

type Calls = Api<typeof projectCalls>;

/** What a call that takes a job gives also names the bundle that it came from. */
type Identified<Input, Result> = Input extends { job: unknown } | { file: string }
  ? Result extends { status: string }
    ? Result & { bundleId?: string }
    : Result
  : Result;

export type ProjectService = {
  [Name in keyof Calls]: (
    input: Parameters<Calls[Name]>[0],
  ) => Promise<Identified<Parameters<Calls[Name]>[0], Awaited<ReturnType<Calls[Name]>>>>;
};

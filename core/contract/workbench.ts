import * as z from 'zod/mini';
import type { DeviceList } from '../device/device';
import type { Outcome } from '../outcome';
import type { Report } from '../run/report';
import { bufferCalls } from './buffers';
import { type Api, takes, takesNothing } from './call';
import { checkCalls } from './check';
import { exportCalls } from './export';
import { jobSchema } from './job';
import { languageCalls } from './language';
import { measureCalls, type MeasureEvent } from './measure';
import { nvidiaCalls } from './nvidia';

export const programFormat = z.enum(['ptx', 'binary', 'library']);
export type ProgramFormat = z.infer<typeof programFormat>;

/** `release` first frees everything that workers keep between jobs, so that any handle left is a leak. */
export const resourceQuery = z.strictObject({ release: z.optional(z.boolean()) });

export interface SavedProgram {
  path: string;
  format: ProgramFormat;
  sizeBytes: number;
  /** The pad written beside it, with its signatures and what it was built for. */
  padFile: string;
  /** Says why there is no PTX, when the device's own binary was saved. */
  note?: string;
}

/** The one API behind the window and the command line. */
export const workbenchCalls = {
  devices: takes(z.strictObject({ refresh: z.optional(z.boolean()) })).gives<DeviceList>(),
  /** Builds and plans, and launches nothing. A newer build or run overtakes it, and it ends as `cancelled`. */
  build: takes(jobSchema).gives<Report>(),
  run: takes(jobSchema).gives<Report>(),
  /** One report for each device. */
  buildEverywhere: takes(jobSchema).gives<Report[]>(),
  /** Ends everything in progress. */
  stop: takesNothing.gives(),
  /** Builds if need be, and writes the program. `binary` is PTX on NVIDIA; `ptx` is refused elsewhere. */
  saveProgram: takes(z.strictObject({ job: jobSchema, format: programFormat, path: z.string() })).gives<
    Report & { saved?: SavedProgram }
  >(),
  /** Counts for leak tests. */
  liveResources: takes(resourceQuery).gives<Outcome<{ workers: number; handles: number; workerBytes: number }>>(),
  ...bufferCalls,
  ...languageCalls,
  ...nvidiaCalls,
  ...checkCalls,
  ...measureCalls,
  ...exportCalls,
};

export type Workbench = Api<typeof workbenchCalls>;

export type WorkbenchEvent =
  /** A run's build is done and its kernels are taking a while. */
  { kind: 'built'; tag?: number; report: Report } | MeasureEvent;

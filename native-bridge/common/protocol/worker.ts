import * as z from 'zod/mini';
import { bufferCalls, bufferView } from '../../../core/contract/buffers';
import { type Api, takes, takesNothing } from '../../../core/contract/call';
import { type EmittedProgram, programFormat, resourceQuery } from '../../../core/contract/workbench';
import { dataExtensions } from '../../../core/data/source';
import type { DeviceInfo } from '../../../core/device/device';
import type { Outcome } from '../../../core/outcome';
import type { Report } from '../../../core/run/report';
import { checkWorkerCalls } from './check';
import { counterWorkerCalls } from './counters';
import { debugWorkerCalls } from './debug';
import { exportWorkerCalls } from './export';
import { measureWorkerCalls } from './measure';
import { profileWorkerCalls } from './profile';
import { type Ending, taskFields, taskSchema } from './task';

export const workerCalls = {
  listDevices: takesNothing.gives<Outcome<{ infos: DeviceInfo[] }>>(),
  /** Pays a process's first-time costs before anyone waits for them. */
  warmUp: takes(z.strictObject({ device: z.int() })).gives<Outcome>(),
  build: takes(taskSchema).gives<Ending>(),
  run: takes(taskSchema).gives<Ending<Pick<Report, 'run'>>>(),
  /** Ends the task in progress at its next stage. */
  cancel: takesNothing.gives(),
  emitProgram: takes(z.strictObject({ ...taskFields, format: programFormat })).gives<
    Ending<{ emitted: EmittedProgram }>
  >(),
  /** `path` comes from `Contents.receive`. */
  emitBuffer: takes(
    z.strictObject({ ...bufferView, format: z.enum(dataExtensions), path: z.string() }),
  ).gives<Outcome>(),
  linePtx: takes(taskSchema).gives<Outcome<{ ptx: string }>>(),
  liveResources: takes(resourceQuery).gives<{ handles: number; workerBytes: number }>(),
  ...bufferCalls,
  ...checkWorkerCalls,
  ...debugWorkerCalls,
  ...measureWorkerCalls,
  ...exportWorkerCalls,
  ...counterWorkerCalls,
  ...profileWorkerCalls,
};

export type WorkerApi = Api<typeof workerCalls>;

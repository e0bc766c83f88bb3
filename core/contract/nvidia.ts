import * as z from 'zod/mini';
import type { SweepPoint } from '../nvidia/sweep';
import type { Failure, Outcome } from '../outcome';
import type { Report } from '../run/report';
import { takes, takesNothing } from './call';
import { type JobSchema, timeoutSchema } from './job';

const count = z.int().check(z.nonnegative());

/** Builds for this architecture with the offline toolchain. Left out, the job's device builds. */
const offlineArch = z.optional(z.string());

export const assemblyFormats = ['ptx', 'cubin', 'sass'] as const;
export type AssemblyFormat = (typeof assemblyFormats)[number];

/** One form of a program. Only with `lineInfo` does it name local paths. */
export const assemblyRequest = {
  arch: offlineArch,
  format: z.enum(assemblyFormats),
  lineInfo: z.optional(z.boolean()),
};

/** An offline build makes its line information at no extra cost. */
export type OfflineReport = Report & { linkedPtx?: string };

export interface OfflineTargets {
  /** Every architecture that the installed ptxas knows, oldest first. */
  targets: string[];
  /** One for each tool that the offline target needs and lacks. */
  missing: Failure[];
}

/** A newer call of one kind overtakes an older one, which ends as `cancelled`. None overtakes a run, except where noted. */
export const nvidiaCalls = <Job extends JobSchema>(job: Job) => ({
  offlineTargets: takesNothing.gives<OfflineTargets>(),
  /** Fetches ptxas and nvdisasm from conda-forge into CLPad's own folder, with a conda client on the PATH. */
  fetchCudaTools: takesNothing.gives<Outcome>(),
  /** Ends `buildOffline` and `disassemble`, so that they take no time from a run. */
  cancelAnalysis: takesNothing.gives(),
  /** Builds and plans with clang, libclc and ptxas. No driver is loaded. */
  buildOffline: takes(z.strictObject({ job, arch: z.string() })).gives<OfflineReport>(),
  /** The driver's PTX from a second build with line information, which is never the one that runs. */
  linkPtx: takes(z.strictObject({ job })).gives<Outcome<{ ptx: string }>>(),
  disassemble: takes(
    z.strictObject({
      ptx: z.string(),
      arch: z.string().check(z.regex(/^sm_\d+[af]?$/)),
      maxRegisters: z.optional(count),
      optLevel: z.optional(count),
      timeoutSeconds: timeoutSchema,
    }),
  ).gives<Outcome<{ sass: string }>>(),
  /** One point of a register sweep. On a device it runs the job, as `run` does. */
  tryRegisterCap: takes(
    z.strictObject({ job, arch: offlineArch, kernel: z.string(), cap: z.optional(count) }),
  ).gives<SweepPoint>(),
});

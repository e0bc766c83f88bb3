import * as z from 'zod/mini';
import type { Advice } from '../nvidia/advice';
import type { RegisterPoint, RegisterSweep } from '../nvidia/sweep';
import type { Failure, Outcome } from '../outcome';
import type { Report } from '../run/report';
import { takes, takesNothing } from './call';
import { type bundledJobSchema, type JobSchema, timeoutSchema } from './job';

const count = z.int().check(z.nonnegative());
const flag = z.optional(z.boolean());

/** Builds for this architecture with the offline toolchain. Left out, the job's device builds. */
const offlineArch = z.optional(z.string());

export const assemblyFormats = ['ptx', 'cubin', 'sass'] as const;
export type AssemblyFormat = (typeof assemblyFormats)[number];

/** One form of a program. Only with `lineInfo` does it name local paths. */
export const assemblyRequest = {
  arch: offlineArch,
  format: z.enum(assemblyFormats),
  lineInfo: flag,
};

/** What can be learnt of a program that NVIDIA's driver or the offline target has built. */
export interface AnalysisParts {
  /** The PTX with line information. A driver makes it in a second build, which is never the one that runs. */
  linked?: Outcome<{ ptx: string }>;
  sass?: Outcome<{ sass: string }>;
  advice?: Advice[];
}

export type Analysis = Report & AnalysisParts;

const analysisRequest = <Job extends JobSchema>(job: Job) =>
  z.strictObject({
    job,
    arch: offlineArch,
    /** Advice brings the other two where it needs them to find its lines. */
    wants: z.array(z.enum(['linked', 'sass', 'advice'])),
    /** Sends each part as soon as it is made, in an event with this number. A good answer then holds none of them. */
    stream: z.optional(z.number()),
  });

export type AnalysisRequest = z.infer<ReturnType<typeof analysisRequest<typeof bundledJobSchema>>>;

const sweepRequest = <Job extends JobSchema>(job: Job) =>
  z.strictObject({
    job,
    arch: offlineArch,
    /** Default: of the kernels that the job launches, the one with most registers. */
    kernel: z.optional(z.string()),
    coldCache: flag,
  });

export type RegisterSweepRequest = z.infer<ReturnType<typeof sweepRequest<typeof bundledJobSchema>>>;

/** The build is the one with the pad's own setting. The points that were reached are there even after a failure. */
export type RegisterSweepReport = Report & { sweep?: RegisterSweep };

export type NvidiaEvent =
  /** `report` comes first, and only when the analysis had to build. */
  | { kind: 'analysed'; tag?: undefined; stream: number; report?: Report; parts: AnalysisParts }
  /** It went well, and every part has been sent. The answer may reach a page before the events do. */
  | { kind: 'analysisEnded'; tag?: undefined; stream: number }
  | { kind: 'registerPoint'; tag?: number; point: RegisterPoint; total: number };

export interface OfflineTargets {
  /** Every architecture that the installed ptxas knows, oldest first. */
  targets: string[];
  /** One for each tool that the offline target needs and lacks. */
  missing: Failure[];
}

/**
 * Work that launches nothing takes no time from a run. It waits until devices are idle, and ends as `cancelled` when
 * one gets work or a newer call of its own kind comes.
 */
export const nvidiaCalls = <Job extends JobSchema>(job: Job) => ({
  offlineTargets: takesNothing.gives<OfflineTargets>(),
  /** Fetches ptxas and nvdisasm from conda-forge into CLPad's own folder, with a conda client on the PATH. */
  fetchCudaTools: takesNothing.gives<Outcome>(),
  /** Builds, unless the driver has just built this job, and then makes the parts that are wanted. */
  analyse: takes(analysisRequest(job)).gives<Analysis>(),
  /** For PTX whose source may be gone, such as a pinned build's. */
  disassemble: takes(
    z.strictObject({
      ptx: z.string(),
      arch: z.string().check(z.regex(/^sm_\d+[af]?$/)),
      maxRegisters: z.optional(count),
      optLevel: z.optional(count),
      timeoutSeconds: timeoutSchema,
    }),
  ).gives<Outcome<{ sass: string }>>(),
  /** Tries the pad's own setting, then every cap that changes occupancy. A device benches each, as `bench` does. */
  sweepRegisters: takes(sweepRequest(job)).gives<RegisterSweepReport>(),
});

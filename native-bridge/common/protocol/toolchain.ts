import * as z from 'zod/mini';
import { type Api, takes } from '../../../core/contract/call';
import { bundledJobSchema } from '../../../core/contract/job';
import type { OfflineTargets } from '../../../core/contract/nvidia';
import type { Advice, AdviceInput } from '../../../core/nvidia/advice';
import type { Outcome } from '../../../core/outcome';
import type { Report } from '../../../core/run/report';

/** Names a call, so that `cancel` can end it. */
const id = z.int();
const settings = z.object({ arch: z.string(), maxRegisters: z.optional(z.number()), optLevel: z.optional(z.number()) });
const assembly = z.strictObject({ id, ptx: z.string(), settings });

const adviceRequest = z.strictObject({
  kernels: z.custom<AdviceInput['kernels']>(Array.isArray),
  ptx: z.string(),
  sass: z.optional(z.string()),
  /** The bundle's. */
  texts: z.record(z.string(), z.string()),
});

export type AdviceRequest = z.infer<typeof adviceRequest>;

/** An offline build makes its line information at no extra cost. */
export type OfflineReport = Report & { linkedPtx?: string };

/** The worker that runs clang, ptxas and nvdisasm, and reads their output. It loads no driver. */
export const toolchainCalls = {
  listTargets: takes(z.strictObject({ id })).gives<OfflineTargets>(),
  build: takes(z.strictObject({ id, job: bundledJobSchema, arch: z.string() })).gives<OfflineReport>(),
  assemble: takes(assembly).gives<Outcome<{ cubin: Uint8Array }>>(),
  disassemble: takes(assembly).gives<Outcome<{ sass: string }>>(),
  advise: takes(adviceRequest).gives<Advice[]>(),
  cancel: takes(z.strictObject({ id })).gives(),
};

export type ToolchainApi = Api<typeof toolchainCalls>;

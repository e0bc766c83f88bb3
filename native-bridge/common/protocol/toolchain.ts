import * as z from 'zod/mini';
import { type Api, takes } from '../../../core/contract/call';
import { bundledJobSchema } from '../../../core/contract/job';
import type { OfflineReport, OfflineTargets } from '../../../core/contract/nvidia';
import type { Outcome } from '../../../core/outcome';

/** Names a call, so that `cancel` can end it. */
const id = z.int();
const settings = z.object({ arch: z.string(), maxRegisters: z.optional(z.number()), optLevel: z.optional(z.number()) });
const assembly = z.strictObject({ id, ptx: z.string(), settings });

/** The worker that runs clang, ptxas and nvdisasm, and reads their output. It loads no driver. */
export const toolchainCalls = {
  listTargets: takes(z.strictObject({ id })).gives<OfflineTargets>(),
  build: takes(z.strictObject({ id, job: bundledJobSchema, arch: z.string() })).gives<OfflineReport>(),
  assemble: takes(assembly).gives<Outcome<{ cubin: Uint8Array }>>(),
  disassemble: takes(assembly).gives<Outcome<{ sass: string }>>(),
  cancel: takes(z.strictObject({ id })).gives(),
};

export type ToolchainApi = Api<typeof toolchainCalls>;

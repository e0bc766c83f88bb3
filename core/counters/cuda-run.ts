// A plan, as the commands that make the same run through CUDA.
import { formatCount } from '../format';
import { threeOf } from '../numbers';
import type { AssemblerSettings } from '../nvidia/assembler';
import { Refusal } from '../outcome';
import { launchesOf, type LaunchStep, type Plan } from '../plan/plan';
import type { CudaModule } from './cuda-ptx';

export type CudaArg = { bytes: number[] } | { buffer: string } | { localBytes: number; alignment: number };

export interface CudaLaunch {
  kernel: string;
  groups: number[];
  groupSize: number[];
  args: CudaArg[];
  /** The words of `environmentVariable`. */
  environment: number[];
  isMeasured: boolean;
}

export type CudaCommand = CudaLaunch | { from: string; to: string };

/** All that the launcher needs, as JSON. Its paths are in the Workbench's scratch folder. */
export interface CudaRun {
  deviceUuid?: string;
  ptxPath: string;
  assembler: AssemblerSettings;
  /** One without `initialPath` starts as zeros. */
  buffers: { name: string; sizeBytes: number; initialPath?: string }[];
  commands: CudaCommand[];
  outputs: { name: string; path: string }[];
  /** Where the launcher says why it failed. */
  failurePath: string;
}

const mostGroups = [2 ** 31 - 1, 65535, 65535];

const unsupported = (step: LaunchStep, message: string) =>
  new Refusal(message, { status: 'unavailable', padPath: step.path });

/** Refuses what no rewriting of the PTX can launch. */
export function checkLaunchable(plan: Plan): void {
  const images = new Set(plan.buffers.filter(({ image }) => image).map(({ name }) => name));
  for (const step of launchesOf(plan)) {
    const arg = step.args.find(
      (each) => each.kind === 'sampler' || (each.kind === 'buffer' && images.has(each.buffer)),
    );
    if (arg)
      throw unsupported(
        step,
        `${step.kernel} takes ${arg.name}, and CUDA cannot pass OpenCL's images or samplers. Use a buffer, or choose another kernel.`,
      );
  }
}

/** The first launch of each timed step, and how many the step makes. A run with no timed step counts them all. */
export function measuredLaunches(plan: Plan): Map<LaunchStep, number> {
  const all = launchesOf(plan);
  const timed = all.filter((step) => step.timed);
  const steps = new Map<string, [LaunchStep, number]>();
  for (const step of timed.length > 0 ? timed : all) {
    const key = step.path.join('\0');
    const [first, count] = steps.get(key) ?? [step, 0];
    steps.set(key, [first, count + 1]);
  }
  return new Map(steps.values());
}

export const addressBytes = (address: bigint) => new Uint8Array(BigUint64Array.of(address).buffer);

function toCudaLaunch(step: LaunchStep, local: number[], module: CudaModule, isMeasured: boolean): CudaLaunch {
  const { kernel, global, offset = [] } = step;
  const groupSize = threeOf(local, 1);
  const groups = threeOf(global, 1).map((size, axis) => size / (groupSize[axis] ?? 1));
  if (!groups.every(Number.isInteger))
    throw unsupported(step, `CUDA cannot launch ${kernel} with groups of two sizes. Round the global size up.`);
  const axis = groups.findIndex((count, index) => count > (mostGroups[index] ?? 0));
  if (axis >= 0)
    throw unsupported(
      step,
      `${kernel} has ${formatCount(groups[axis] ?? 0)} groups in dimension ${axis}, and CUDA launches at most ${formatCount(mostGroups[axis] ?? 0)}. Use larger groups or a smaller launch.`,
    );
  const alignments = module.localAlignments.get(kernel);
  if (alignments?.length !== step.args.length)
    throw unsupported(step, `The PTX has no ${kernel} with these arguments. Build the program from its source.`);

  const args = step.args.map((arg, index): CudaArg => {
    if (arg.kind === 'value') return { bytes: [...arg.bytes] };
    if (arg.kind === 'buffer') return { buffer: arg.buffer };
    if (arg.kind === 'local') return { localBytes: arg.sizeBytes, alignment: alignments[index] ?? 1 };
    return { bytes: [...addressBytes(0n)] };
  });
  const environment = [0, 0, 0, ...threeOf(offset, 0), ...groups, global.length];
  return { kernel, groups, groupSize, args, environment, isMeasured };
}

/** The arguments' bytes, and the shared memory that they need. `localStart` is the end of the kernel's own. */
export function resolveArgs(args: CudaArg[], addressOf: (buffer: string) => bigint, localStart: number) {
  let end = localStart;
  const values = args.map((arg) => {
    if ('bytes' in arg) return Uint8Array.from(arg.bytes);
    if ('buffer' in arg) return addressBytes(addressOf(arg.buffer));
    const start = Math.ceil(end / arg.alignment) * arg.alignment;
    end = start + arg.localBytes;
    return addressBytes(BigInt(start));
  });
  return { values, sharedBytes: end - localStart };
}

/** In the plan's order, which also suits an out-of-order queue: a command waits only for earlier ones. */
export function toCudaCommands(
  plan: Plan,
  module: CudaModule,
  groupSizeOf: (step: LaunchStep) => number[],
): CudaCommand[] {
  const measured = measuredLaunches(plan);
  return plan.commands.map((command) =>
    command.kind === 'copy'
      ? { from: command.from, to: command.to }
      : toCudaLaunch(command, groupSizeOf(command), module, measured.has(command)),
  );
}

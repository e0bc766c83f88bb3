import { assemblerFlags } from '../../../core/build/options';
import { withGroupProbe } from '../../../core/counters/cuda-ptx';
import { Refusal } from '../../../core/outcome';
import { launchesOf, type LaunchStep, type Plan } from '../../../core/plan/plan';
import { dispose } from '../../opencl/owned';
import { Program } from '../../opencl/program';
import type { DeviceSession } from '../../opencl/session';

const keyOf = ({ kernel, global, args }: LaunchStep) =>
  JSON.stringify([kernel, global, args.map((arg) => (arg.kind === 'local' ? arg.sizeBytes : 0))]);

/** Gives each launch's group size. Where the pad names none, it is the one that the driver picks. */
export async function findGroupSizes(
  plan: Plan,
  { ptx, flags }: { ptx: string; flags: string[] },
  session: DeviceSession,
): Promise<(step: LaunchStep) => number[]> {
  const open = new Map(launchesOf(plan).flatMap((step) => (step.local ? [] : [[keyOf(step), step] as const])));
  const picked = new Map<string, number[]>();
  if (open.size > 0) {
    using program = Program.fromBinary(session.context, Buffer.from(`${withGroupProbe(ptx)}\0`));
    const { code } = await program.build(assemblerFlags(flags).join(' '));
    if (code !== 0)
      throw new Refusal('The group size that the driver picks could not be found. Give each step a "local" size.', {
        status: 'unavailable',
      });
    using answer = session.createBuffer(12);
    for (const [key, step] of open) {
      using kernel = program.createKernel(step.kernel);
      const args = step.args.map((arg) =>
        arg.kind === 'value' ? arg.bytes : arg.kind === 'local' ? { localBytes: arg.sizeBytes } : null,
      );
      dispose(session.queue.launch(kernel.setArgs([...args, answer]), step));
      const sizes = new Uint32Array(3);
      dispose(await session.queue.read(answer, 0, new Uint8Array(sizes.buffer)));
      picked.set(key, [...sizes].slice(0, step.global.length));
    }
  }
  return (step) => step.local ?? picked.get(keyOf(step)) ?? [];
}

import { launchOf } from '../../core/nvidia/kernel-launch';
import type { RegisterPoint } from '../../core/nvidia/sweep';
import type { LaunchForm } from '../../core/plan/form';
import type { KernelInfo } from '../../core/types/signature';
import { announceFailure, defineTask, runNow, runTask, useSession, workbench } from '../api';
import { type Compilation, shownKernel, useAssembly } from '../assembly/store';

interface Sweep {
  /** The code that the points are about. Adopting a cap changes the bundle, and leaves this the same. */
  code: string;
  points: RegisterPoint[];
}

export const sweepingCaps = defineTask<Sweep>('Sweeping register caps', { dependsOn: ['file', 'launch', 'device'] });

export const sweptCode = ({ arch, ptx }: Compilation, kernel: KernelInfo, form?: LaunchForm) =>
  JSON.stringify([arch, kernel.name, launchOf(kernel, form)]) + ptx;

/** Sweeps the kernel on screen. Each point shows as it arrives. */
export async function sweep(): Promise<void> {
  const { current: compilation, kernel: chosen } = useAssembly.getState();
  const { form = compilation?.form, lastRun } = useSession.getState();
  const shown = compilation && shownKernel(compilation, chosen, form);
  if (!shown) return;
  const kernel = shown.name;
  const arch = compilation.compiler === 'offline' ? compilation.arch : undefined;
  const ended = await runTask(sweepingCaps, {
    call: (job) => workbench.sweepRegisters({ job, arch, kernel }),
    initial: { code: sweptCode(compilation, shown, form), points: [] },
    follow(event, soFar) {
      if (event.kind !== 'registerPoint') return undefined;
      const points = [...soFar.points, event.point];
      return {
        result: { ...soFar, points },
        progress: { text: `${points.length} of ${event.total}`, fraction: points.length / event.total },
      };
    },
    resultOf: (answer, soFar) => soFar && { ...soFar, points: answer.sweep?.points ?? soFar.points },
  });
  if (!ended) return;
  if (ended.status !== 'ok') return announceFailure(ended);
  // The sweep's runs took the place of the buffers on screen.
  if (lastRun && !arch) await runNow();
}

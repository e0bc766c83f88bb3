import { type KernelOccupancy, occupancyOfKernel } from '../../core/nvidia/kernel-launch';
import { sweepCaps } from '../../core/nvidia/occupancy-advice';
import type { SweepPoint } from '../../core/nvidia/sweep';
import type { Outcome } from '../../core/outcome';
import { announceFailure, defineTask, runNow, runTask, useSession, workbench } from '../api';
import { type Compilation, launchedKernels, shownKernel, useAssembly } from '../assembly/store';

interface Sweep {
  /** The code that the points are about. Adopting a cap changes the bundle, and leaves this the same. */
  code: string;
  points: SweepPoint[];
}

export const sweepingCaps = defineTask<Sweep>('Sweeping register caps', { dependsOn: ['file', 'launch', 'device'] });

export const sweptCode = ({ arch, ptx }: Compilation, kernel: string, { launch }: KernelOccupancy) =>
  JSON.stringify([arch, kernel, launch]) + ptx;

/** For the kernel on screen, tries the pad's own setting, then every cap that changes occupancy. Each point shows as it arrives. */
export async function sweep(): Promise<void> {
  const { current: compilation, kernel: chosen } = useAssembly.getState();
  const { form = compilation?.form, lastRun } = useSession.getState();
  const shown = compilation && shownKernel(compilation, chosen, form);
  const occupancy = shown && occupancyOfKernel(compilation.arch, shown, form);
  if (!occupancy) return;
  const kernel = shown.name;
  const caps = [undefined, ...sweepCaps(occupancy.architecture, occupancy.demand)];
  const arch = compilation.compiler === 'offline' ? compilation.arch : undefined;
  const code = sweptCode(compilation, kernel, occupancy);

  const ended = await runTask(sweepingCaps, {
    initial: { code, points: [] },
    async call(base, show): Promise<Outcome> {
      const job = launchedKernels(form).includes(kernel) ? base : { ...base, overrides: { kernel } };
      let points: SweepPoint[] = [];
      for (const [index, cap] of caps.entries()) {
        show({ progress: { text: cap ? `cap ${cap}` : undefined, fraction: index / caps.length } });
        const point = await workbench.tryRegisterCap({ job, arch, kernel, cap });
        // One cap may be too large to launch. Any other failure would only repeat.
        const isFatal =
          point.failure && (index === 0 || ['cancelled', 'crashed', 'timeout'].includes(point.failure.status));
        if (point.failure && isFatal) return point.failure;
        points = [...points, point];
        show({ result: { code, points } });
      }
      return { status: 'ok' };
    },
  });
  if (!ended) return;
  if (ended.status !== 'ok') return announceFailure(ended);
  // The sweep's runs took the place of the buffers on screen.
  if (lastRun && !arch) await runNow();
}

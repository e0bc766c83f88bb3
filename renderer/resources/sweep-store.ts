import { create } from 'zustand';
import { type KernelOccupancy, occupancyOfKernel } from '../../core/nvidia/kernel-launch';
import { sweepCaps } from '../../core/nvidia/occupancy-advice';
import type { SweepPoint } from '../../core/nvidia/sweep';
import { announceFailure, runActivity, runNow, setProgress, useSession, workbench } from '../api';
import { type Compilation, launchedKernels, shownKernel, useAssembly } from '../assembly/store';

interface Sweep {
  /** What the points are about. A new cap leaves it the same. */
  subject?: string;
  points: SweepPoint[];
}

export const useSweep = create<Sweep>(() => ({ points: [] }));

export const subjectOf = ({ arch, ptx }: Compilation, kernel: string, { launch }: KernelOccupancy) =>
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
  useSweep.setState({ subject: subjectOf(compilation, kernel, occupancy), points: [] });

  const finished = await runActivity('Sweeping register caps', async (base) => {
    const job = launchedKernels(form).includes(kernel) ? base : { ...base, overrides: { kernel } };
    for (const [index, cap] of caps.entries()) {
      setProgress({ text: cap ? `cap ${cap}` : undefined, fraction: index / caps.length });
      const point = await workbench.tryRegisterCap({ job, arch, kernel, cap });
      // One cap may be too large to launch. Any other failure would only repeat.
      const isFatal =
        point.failure && (index === 0 || ['cancelled', 'crashed', 'timeout'].includes(point.failure.status));
      if (point.failure && isFatal) return announceFailure(point.failure);
      useSweep.setState(({ points }) => ({ points: [...points, point] }));
    }
    return true;
  });
  // The sweep's runs took the place of the buffers on screen.
  if (finished && lastRun && !arch) await runNow();
}

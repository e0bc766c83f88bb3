import { create } from 'zustand';
import type { KernelOccupancy } from '../../core/nvidia/kernel-launch';
import { sweepCaps } from '../../core/nvidia/occupancy-advice';
import type { SweepPoint } from '../../core/nvidia/sweep';
import { announceFailure, runActivity, runNow, setProgress, useSession, workbench } from '../api';
import { type Compilation, launchedKernels } from '../assembly/store';

interface Sweep {
  /** What the points are about. A new cap leaves it the same. */
  subject?: string;
  points: SweepPoint[];
  /** The menu asked for a sweep, which the panel starts once it knows the kernel. */
  requested: boolean;
}

export const useSweep = create<Sweep>(() => ({ points: [], requested: false }));

export const requestSweep = () => useSweep.setState({ requested: true });

export const subjectOf = ({ arch, ptx }: Compilation, kernel: string, { launch }: KernelOccupancy) =>
  JSON.stringify([arch, kernel, launch]) + ptx;

/** Tries the pad's own setting, then every cap that changes occupancy. Each point shows as it arrives. */
export async function sweep(compilation: Compilation, kernel: string, occupancy: KernelOccupancy): Promise<void> {
  const caps = [undefined, ...sweepCaps(occupancy.architecture, occupancy.demand)];
  const arch = compilation.compiler === 'offline' ? compilation.arch : undefined;
  const { form, lastRun } = useSession.getState();
  useSweep.setState({ subject: subjectOf(compilation, kernel, occupancy), points: [], requested: false });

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

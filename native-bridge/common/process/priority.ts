import { constants, getPriority, setPriority } from 'node:os';

/**
 * Compilers and a CPU device can fill every core, and the window comes first. Call it as soon as the process exists:
 * on Linux only the threads that it starts later inherit this.
 */
export function lowerPriority(pid: number | undefined): void {
  try {
    if (pid !== undefined) setPriority(pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {
    // It has ended already.
  }
}

import type { DeviceTraits } from '../device/device';
import type { UnresolvedCalls } from '../nvidia/unresolved';
import type { Fix, Position } from '../outcome';
import type { KernelInfo } from '../types/signature';

/** A position is missing only where the compiler gave none, or pointed into its own headers. */
export interface Diagnostic extends Partial<Position> {
  severity: 'error' | 'warning' | 'note';
  message: string;
  fixes?: Fix[];
}

export interface BuildStage {
  kind: 'build' | 'compile' | 'link';
  file?: string;
  /** The exact option string that the compiler received. */
  options: string;
  /** The exact text that the compiler received: the defines, then an `#include` of each file. */
  text?: string;
  log: string;
  durationNs: number;
  /** The stage's input had not changed, so its last result was used. */
  reused: boolean;
}

export interface BuildReport {
  succeeded: boolean;
  /** Equal for builds of the same input on the same device. */
  key: string;
  /** Every stage's log, whole, with the user's file names. */
  log: string;
  stages: BuildStage[];
  diagnostics: Diagnostic[];
  /** For the project side, where the files around the program may explain a failure. It goes no further. */
  unexplained?: { diagnostics: Diagnostic[]; traits: DeviceTraits };
  kernels: KernelInfo[];
  durationNs: number;
  /** Present when NVIDIA's driver, or the offline toolchain, built the program. */
  nvidia?: {
    compiler: 'driver' | 'offline';
    arch: string;
    ptx: string;
    /** These kernels have no `resources`. */
    unresolved?: UnresolvedCalls;
  };
}

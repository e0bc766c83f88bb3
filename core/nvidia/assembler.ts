import type { BuildReport } from '../build/report';
import type { Failure } from '../outcome';

/** What ptxas needs besides the PTX. */
export interface AssemblerSettings {
  arch: string;
  maxRegisters?: number;
  optLevel?: number;
}

/** Reads a driver's options or ptxas's own. The last of each wins. */
export function assemblerSettings(arch: string, options: string): AssemblerSettings {
  const last = (pattern: RegExp) => [...options.matchAll(pattern)].map(([, digits]) => Number(digits)).at(-1);
  return { arch, maxRegisters: last(/-maxrregcount=(\d+)/g), optLevel: last(/-opt-level=(\d+)/g) };
}

/** The settings that NVIDIA's compiler used in a build. */
export const settingsOfBuild = (arch: string, { stages }: BuildReport) =>
  assemblerSettings(arch, stages.map(({ options }) => options).join(' '));

export const ptxasOptions = ({ arch, maxRegisters, optLevel }: AssemblerSettings) => [
  `--gpu-name=${arch}`,
  ...(maxRegisters === undefined ? [] : [`--maxrregcount=${maxRegisters}`]),
  ...(optLevel === undefined ? [] : [`--opt-level=${optLevel}`]),
];

export const notNvidia = (deviceName = 'This device'): Failure => ({
  status: 'invalid-input',
  message: `${deviceName} is not an NVIDIA GPU. Choose one, or an offline target (--target sm_90).`,
});

export const offlineName = (arch: string) => `NVIDIA ${arch} (offline)`;

export const offlineCaveat =
  "Built by clang and libclc, then NVIDIA's ptxas. This is a different compiler from the driver's, so figures can differ.";

export const sassCaveat = (compiler: 'driver' | 'offline') =>
  compiler === 'driver'
    ? "The CUDA toolkit's assembly of the driver's PTX. The driver assembles its own, which can differ."
    : "The CUDA toolkit's assembly of clang's PTX.";

export const warpSize = 32;
export const maxGroupSize = 1024;
export const maxRegisters = 255;
export const registersPerUnit = 65_536;

/** The limits of one compute unit (NVIDIA's multiprocessor). */
export interface Architecture {
  name: string;
  /** Well-known hardware, for people who do not know their compute capability. */
  examples: string;
  maxWarps: number;
  maxGroups: number;
  localBytes: number;
  maxGroupLocalBytes: number;
  /** Local memory that the system takes for each group. */
  reservedLocalBytes: number;
  localGranuleBytes: number;
  maxGroupRegisters: number;
  /** The register file is split evenly between schedulers, and a warp lives in one part. */
  schedulers: number;
}

// From NVIDIA's occupancy calculator. Its old spreadsheet gives sm_52 32,768 registers a group, where devices report 65,536.
const table: Record<number, [maxWarps: number, maxGroups: number, localKiB: number, examples: string]> = {
  50: [64, 32, 64, 'GTX 750'],
  52: [64, 32, 96, 'GTX 900'],
  53: [64, 32, 64, 'Jetson TX1'],
  60: [64, 32, 64, 'P100'],
  61: [64, 32, 96, 'GTX 10'],
  62: [64, 32, 64, 'Jetson TX2'],
  70: [64, 32, 96, 'V100'],
  72: [64, 32, 96, 'Jetson Xavier'],
  75: [32, 16, 64, 'RTX 20, T4'],
  80: [64, 32, 164, 'A100'],
  86: [48, 16, 100, 'RTX 30, A10'],
  87: [48, 16, 164, 'Jetson Orin'],
  88: [48, 16, 100, 'Ampere'],
  89: [48, 24, 100, 'RTX 40, L4'],
  90: [64, 32, 228, 'H100, H200'],
  100: [64, 32, 228, 'B200'],
  // The name that sm_110 had before CUDA 13.
  101: [48, 24, 228, 'Jetson Thor'],
  103: [64, 32, 228, 'B300'],
  110: [48, 24, 228, 'Jetson Thor'],
  120: [48, 24, 100, 'RTX 50'],
  121: [48, 24, 100, 'DGX Spark'],
};

export const architectureNames = Object.keys(table).map((capability) => `sm_${capability}`);

/** 90 for `sm_90` and for its variants `sm_90a` and `sm_90f`; NaN for anything else. */
export const capabilityOf = (arch: string) => Number(/^sm_([1-9]\d+)[af]?$/.exec(arch)?.[1]);

export function findArchitecture(arch: string): Architecture | undefined {
  const capability = capabilityOf(arch);
  const row = table[capability];
  if (!row) return undefined;
  const [maxWarps, maxGroups, localKiB, examples] = row;
  const reservedLocalBytes = capability >= 80 ? 1024 : 0;
  return {
    name: `sm_${capability}`,
    examples,
    maxWarps,
    maxGroups,
    localBytes: localKiB * 1024,
    maxGroupLocalBytes: (capability >= 70 ? localKiB : 48) * 1024 - reservedLocalBytes,
    reservedLocalBytes,
    localGranuleBytes: capability >= 80 ? 128 : 256,
    maxGroupRegisters: capability === 53 || capability === 62 ? registersPerUnit / 2 : registersPerUnit,
    schedulers: capability === 60 ? 2 : 4,
  };
}

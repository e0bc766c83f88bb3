// What to ask Nsight Compute's command line for, and what its complaints mean.
import type { Failure } from '../outcome';

/** `source` has only the counts by line. `everything` is for Nsight Compute's own window. */
export type CounterSet = 'source' | 'usual' | 'everything';

export const reportExtension = 'ncu-rep';

const sections = (...names: string[]) => [...names.flatMap((name) => ['--section', name]), '--apply-rules', 'no'];

const sets: Record<CounterSet, string[]> = {
  source: sections('SourceCounters'),
  usual: sections('SourceCounters', 'SpeedOfLight', 'Occupancy', 'LaunchStats', 'MemoryWorkloadAnalysis'),
  everything: ['--set', 'full'],
};

/** By default ncu would fix the GPU's clocks, for every user of the machine. */
export const collectOptions = (set: CounterSet, reportName: string) =>
  ['--clock-control', 'none', '--profile-from-start', 'off', '--import-source', 'yes', '--export', reportName].concat(
    sets[set],
  );

export const pages = {
  figures: ['--page', 'raw', '--print-units', 'base'],
  instructions: ['--page', 'source', '--print-source', 'sass'],
  origins: ['--page', 'source', '--print-source', 'cuda,sass'],
};

const causes: [RegExp, string][] = [
  [
    /ERR_NVGPUCTRPERM|Insufficient(?:VGpu)?Permissions/,
    "NVIDIA's driver lets only administrators read the counters. Run as one, or ask one to follow https://developer.nvidia.com/ERR_NVGPUCTRPERM.",
  ],
  [
    /resource was unavailable|ResourceUnavailable/i,
    'Another profiler or monitor holds the counters. Wait for it, or pause it (for DCGM, `dcgmi profile --pause`).',
  ],
  [
    /not supported on (?:this )?device|ERR_NVGPU\b|unsupported GPU/i,
    'This version of ncu does not support this GPU. Install one that does, and set CLPAD_NCU to its path.',
  ],
  [
    /driver is not compatible|failed to connect to the CUDA driver|LibraryNotLoaded|InsufficientDriver|driver version/i,
    "ncu cannot use this machine's NVIDIA driver. Install the ncu that matches it. Some containers and virtual machines have no counters.",
  ],
  [
    /InterprocessLockFailed|nsight-compute-lock|lock file/i,
    "ncu cannot open its lock file, which may be another user's. Set TMPDIR to a folder of your own.",
  ],
];

/** The cause of ncu's first error, if it printed one. That the launcher failed is no cause. */
export function ncuFailure(output: string): Failure | undefined {
  const errors = [...output.matchAll(/^==ERROR== (?!The application returned)(.*)/gm)].map(([, text = '']) =>
    text.trim(),
  );
  if (errors.length === 0) return undefined;
  const known = causes.find(([pattern]) => errors.some((error) => pattern.test(error)))?.[1];
  const said = errors[0]?.slice(0, 300).replace(/\.$/, '');
  return {
    status: 'unavailable',
    message: known ?? `ncu failed: ${said}. Check that it profiles a CUDA program here.`,
  };
}

// Reads what `ncu --import REPORT --csv` prints.
import type { SourceLine } from '../nvidia/listing';
import { totalOf } from './activity';
import type { Activity, InstructionCounters, LaunchFigures } from './result';

/** ncu quotes every field and escapes no quote inside one, so a general reader of CSV would fail on source text. */
const rowsOf = (csv: string) =>
  csv
    .split(/\r?\n/)
    .filter((line) => line.startsWith('"'))
    .map((line) => line.replace(/^"|",?$/g, '').split('","'));

/** Some versions group digits. What was not measured is `-`, `n/a` or empty. */
function numberIn(cell = ''): number | undefined {
  const value = parseFloat(cell.replaceAll(',', ''));
  return Number.isFinite(value) ? value : undefined;
}

const metrics: Record<keyof LaunchFigures, string> = {
  durationNs: 'gpu__time_duration.sum',
  registers: 'launch__registers_per_thread',
  achievedOccupancyPercent: 'sm__warps_active.avg.pct_of_peak_sustained_active',
  theoreticalOccupancyPercent: 'sm__maximum_warps_per_active_cycle_pct',
  computePercent: 'sm__throughput.avg.pct_of_peak_sustained_elapsed',
  memoryPercent: 'gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed',
  dramPercent: 'gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed',
  dramBytesPerSecond: 'dram__bytes.sum.per_second',
  l1HitPercent: 'l1tex__t_sector_hit_rate.pct',
  l2HitPercent: 'lts__t_sector_hit_rate.pct',
};

/** From `--page raw --print-units base`: one entry for each launch. */
export function readFigures(csv: string): LaunchFigures[] {
  const [names = [], _units, ...launches] = rowsOf(csv);
  return launches.map((row) =>
    Object.fromEntries(
      Object.entries(metrics).flatMap(([figure, metric]) => {
        const value = numberIn(row[names.indexOf(metric)]);
        // A ratio of counts from different passes can come out a little over the whole.
        return value === undefined ? [] : [[figure, figure.endsWith('Percent') ? Math.min(100, value) : value]];
      }),
    ),
  );
}

const isAddress = (cell: string) => /^0x[\da-f]+$/i.test(cell);

/** From `--page source --print-source cuda,sass`: the lines of each address, in the files that `userPath` knows. */
export function readOrigins(csv: string, userPath: (path: string) => string | undefined): Map<bigint, SourceLine[]> {
  const origins = new Map<bigint, SourceLine[]>();
  let file: string | undefined;
  let line = 0;
  for (const [first = '', second = '', address = ''] of rowsOf(csv)) {
    if (first === 'File Path' || first === 'File Name') file = userPath(second);
    else if (first) line = numberIn(first) ?? 0;
    else if (file && line > 0 && isAddress(address)) {
      // Each launch of a kernel lists it again.
      const others = origins.get(BigInt(address))?.filter((each) => each.file !== file || each.line !== line) ?? [];
      origins.set(BigInt(address), [...others, { file, line }]);
    }
  }
  return origins;
}

const counts: Record<Exclude<keyof Activity, 'stalls'>, string> = {
  samples: '# Samples',
  executions: 'Instructions Executed',
  lanes: 'Thread Instructions Executed',
  sectors: 'L2 Theoretical Sectors Global',
  idealSectors: 'L2 Theoretical Sectors Global Ideal',
  passes: 'L1 Wavefronts Shared',
  idealPasses: 'L1 Wavefronts Shared Ideal',
};

function activityIn(names: string[], row: string[]): Activity {
  const counted = Object.entries(counts).map(([key, name]) => [key, numberIn(row[names.indexOf(name)]) ?? 0]);
  const stalls = names.flatMap((name, index) => {
    const [reason, samples] = [/^stall_(\w+)$/.exec(name)?.[1], numberIn(row[index])];
    return reason && samples ? [{ reason, samples }] : [];
  });
  return { ...Object.fromEntries(counted), stalls: stalls.sort((a, b) => b.samples - a.samples) } as Activity;
}

/** Code ends with padding and a jump to itself, which never run. A warp that waits to exit is sampled at that jump. */
function withoutPadding(instructions: InstructionCounters[]): InstructionCounters[] {
  const isPadding = ({ text, offset }: InstructionCounters) =>
    text === 'NOP' || text === `BRA 0x${offset.toString(16)}`;
  const end = instructions.findLastIndex((instruction) => !isPadding(instruction));
  const last = instructions[end];
  return last ? [...instructions.slice(0, end), { ...last, ...totalOf(instructions.slice(end)) }] : [];
}

interface KernelListing {
  kernel: string;
  instructions: InstructionCounters[];
}

function readListings(csv: string, origins: Map<bigint, SourceLine[]>): KernelListing[] {
  const listings: KernelListing[] = [];
  let names: string[] = [];
  let start: bigint | undefined;
  for (const row of rowsOf(csv)) {
    const [first = '', code = ''] = row;
    if (first === 'Kernel Name') {
      listings.push({ kernel: code, instructions: [] });
      start = undefined;
    } else if (first === 'Address') names = row;
    else if (isAddress(first)) {
      const base = (start ??= BigInt(first));
      const offsetOf = (address: string) => Number(BigInt(address) - base);
      // Jumps name addresses on the device, which differ from run to run.
      const text = code
        .trim()
        .replace(/\s+/g, ' ')
        .replace(/0x[\da-f]{10,}$/, (target) =>
          BigInt(target) < base ? target : `0x${offsetOf(target).toString(16)}`,
        );
      const place = { offset: offsetOf(first), text, origins: origins.get(BigInt(first)) ?? [] };
      listings.at(-1)?.instructions.push({ ...place, ...activityIn(names, row) });
    }
  }
  return listings;
}

/**
 * From `--page source --print-source sass`: the instructions of each launch of these kernels, in order. ncu lists a
 * launch once for each of its source files. Undefined when it lists other launches.
 */
export function readInstructions(
  csv: string,
  kernels: readonly string[],
  origins: Map<bigint, SourceLine[]>,
): InstructionCounters[][] | undefined {
  const listings = readListings(csv, origins);
  const launches: InstructionCounters[][] = [];
  for (const kernel of new Set(kernels)) {
    const listed = listings.filter((each) => each.kernel === kernel);
    const places = [...kernels.keys()].filter((index) => kernels[index] === kernel);
    const copies = listed.length / places.length;
    if (copies < 1 || !Number.isInteger(copies)) return undefined;
    places.forEach((place, turn) => (launches[place] = withoutPadding(listed[turn * copies]?.instructions ?? [])));
  }
  return launches;
}

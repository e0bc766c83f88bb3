// Reads what `ncu --import REPORT --csv` prints.
import type { SourceLine } from '../nvidia/listing';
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
        return value === undefined ? [] : [[figure, value]];
      }),
    ),
  );
}

/** From `--page source --print-source cuda,sass`: the line of each address, in the files that `userPath` knows. */
export function readOrigins(csv: string, userPath: (path: string) => string | undefined): Map<bigint, SourceLine> {
  const origins = new Map<bigint, SourceLine>();
  let file: string | undefined;
  let line = 0;
  for (const [first = '', second = '', address = ''] of rowsOf(csv)) {
    if (first === 'File Path' || first === 'File Name') file = userPath(second);
    else if (first) line = numberIn(first) ?? 0;
    else if (file && line > 0 && /^0x[\da-f]+$/i.test(address) && !origins.has(BigInt(address)))
      origins.set(BigInt(address), { file, line });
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

/** From `--page source --print-source sass`: the instructions of each launch. */
export function readInstructions(csv: string, origins: Map<bigint, SourceLine>): InstructionCounters[][] {
  const launches: InstructionCounters[][] = [];
  let names: string[] = [];
  let start: bigint | undefined;
  for (const row of rowsOf(csv)) {
    const [first = '', text = ''] = row;
    if (first === 'Kernel Name') {
      launches.push([]);
      start = undefined;
    } else if (first === 'Address') names = row;
    else if (/^0x[\da-f]+$/i.test(first)) {
      const address = BigInt(first);
      const offset = Number(address - (start ??= address));
      const place = { offset, text: text.trim().replace(/\s+/g, ' '), ...origins.get(address) };
      launches.at(-1)?.push({ ...place, ...activityIn(names, row) });
    }
  }
  return launches;
}

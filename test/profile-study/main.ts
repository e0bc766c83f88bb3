// Profiles other people's kernels, and with --counters sets the totals beside the hardware's.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Job } from '../../core/contract/job';
import type { StepCounters } from '../../core/counters/result';
import { sum } from '../../core/measure/statistics';
import type { SharedSpace, StepProfile } from '../../core/profile/result';
import { byPlace, lineKey, onLine, totalOf } from '../../core/profile/words';
import { createLocalService } from '../../native-bridge/local-service';
import { buildWithFixes, projectOf, type Service, sourcesIn } from '../real-kernels';

const usage = 'Usage: npm run study-profile -- FOLDER... [--device NAME] [--kernels N] [--kernel NAME] [--counters]';

/** The totals, and then each line that differs. */
function besideHardware(step: StepProfile, hardware: StepCounters): string[] {
  const kinds: [SharedSpace, 'sectors' | 'passes'][] = [
    ['global', 'sectors'],
    ['local', 'passes'],
  ];
  const places = [...new Map([...step.lines, ...hardware.lines].map((line) => [lineKey(line), line])).values()].sort(
    byPlace,
  );
  return kinds.flatMap(([space, key]) => {
    const [own, theirs] = [totalOf(step, space, 'units') / step.launches, hardware.total[key]];
    const lines = places.flatMap((place) => {
      const accesses = onLine(step.accesses, place).filter((access) => access.space === space);
      const units = sum(accesses.map((access) => access.units)) / step.launches;
      const measured = onLine(hardware.lines, place)[0]?.[key] ?? 0;
      const compiled = [...new Set(accesses.map((access) => access.compiled ?? 'as written'))].join();
      return units === measured ? [] : `  line ${place.line}: ${units} against ${measured} (${compiled})`;
    });
    return own + theirs > 0
      ? [`${key}: ${own} against ${theirs}, ${(100 * (own / theirs - 1)).toFixed(1)}%`, ...lines.slice(0, 12)]
      : [];
  });
}

async function study(service: Service, job: Job, withCounters: boolean): Promise<void> {
  const startMs = performance.now();
  const report = await service.profile({ job });
  const steps = report.profile?.steps ?? [];
  const outcome = report.status === 'ok' ? 'ok' : `${report.status}: ${report.message}`;
  const heading = `${basename(job.file)} ${job.overrides?.kernel ?? ''} (${Math.round(performance.now() - startMs)} ms): ${outcome}`;
  const details = steps.flatMap(({ advice, hints, sampled, margin }) => [
    ...(sampled ? [`sampled, margin ${margin?.toFixed(3)}`] : []),
    ...[...advice, ...hints].map(
      ({ line, message, wasteShare, fixes }) =>
        `${line} (${Math.round(100 * wasteShare)}%) ${message} ${fixes.map(({ title }) => `[${title}]`).join(' ')}`,
    ),
  ]);
  if (withCounters && report.status === 'ok') {
    const counters = await service.counters({ job: { ...job, timeoutSeconds: 120 }, sourceOnly: true });
    details.push(
      ...(counters.status === 'ok'
        ? steps.flatMap((step, at) => besideHardware(step, counters.steps[at]))
        : [counters.message]),
    );
  }
  console.log([heading, ...details].join('\n  '));
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      device: { type: 'string' },
      kernel: { type: 'string' },
      kernels: { type: 'string', default: 'Infinity' },
      counters: { type: 'boolean', default: false },
    },
  });
  if (positionals.length === 0) throw new Error(usage);
  const dataDir = mkdtempSync(join(tmpdir(), 'clpad-profile-study-'));
  const service = createLocalService({ distDir: join(__dirname, '..'), dataDir });
  for (const file of sourcesIn(positionals)) {
    const { job, report } = await buildWithFixes(service, { file, device: values.device, explicit: true });
    if (!report.build?.succeeded) continue;
    const all = projectOf(job).pad.steps ? [undefined] : report.build.kernels.map(({ name }) => name);
    for (const kernel of values.kernel ? [values.kernel] : all.slice(0, Number(values.kernels)))
      await study(service, { ...job, overrides: { kernel } }, values.counters);
  }
  await service.dispose();
  rmSync(dataDir, { recursive: true, force: true });
}

void main();

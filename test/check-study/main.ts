import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Job } from '../../core/contract/job';
import { createLocalService } from '../../native-bridge/local-service';
import { buildWithFixes, projectOf, type Service, sourcesIn } from '../real-kernels';
import { agreementOf, findingsOf } from './agreement';
import { mutationsOf } from './mutations';

const usage = 'Usage: npm run study-check -- FOLDER... [--device NAME] [--kernels N] [--emulator] [--mutate SEED]';
const totals: Record<string, number> = {};

function tell(subject: string, labels: string[], details: string[] = []) {
  for (const label of labels) totals[label] = (totals[label] ?? 0) + 1;
  console.log([`${subject}: ${labels.join(', ')}`, ...details.slice(0, 6)].join('\n  '));
}

async function compare(service: Service, given: Job, mostKernels: number, asksEmulator: boolean) {
  const { job, report } = await buildWithFixes(service, given);
  if (!report.build?.succeeded) return tell(job.file, ['files that do not build']);
  const kernels = projectOf(job).pad.steps ? [undefined] : report.build.kernels.map(({ name }) => name);
  for (const kernel of kernels.slice(0, mostKernels)) {
    const startMs = performance.now();
    const { labels, details } = await agreementOf(service, { ...job, overrides: { kernel } }, asksEmulator);
    tell(`${job.file} ${kernel ?? ''} (${Math.round(performance.now() - startMs)} ms)`, labels, details);
  }
}

/** A mutant that Check passes may still be a valid kernel, so the emulator is asked about those. */
async function mutate(service: Service, job: Job, seed: number, mostOfKind: number, asksEmulator: boolean) {
  if ((await service.check({ job })).status !== 'ok') return tell(job.file, ['files that are not right to begin with']);
  for (const { kind, line, text } of mutationsOf(job.file, readFileSync(job.file, 'utf8'), seed, mostOfKind)) {
    const mutant = { ...job, unsaved: { [job.file]: text } };
    const report = await service.check({ job: mutant });
    const emulate = () => service.check({ job: { ...mutant, device: 'Oclgrind', timeoutSeconds: 8 } });
    const isMissed = report.status !== 'findings' && asksEmulator && findingsOf(await emulate()).length > 0;
    const outcome = report.status === 'findings' ? 'found' : isMissed ? 'MISSED' : report.status;
    tell(
      `${job.file}:${line}`,
      [`${kind}: ${outcome}`],
      outcome === 'found' ? [] : [text.split('\n')[line - 1].trim()],
    );
  }
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      device: { type: 'string' },
      kernels: { type: 'string', default: 'Infinity' },
      emulator: { type: 'boolean', default: false },
      mutate: { type: 'string' },
    },
  });
  if (positionals.length === 0) throw new Error(usage);
  const dataDir = mkdtempSync(join(tmpdir(), 'clpad-check-study-'));
  const service = createLocalService({ distDir: join(__dirname, '..'), dataDir });
  for (const file of sourcesIn(positionals)) {
    const job = { file, device: values.device, explicit: true, timeoutSeconds: 60 };
    if (values.mutate) await mutate(service, job, Number(values.mutate), Number(values.kernels), values.emulator);
    else await compare(service, job, Number(values.kernels), values.emulator);
  }
  await service.dispose();
  rmSync(dataDir, { recursive: true, force: true });
  console.table(totals);
}

void main();

// Holds Check on a device against a plain run and against the emulator, on one kernel.
import { isDeepStrictEqual } from 'node:util';
import type { CheckReport } from '../../core/check/result';
import type { Job } from '../../core/contract/job';
import type { Finding } from '../../core/run/report';
import { bytesOf, type Service } from '../real-kernels';

const ownKinds = ['out-of-bounds', 'data-race', 'uninitialized', 'barrier-divergence', 'misaligned-access'];

/** Leaves out what the plan says for both, and the ragged size, which only the device tries. */
export const findingsOf = ({ run }: CheckReport) =>
  run?.findings.filter(({ kind, message }) => ownKinds.includes(kind) && !message.startsWith('With ')) ?? [];

const linesOf = ({ sites = [] }: Finding) => sites.map(({ line }) => line);
const isAlike = (a: Finding, b: Finding) => a.kind === b.kind && linesOf(a).some((line) => linesOf(b).includes(line));
const describe = ({ kind, line, message }: Finding) => `${line}: ${kind}: ${message}`;

/** Each label is counted. `details` explain those that need a look. */
export async function agreementOf(service: Service, job: Job, asksEmulator: boolean) {
  const checked = await service.check({ job });
  const fallback = checked.run?.notes.find(({ kind }) => kind === 'emulated');
  if (checked.status === 'invalid-input') return { labels: ['cannot be launched'], details: [] };
  if (fallback || !checked.check) {
    const cause = fallback?.message ?? (checked.status === 'ok' ? '' : checked.message);
    const failsAnyway = !fallback && (await service.run(job)).status === checked.status;
    return { labels: [failsAnyway ? 'fails in a plain run too' : 'NOT RECORDED'], details: [cause] };
  }
  const labels = ['recorded'];
  const found = findingsOf(checked);
  const details = (checked.run?.findings ?? []).map(describe);
  const isDoubtful = checked.run?.notes.some(({ kind }) => kind.startsWith('possible-'));
  if (checked.run?.findings.length === 0) {
    const recorded = await bytesOf(service, checked);
    const plain = await bytesOf(service, await service.run(job));
    if (isDeepStrictEqual(recorded, plain)) labels.push('same buffers');
    else if (!isDeepStrictEqual(plain, await bytesOf(service, await service.run(job)))) labels.push('varies by itself');
    else if (isDeepStrictEqual(recorded, await bytesOf(service, await service.run({ ...job, device: 'Oclgrind' }))))
      labels.push("the plain run's buffers differ from the emulator's");
    else labels.push(isDoubtful ? 'other buffers, with a note' : 'OTHER BUFFERS');
  } else labels.push('has findings');
  if (!asksEmulator) return { labels, details };

  const emulated = await service.check({ job: { ...job, device: 'Oclgrind', timeoutSeconds: 12 }, full: true });
  if (emulated.check?.partial !== false) return { labels: [...labels, 'too much for the emulator'], details };
  const theirs = findingsOf(emulated);
  const only = (these: Finding[], those: Finding[]) =>
    these.filter((a) => !those.some((b) => isAlike(a, b))).map(describe);
  const differences = [
    ...only(found, theirs).map((text) => `only the device: ${text}`),
    ...only(theirs, found).map((text) => `only the emulator: ${text}`),
  ];
  if (differences.length === 0) return { labels: [...labels, 'agrees with the emulator'], details };
  return { labels: [...labels, 'DIFFERS from the emulator'], details: differences };
}

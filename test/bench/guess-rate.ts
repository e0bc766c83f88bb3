// Judges the guessed launch of every kernel in a folder, with Oclgrind.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckReport } from '../../core/check/result';
import type { Workbench } from '../../core/contract/workbench';

export interface Judged {
  file: string;
  kernel: string;
  hasImages: boolean;
  verdict: 'good' | 'out-of-bounds' | 'no-output' | CheckReport['status'];
  report: CheckReport;
}

const timeoutSeconds = 20;

function verdictOf({ status, run, check }: CheckReport): Judged['verdict'] {
  if (run?.findings.some(({ kind }) => kind === 'out-of-bounds')) return 'out-of-bounds';
  if (!check || !['ok', 'findings', 'incomplete'].includes(status)) return status;
  const counts = check.instructions.flatMap((entry) => entry.counts);
  const writes = /^(store global|call (vstore|atom|write_image|async_work_group))/;
  return counts.some(({ name }) => writes.test(name)) ? 'good' : 'no-output';
}

/** Files that do not build as they stand are left out, and so are kernels with nothing to write to. */
export async function* judgeFolder(
  workbench: Workbench,
  folder: string,
  { full, wanted }: { full?: boolean; wanted?: (fileAndKernel: string) => boolean } = {},
) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.cl'));
  for (const file of files.sort()) {
    const job = { file: join(folder, file), device: 'Oclgrind', explicit: true, timeoutSeconds };
    const { build } = await workbench.build(job);
    for (const { name: kernel, args } of build?.succeeded ? build.kernels : []) {
      if (!args.some(({ kind }) => kind === 'buffer' || kind === 'image') || wanted?.(`${file} ${kernel}`) === false)
        continue;
      const report = await workbench.check({ job: { ...job, overrides: { kernel } }, full });
      const hasImages = args.some(({ kind }) => kind === 'image');
      yield { file, kernel, hasImages, verdict: verdictOf(report), report } satisfies Judged;
    }
  }
}

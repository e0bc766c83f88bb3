// How many of the kernels under the folder in CLPAD_KERNELS fail with nothing set. CLPAD_FULL=1 checks every group.
import { join, resolve } from 'node:path';
import { createLocalService } from '../../../native-bridge/local-service';
import { type Bench, root } from '../bench';
import { judgeFolder, type Judged } from '../guess-rate';

export default async function ({ folder, report }: Bench) {
  const kernels = process.env.CLPAD_KERNELS;
  if (!kernels) return console.error('  Skipped: set CLPAD_KERNELS to a folder of .cl files.');
  const workbench = createLocalService({ distDir: join(root, 'dist'), dataDir: folder });
  const results: Omit<Judged, 'report'>[] = [];
  for await (const { report: _, ...judged } of judgeFolder(workbench, resolve(kernels), {
    full: !!process.env.CLPAD_FULL,
  })) {
    results.push(judged);
    if (judged.verdict !== 'good') console.error(`  ${judged.file} ${judged.kernel}: ${judged.verdict}`);
  }
  await workbench.dispose();
  for (const kind of ['buffer', 'image']) {
    const all = results.filter(({ hasImages }) => hasImages === (kind === 'image'));
    const failed = all.filter(({ verdict }) => verdict !== 'good').length;
    const what = `Guessed launches of ${kind} kernels that fail (${failed} of ${all.length})`;
    if (all.length > 0) report({ what, value: (100 * failed) / all.length, unit: '%', target: { atMost: 20 } });
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { adviceFor } from '../../../core/nvidia/advice';
import { diffListings } from '../../../core/nvidia/diff';
import { costsBySource, viewOf } from '../../../core/nvidia/listing-view';
import { parsePtx } from '../../../core/nvidia/ptx';
import { createLocalService } from '../../../native-bridge/local-service';
import { type Bench, medianMs, root, writeFile } from '../bench';

const recorded = (name: string) => readFileSync(join(root, 'test/fixtures/nvidia/recorded', name), 'utf8');

/** One kernel of 100,000 lines, made of a recorded kernel's body. */
function longPtx(): string {
  const lines = recorded('mixed-lineinfo.ptx').split('\n');
  const start = lines.indexOf('{', lines.indexOf('.entry pressure('));
  const body = lines.slice(start + 1, lines.indexOf('}', start));
  const repeated = Array.from({ length: 100_000 }, (_, index) => body[index % body.length]);
  return ['.entry k()', '{', ...repeated, '}', '.file 1 "k.cl"'].join('\n');
}

export default async function (bench: Bench) {
  const text = longPtx();
  const listing = parsePtx(text);
  const edited = parsePtx(text.replace('fma.rn', 'fma.rz'));
  const trials = {
    'parse 100,000 lines of PTX': () => parsePtx(text),
    'filter and link them': () => costsBySource(viewOf(listing, { kernel: 'k', raw: false }).rows),
    'find advice in them': () => adviceFor({ kernels: [{ name: 'k' }], ptx: listing }),
    'compare them after an edit': () => diffListings(listing, edited),
  };
  for (const [what, trial] of Object.entries(trials)) bench.report({ what, value: await medianMs(trial) });

  const workbench = createLocalService({ distDir: join(root, 'dist'), dataDir: bench.folder });
  try {
    if ((await workbench.offlineTargets()).missing.length > 0) return;
    let ptx = '';
    const build = async (round: number) => {
      const file = writeFile(bench, 'k.cl', `${recorded('saxpy.cl')}// ${round}`);
      const report = await workbench.analyse({ job: { file }, arch: 'sm_90', wants: ['linked'] });
      if (report.status !== 'ok') throw new Error(report.message);
      ptx = (report.linked as { ptx: string }).ptx;
    };
    bench.report({ what: 'offline build of SAXPY: linked PTX and registers', value: await medianMs(build) });
    const disassemble = () => workbench.disassemble({ ptx, arch: 'sm_90' });
    if ((await disassemble()).status === 'ok')
      bench.report({ what: 'its SASS, with live registers', value: await medianMs(disassemble) });
  } finally {
    await workbench.dispose();
  }
}

import { join } from 'node:path';
import { createLocalService } from '../../../native-bridge/local-service';
import { type Bench, root } from '../bench';

/** Milliseconds for a 4096 x 4096 transpose: of ncu alone, and of the whole call. Nothing where ncu cannot measure. */
export async function timeCounters(
  bench: Bench,
  sourceOnly = true,
): Promise<{ tool: number; whole: number } | undefined> {
  const service = createLocalService({ distDir: join(root, 'dist'), dataDir: bench.folder });
  const job = {
    file: join(root, 'test/fixtures/counters/kernels.clpad.json'),
    device: String(bench.device.index),
    overrides: { launch: 'transpose', set: { n: '4096' } },
    explicit: true,
  };
  try {
    const { status } = await service.counters({ job, sourceOnly });
    if (status === 'unavailable') return undefined;
    const startMs = performance.now();
    const counters = await service.counters({ job, sourceOnly });
    if (counters.status !== 'ok') throw new Error(counters.message);
    return { tool: counters.toolNs / 1e6, whole: performance.now() - startMs };
  } finally {
    await service.dispose();
  }
}

export default async function (bench: Bench) {
  const source = await timeCounters(bench);
  if (!source) return;
  bench.report({ what: 'ncu gives source counters for a 4096 x 4096 transpose', value: source.tool });
  const usual = await timeCounters(bench, false);
  if (!usual) return;
  bench.report({
    what: 'all its hardware counters, with the output confirmed',
    value: usual.whole,
    baseline: { name: 'ncu alone', value: usual.tool },
  });
}

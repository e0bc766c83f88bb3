// The profile-edit case has ncu's time for source counters alone.
import { join } from 'node:path';
import { createLocalService } from '../../../native-bridge/local-service';
import { type Bench, root } from '../bench';

export default async function (bench: Bench) {
  const service = createLocalService({ distDir: join(root, 'dist'), dataDir: bench.folder });
  const job = {
    file: join(root, 'test/fixtures/counters/kernels.clpad.json'),
    device: String(bench.device.index),
    overrides: { launch: 'transpose', set: { n: '4096' } },
    explicit: true,
  };
  try {
    await service.run(job);
    const startMs = performance.now();
    const counters = await service.counters({ job });
    if (counters.status === 'unavailable') return;
    if (counters.status !== 'ok') throw new Error(counters.message);
    bench.report({
      what: 'Hardware counters of a 4096 x 4096 transpose, with its output confirmed',
      value: performance.now() - startMs,
      baseline: { name: "ncu's part", value: counters.toolNs / 1e6 },
    });
  } finally {
    await service.dispose();
  }
}

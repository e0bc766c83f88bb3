import { expect, test, vi } from 'vitest';
import { isNvidia, jobFor, useWorkbench } from './support';

// Room for three workers with small buffers, and for one with 128 MiB of them.
vi.mock('node:os', async (original) => ({ ...(await original<object>()), freemem: () => 2100 * 2 ** 20 }));

const workbench = useWorkbench();

test.skipIf(isNvidia)(
  'where memory holds fewer workers than have started, one takes over their configurations',
  async () => {
    const job = jobFor('kernel void k(global int *y) { y[get_global_id(0)] = 7 + 0 * PLAIN; }', {
      defines: { PLAIN: 1 },
      buffers: { y: { shape: [2 ** 25] } },
      steps: [{ global: [1024] }],
      tune: { space: { PLAIN: [1, 2, 3, 4] } },
    });
    const { status, tune } = await workbench.tune({ job, workers: 3 });
    expect([status, tune!.complete]).toEqual(['ok', true]);
    expect(tune!.results.map(({ config, status }) => `${config.PLAIN} ${status}`).sort()).toEqual([
      '1 ok',
      '2 ok',
      '3 ok',
      '4 ok',
    ]);
    // The two workers that stood down had each built one.
    expect(tune!.builds).toBe(6);
  },
);

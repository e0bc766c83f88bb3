import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { padFileOf } from '../../core/pad/names';
import { DeviceBuffers } from './run/device-buffers';
import { execute } from './run/execute';
import type { OpenDevice } from './open-device';
import { launchable } from './prepare';

/** Takes a new kernel through every stage, so that compilers, parsers and this program's own code are all loaded. */
export async function warmUp(opened: OpenDevice): Promise<void> {
  const file = join(process.cwd(), 'warm-up.cl');
  const text = `kernel void warm_up(global float *y, int n) {
    if (get_global_id(0) < n) y[get_global_id(0)] += ${randomInt(2 ** 24)}.0f;
  }`;
  const files = { pad: padFileOf(file), sources: [file], headers: [], data: [] };
  const prepared = await opened.prepare(
    {
      bundle: { id: '', file, files, texts: { [file]: text }, digests: {}, problems: {} },
    },
    'run',
  );
  using deviceBuffers = new DeviceBuffers(opened.session);
  await execute({
    plan: launchable(prepared),
    kernels: prepared.built.kernels,
    deviceBuffers,
    continues: false,
    willRerun: false,
  });
}

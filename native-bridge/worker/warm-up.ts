import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { DeviceBuffers } from './run/device-buffers';
import { execute } from './run/execute';
import { launchable, type OpenDevice } from './open-device';

/** Takes a new kernel through every stage, so that compilers, parsers and this program's own code are all loaded. */
export async function warmUp(opened: OpenDevice): Promise<void> {
  const file = join(process.cwd(), 'warm-up.cl');
  const text = `kernel void warm_up(global float *y, int n) {
    if (get_global_id(0) < n) y[get_global_id(0)] += ${randomInt(2 ** 24)}.0f;
  }`;
  const prepared = await opened.prepare({ file, unsaved: { [file]: text } }, () => {});
  using deviceBuffers = new DeviceBuffers(opened.session);
  await execute({
    plan: launchable(prepared),
    kernels: prepared.built.kernels,
    deviceBuffers,
    continues: false,
    willRerun: false,
  });
}

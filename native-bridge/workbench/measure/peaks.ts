import { join } from 'node:path';
import * as z from 'zod/mini';
import type { BundledJob } from '../../../core/contract/job';
import type { Peaks } from '../../../core/measure/roofline';
import { attempt, type Outcome } from '../../../core/outcome';
import { saveFile } from '../../common/files/save';
import { digest } from '../../common/program/digest';
import type { AddressedDevice } from '../devices';
import type { WorkbenchHost } from '../host';
import { readKept } from '../../common/files/kept-json';
import { measuring } from './trial';

const measuringSeconds = 120;

const positive = z.number().check(z.positive());
const peaksSchema = z.object({
  bytesPerSecond: positive,
  flopsPerSecond: z.object({ single: positive, double: z.optional(positive) }),
  measuredAt: z.string(),
});

/** Equal for one model of device under one driver. */
export const deviceKey = ({ name, platform, info }: AddressedDevice) =>
  digest(name, platform, String(info.CL_DRIVER_VERSION), String(info.CL_DEVICE_MAX_COMPUTE_UNITS));

export function peaksOf(
  host: WorkbenchHost,
  job: BundledJob,
  measure?: 'never' | 'again',
): Promise<Outcome<{ peaks?: Peaks }>> {
  return host.withDevice(job, async (device) => {
    const path = join(host.dataDir, 'peaks', `${deviceKey(device)}.json`);
    const peaks = measure === 'again' ? undefined : await readKept(path, peaksSchema);
    if (peaks || measure === 'never') return { status: 'ok', peaks };
    const measured = await measuring(host, job, ({ worker }) =>
      worker.ask((api) => api.measurePeaks({ device: device.device }), measuringSeconds),
    );
    // Peaks that cannot be kept are measured again next time.
    if (measured.status === 'ok') await attempt(() => saveFile(path, JSON.stringify(measured.peaks)).then(() => ({})));
    return measured;
  });
}

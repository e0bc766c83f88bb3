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
/** Earlier peaks had no version, and may come from a clock that was never checked. */
const peaksVersion = 2;
const peaksSchema = z.object({
  version: z.literal(peaksVersion),
  bytesPerSecond: positive,
  flopsPerSecond: z.object({ single: positive, double: z.optional(positive) }),
  measuredAt: z.string(),
});

/** Equal for one model of device under one driver. */
export const deviceKey = ({ name, platform, info }: AddressedDevice) =>
  digest(name, platform, String(info.CL_DRIVER_VERSION), String(info.CL_DEVICE_MAX_COMPUTE_UNITS));

const peaksFile = (host: WorkbenchHost, device: AddressedDevice) =>
  join(host.dataDir, 'peaks', `${deviceKey(device)}.json`);

export async function keptPeaks(host: WorkbenchHost, device: AddressedDevice): Promise<Peaks | undefined> {
  const kept = await readKept(peaksFile(host, device), peaksSchema);
  return (
    kept && { bytesPerSecond: kept.bytesPerSecond, flopsPerSecond: kept.flopsPerSecond, measuredAt: kept.measuredAt }
  );
}

export function peaksOf(
  host: WorkbenchHost,
  job: BundledJob,
  measure?: 'never' | 'again',
): Promise<Outcome<{ peaks?: Peaks }>> {
  return host.withDevice(job, async (device) => {
    const peaks = measure === 'again' ? undefined : await keptPeaks(host, device);
    if (peaks || measure === 'never') return { status: 'ok', peaks };
    const measured = await measuring(host, job, ({ worker }) =>
      worker.ask((api) => api.measurePeaks({ device: device.device }), measuringSeconds),
    );
    // Peaks that cannot be kept are measured again next time.
    const text = measured.status === 'ok' && JSON.stringify({ version: peaksVersion, ...measured.peaks });
    if (text) await attempt(() => saveFile(peaksFile(host, device), text).then(() => ({})));
    return measured;
  });
}

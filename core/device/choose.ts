import { Refusal } from '../outcome';
import type { Device, DeviceType } from './device';

export const DRIVER_ADVICE =
  "Install your GPU maker's driver, or PoCL to run kernels on the CPU (Debian and Ubuntu: sudo apt install pocl-opencl-icd).";

const PREFERENCE: DeviceType[] = ['GPU', 'Accelerator', 'CPU', 'Other', 'Emulator'];

const computeUnits = (device: Device) => Number(device.info.CL_DEVICE_MAX_COMPUTE_UNITS ?? 0);

const byPreference = (a: Device, b: Device) =>
  PREFERENCE.indexOf(a.type) - PREFERENCE.indexOf(b.type) || computeUnits(b) - computeUnits(a);

const choices = (devices: Device[]) =>
  devices.map(({ index, name, platform }) => `\n  ${index}: ${name} (${platform})`).join('');

/** PoCL's platform name does not hold the word that everyone knows it by, but its suffix does. */
const namesOf = ({ name, platform, info }: Device) =>
  [name, platform, String(info.CL_PLATFORM_ICD_SUFFIX_KHR ?? platform)].map((each) => each.toLowerCase());

function matching<D extends Device>(devices: D[], asked: string): D[] {
  // A short number is always an index; a longer one may be a model, such as 4090.
  if (/^\d{1,2}$/.test(asked)) return devices.filter((device) => device.index === Number(asked));
  const wanted = asked.toLowerCase();
  const exact = devices.filter((device) => namesOf(device).includes(wanted));
  return exact.length > 0 ? exact : devices.filter((device) => namesOf(device).some((name) => name.includes(wanted)));
}

/** The device with that index, or with that text in its own or its platform's name; otherwise the most capable one. */
export function chooseDevice<D extends Device>(devices: D[], asked?: string): D {
  const [best] = devices.toSorted(byPreference);
  if (!best) throw new Refusal(`No OpenCL device was found. ${DRIVER_ADVICE}`, { status: 'no-device' });
  if (!asked?.trim()) return best;

  const matches = matching(devices, asked.trim());
  const [match] = matches;
  if (!match) {
    throw new Refusal(`No device matches "${asked}". Choose one by its index or name:${choices(devices)}`, {
      status: 'no-device',
    });
  }
  if (matches.length > 1) {
    throw new Refusal(`"${asked}" matches several devices. Choose one by its index:${choices(matches)}`);
  }
  return match;
}

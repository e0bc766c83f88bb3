// The floor under an edit: one build and one launch of the SAXPY, on an open device, with nothing else.
import { loadOpenCl } from '../../native-bridge/opencl/api';
import { listDevices } from '../../native-bridge/opencl/device';
import { DeviceSession } from '../../native-bridge/opencl/session';
import type { Bench } from './bench';
import { ELEMENTS, saxpySource } from './saxpy';

/** The device, opened by this process itself. Absent when the system's loader does not list it, as for the emulator. */
export function findInThisProcess(device: Bench['device']) {
  // The Khronos loader cuts this variable up in place, which would hide drivers from every later child.
  const { OCL_ICD_FILENAMES } = process.env;
  loadOpenCl();
  const found = listDevices().find(({ info }) => info.CL_DEVICE_NAME === device.name);
  if (OCL_ICD_FILENAMES) process.env.OCL_ICD_FILENAMES = OCL_ICD_FILENAMES;
  return found;
}

export function bareBuildAndLaunch({ device }: Bench): (() => Promise<void>) | undefined {
  const found = findInThisProcess(device);
  if (!found) return undefined;
  const session = new DeviceSession(found);
  const buffers = [session.createBuffer(ELEMENTS * 4), session.createBuffer(ELEMENTS * 4)];
  return async () => {
    using program = await session.buildHelper(saxpySource());
    using kernel = program.createKernel('saxpy').setArgs(buffers);
    using _launch = session.queue.launch(kernel, { global: [ELEMENTS] });
    await session.queue.finish();
  };
}

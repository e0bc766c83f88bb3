// The floor under an edit: one build and one launch of the SAXPY, on an open device, with nothing else.
import { loadOpenCl } from '../../native-bridge/opencl/api';
import { listDevices } from '../../native-bridge/opencl/device';
import { DeviceSession } from '../../native-bridge/opencl/session';
import type { Bench } from './bench';
import { ELEMENTS, saxpySource } from './saxpy';

/** Absent for a device that the system's loader does not list, such as the emulator. */
export function bareBuildAndLaunch({ device }: Bench): (() => Promise<void>) | undefined {
  loadOpenCl();
  const found = listDevices().find(({ info }) => info.CL_DEVICE_NAME === device.name);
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

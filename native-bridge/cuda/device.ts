// The launcher makes one run and exits, so nothing here is ever released.
import { uuid } from '../../core/device/decoders';
import { Refusal } from '../../core/outcome';
import { ask, call } from './api';

function uuidOf(device: number): string {
  const bytes = new Uint8Array(16);
  call('cuDeviceGetUuid_v2', bytes, device);
  return uuid(bytes);
}

/** Makes this GPU the one that later calls use. CUDA and OpenCL need not list devices in the same order. */
export function openDevice(wantedUuid?: string): void {
  call('cuInit', 0);
  const devices = Array.from({ length: Number(ask('cuDeviceGetCount')) }, (_, at) => Number(ask('cuDeviceGet', at)));
  const device = devices.length === 1 ? devices[0] : devices.find((each) => uuidOf(each) === wantedUuid);
  if (device === undefined)
    throw new Refusal('CUDA does not list this GPU. Set CUDA_VISIBLE_DEVICES to it alone.', { status: 'unavailable' });
  call('cuCtxSetCurrent', ask('cuDevicePrimaryCtxRetain', device));
}

/** The address of new memory that holds zeros. */
export function allocate(sizeBytes: number): bigint {
  const address = ask('cuMemAlloc_v2', sizeBytes);
  call('cuMemsetD8_v2', address, 0, sizeBytes);
  return address;
}

export const write = (to: bigint, from: Uint8Array) => call('cuMemcpyHtoD_v2', to, from, from.length);
export const read = (to: Uint8Array, from: bigint) => call('cuMemcpyDtoH_v2', to, from, to.length);
export const copy = (to: bigint, from: bigint, sizeBytes: number) => call('cuMemcpyDtoD_v2', to, from, sizeBytes);
export const finish = () => call('cuCtxSynchronize');

/** A profiler that waits to be started measures what `work` launches. */
export function profiling(work: () => void): void {
  finish();
  call('cuProfilerStart');
  work();
  finish();
  call('cuProfilerStop');
}

// NVIDIA's own driver interface, libcuda. Nsight Compute sees only kernels that are launched through it.
import koffi from 'koffi';
import { Refusal } from '../../core/outcome';
import { lazy } from '../../core/lazy';
import { type NativeArg, nativeLibrary } from '../opencl/native';

const signatures = {
  cuInit: 'i:u',
  cuGetErrorName: 'i:ip',
  cuDeviceGetCount: 'i:p',
  cuDeviceGet: 'i:pi',
  cuDeviceGetUuid_v2: 'i:pi',
  cuDevicePrimaryCtxRetain: 'i:pi',
  cuCtxSetCurrent: 'i:p',
  cuCtxSynchronize: 'i:',
  cuModuleLoadDataEx: 'i:ppupp',
  cuModuleGetFunction: 'i:pps',
  cuFuncGetAttribute: 'i:pip',
  cuModuleGetGlobal_v2: 'i:ppps',
  cuMemAlloc_v2: 'i:pz',
  cuMemsetD8_v2: 'i:quz',
  cuMemcpyHtoD_v2: 'i:qpz',
  cuMemcpyDtoH_v2: 'i:pqz',
  cuMemcpyDtoD_v2: 'i:qqz',
  cuLaunchKernel: 'i:puuuuuuuppp',
  cuProfilerStart: 'i:',
  cuProfilerStop: 'i:',
};

type CallName = keyof typeof signatures;

const library = lazy(() => {
  const name = process.platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1';
  try {
    return nativeLibrary(name, signatures);
  } catch {
    throw new Refusal(`${name} was not found. Install the CUDA part of NVIDIA's driver.`, { status: 'unavailable' });
  }
});

export class CudaError extends Error {
  constructor(
    readonly call: CallName,
    readonly codeName: string,
  ) {
    super(`${call}: ${codeName}`);
  }
}

function nameOf(code: number): string {
  const address = new BigUint64Array(1);
  if (library()('cuGetErrorName')(code, address) !== 0) return `error ${code}`;
  return koffi.decode(address, 'const char *');
}

export function call(name: CallName, ...args: NativeArg[]): void {
  const code: number = library()(name)(...args);
  if (code !== 0) throw new CudaError(name, nameOf(code));
}

/** For a call that writes a handle, an address or a count through its first argument. */
export function ask(name: CallName, ...args: NativeArg[]): bigint {
  const result = new BigUint64Array(1);
  call(name, result, ...args);
  return result[0] ?? 0n;
}

import type { DeviceTraits } from '../device/device';
import { maxGroupSize } from './architectures';

const gibibyte = 2 ** 30;

/** The device that an offline build stands for: what NVIDIA's driver says of all its GPUs, with modest memory. */
export const offlineTraits = (arch: string): DeviceTraits => ({
  maxGroupSize,
  maxItemSizes: [maxGroupSize, maxGroupSize, 64],
  localBytes: 48 * 1024,
  constantBufferBytes: 64 * 1024,
  maxAllocationBytes: 2 * gibibyte,
  globalBytes: 8 * gibibyte,
  computeUnits: 1,
  extensions: [
    'cl_khr_byte_addressable_store',
    'cl_khr_fp64',
    'cl_khr_global_int32_base_atomics',
    'cl_khr_global_int32_extended_atomics',
    'cl_khr_local_int32_base_atomics',
    'cl_khr_local_int32_extended_atomics',
    'cl_khr_int64_base_atomics',
    'cl_khr_int64_extended_atomics',
    'cl_nv_compiler_options',
    'cl_nv_pragma_unroll',
  ],
  languageVersions: ['CL1.1', 'CL1.2', 'CL3.0'],
  hasImages: true,
  hasOutOfOrderQueues: true,
  nvidiaArch: arch,
});

import type { DeviceTraits } from '../device/device';
import { maxGroupSize } from './architectures';
import { compilerExtensions, compilerFeatures } from './driver-macros';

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
  extensions: [...compilerExtensions, 'cl_nv_compiler_options'],
  languageVersions: ['CL1.1', 'CL1.2', 'CL3.0'],
  defaultLanguageVersion: 'CL3.0',
  languageFeatures: compilerFeatures,
  hasImages: true,
  hasOutOfOrderQueues: true,
  nvidiaArch: arch,
});

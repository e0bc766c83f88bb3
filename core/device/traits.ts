import type { DeviceInfo, DeviceTraits, DeviceType } from './device';
import { versionIn } from './info';

const numberOf = (info: DeviceInfo, name: string) => Number(info[name] ?? 0);

function listOf(info: DeviceInfo, name: string): string[] {
  const value = info[name];
  return Array.isArray(value) ? value.map(String) : [];
}

export function deviceTypeOf(info: DeviceInfo): DeviceType {
  // Oclgrind claims to be every type at once.
  if (info.CL_PLATFORM_NAME === 'Oclgrind') return 'Emulator';
  const claimed = listOf(info, 'CL_DEVICE_TYPE');
  const types = ['GPU', 'CPU', 'Accelerator'] as const;
  return types.find((type) => claimed.includes(`CL_DEVICE_TYPE_${type.toUpperCase()}`)) ?? 'Other';
}

function languageVersionsOf(info: DeviceInfo): string[] {
  const listed = listOf(info, 'CL_DEVICE_OPENCL_C_ALL_VERSIONS').map(versionIn);
  const newest = versionIn(String(info.CL_DEVICE_OPENCL_C_VERSION));
  // -cl-std has no value for OpenCL C 1.0.
  return [...new Set([...listed, ...[1.1, 1.2, 2].filter((version) => version <= newest)])]
    .filter((version) => version > 1)
    .sort((a, b) => a - b)
    .map((version) => `CL${version.toFixed(1)}`);
}

export function traitsOf(info: DeviceInfo): DeviceTraits {
  const extensions = listOf(info, 'CL_DEVICE_EXTENSIONS');
  const queue = [...listOf(info, 'CL_DEVICE_QUEUE_ON_HOST_PROPERTIES'), ...listOf(info, 'CL_DEVICE_QUEUE_PROPERTIES')];
  const major = numberOf(info, 'CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV');
  const minor = numberOf(info, 'CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV');
  const languageVersions = languageVersionsOf(info);
  const isPocl = info.CL_PLATFORM_NAME === 'Portable Computing Language';
  const isNvidia = extensions.includes('cl_nv_compiler_options');
  return {
    maxGroupSize: numberOf(info, 'CL_DEVICE_MAX_WORK_GROUP_SIZE'),
    maxItemSizes: listOf(info, 'CL_DEVICE_MAX_WORK_ITEM_SIZES').map(Number),
    localBytes: numberOf(info, 'CL_DEVICE_LOCAL_MEM_SIZE'),
    constantBufferBytes: numberOf(info, 'CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE'),
    maxAllocationBytes: numberOf(info, 'CL_DEVICE_MAX_MEM_ALLOC_SIZE'),
    globalBytes: numberOf(info, 'CL_DEVICE_GLOBAL_MEM_SIZE'),
    computeUnits: numberOf(info, 'CL_DEVICE_MAX_COMPUTE_UNITS'),
    extensions,
    languageVersions,
    ...((isPocl || isNvidia) && languageVersions.includes('CL3.0') && { defaultLanguageVersion: 'CL3.0' }),
    languageFeatures: listOf(info, 'CL_DEVICE_OPENCL_C_FEATURES').map((feature) => feature.replace(/ .*/, '')),
    ...(deviceTypeOf(info) === 'Emulator' && { isEmulator: true }),
    hasImages: info.CL_DEVICE_IMAGE_SUPPORT === true,
    hasOutOfOrderQueues: queue.includes('CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE'),
    ...(isNvidia && major > 0 && { nvidiaArch: `sm_${major}${minor}` }),
  };
}

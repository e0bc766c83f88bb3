// The specification's names for the bits and enumerators that info queries return.
import { flags, listOf, oneOf, trueFields } from './decoders';

export const deviceType = flags('CL_DEVICE_TYPE_', 'DEFAULT CPU GPU ACCELERATOR CUSTOM');

export const floatConfig = flags(
  'CL_FP_',
  'DENORM INF_NAN ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF FMA SOFT_FLOAT CORRECTLY_ROUNDED_DIVIDE_SQRT',
);

export const execution = flags('CL_EXEC_', 'KERNEL NATIVE_KERNEL');

export const queue = flags('CL_QUEUE_', 'OUT_OF_ORDER_EXEC_MODE_ENABLE PROFILING_ENABLE ON_DEVICE ON_DEVICE_DEFAULT');

export const deviceEnqueue = flags('CL_DEVICE_QUEUE_', 'SUPPORTED REPLACEABLE_DEFAULT');

export const svm = flags('CL_DEVICE_SVM_', 'COARSE_GRAIN_BUFFER FINE_GRAIN_BUFFER FINE_GRAIN_SYSTEM ATOMICS');

export const atomics = flags(
  'CL_DEVICE_ATOMIC_',
  'ORDER_RELAXED ORDER_ACQ_REL ORDER_SEQ_CST SCOPE_WORK_ITEM SCOPE_WORK_GROUP SCOPE_DEVICE SCOPE_ALL_DEVICES',
);

export const affinityDomain = flags(
  'CL_DEVICE_AFFINITY_DOMAIN_',
  'NUMA L4_CACHE L3_CACHE L2_CACHE L1_CACHE NEXT_PARTITIONABLE',
);

export const commandBuffer = flags(
  'CL_COMMAND_BUFFER_CAPABILITY_',
  'KERNEL_PRINTF DEVICE_SIDE_ENQUEUE SIMULTANEOUS_USE OUT_OF_ORDER MULTIPLE_QUEUE',
  '_KHR',
);

export const mutableDispatch = flags(
  'CL_MUTABLE_DISPATCH_',
  'GLOBAL_OFFSET GLOBAL_SIZE LOCAL_SIZE ARGUMENTS EXEC_INFO',
  '_KHR',
);

export const dotProduct = flags('CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_', '4x8BIT_PACKED 4x8BIT', '_KHR');

export const dotProductAcceleration = trueFields([
  'signed',
  'unsigned',
  'mixed signedness',
  'saturating signed',
  'saturating unsigned',
  'saturating mixed signedness',
]);

export const termination = flags('CL_DEVICE_TERMINATE_CAPABILITY_', 'CONTEXT', '_KHR');

export const unifiedMemory = flags(
  'CL_UNIFIED_SHARED_MEMORY_',
  'ACCESS ATOMIC_ACCESS CONCURRENT_ACCESS CONCURRENT_ATOMIC_ACCESS',
  '_INTEL',
);

export const intelFeatures = flags('CL_DEVICE_FEATURE_FLAG_', 'DP4A DPAS', '_INTEL');

export const cacheType = oneOf({ 0: 'CL_NONE', 1: 'CL_READ_ONLY_CACHE', 2: 'CL_READ_WRITE_CACHE' });

export const localMemoryType = oneOf({ 0: 'CL_NONE', 1: 'CL_LOCAL', 2: 'CL_GLOBAL' });

export const partitions = listOf(8, {
  0x1086: 'CL_DEVICE_PARTITION_EQUALLY',
  0x1087: 'CL_DEVICE_PARTITION_BY_COUNTS',
  0x1088: 'CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN',
  0x4052: 'CL_DEVICE_PARTITION_BY_NAMES_INTEL',
});

export const memoryHandles = listOf(4, {
  0x2060: 'CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR',
  0x2061: 'CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR',
  0x2062: 'CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR',
  0x2063: 'CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR',
  0x2064: 'CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR',
  0x2065: 'CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR',
  0x2066: 'CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR',
  0x2067: 'CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR',
});

export const semaphoreTypes = listOf(4, { 1: 'CL_SEMAPHORE_TYPE_BINARY_KHR' });

export const semaphoreHandles = listOf(4, {
  0x2055: 'CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR',
  0x2056: 'CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR',
  0x2057: 'CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR',
  0x2058: 'CL_SEMAPHORE_HANDLE_SYNC_FD_KHR',
  0x2059: 'CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR',
});

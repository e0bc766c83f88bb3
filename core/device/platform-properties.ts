import { integer, namedVersions, text, version, words } from './decoders';
import * as names from './enumerations';
import { group } from './property';

// prettier-ignore
export const platformProperties = [
  ...group('Platform', [
    ['CL_PLATFORM_NAME', 0x0902, text, 'Name'],
    ['CL_PLATFORM_VENDOR', 0x0903, text, 'Vendor'],
    ['CL_PLATFORM_VERSION', 0x0901, text, 'Version'],
    ['CL_PLATFORM_NUMERIC_VERSION', 0x0906, version, 'Numeric version', { since: 3, extension: 'cl_khr_extended_versioning' }],
    ['CL_PLATFORM_PROFILE', 0x0900, text, 'Profile'],
    ['CL_PLATFORM_ICD_SUFFIX_KHR', 0x0920, text, 'Function suffix', { extension: 'cl_khr_icd' }],
    ['CL_PLATFORM_HOST_TIMER_RESOLUTION', 0x0905, integer, 'Host timer resolution', { since: 2.1, unit: 'ns' }],
    ['CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR', 0x2044, names.memoryHandles, 'Memory imports', { extension: 'cl_khr_external_memory' }],
    ['CL_PLATFORM_SEMAPHORE_TYPES_KHR', 0x2036, names.semaphoreTypes, 'Semaphore types', { extension: 'cl_khr_semaphore' }],
    ['CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR', 0x2037, names.semaphoreHandles, 'Semaphore imports', { extension: 'cl_khr_external_semaphore' }],
    ['CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR', 0x2038, names.semaphoreHandles, 'Semaphore exports', { extension: 'cl_khr_external_semaphore' }],
    ['CL_PLATFORM_EXTENSIONS', 0x0904, words, 'Extensions'],
    ['CL_PLATFORM_EXTENSIONS_WITH_VERSION', 0x0907, namedVersions, 'Extension versions', { since: 3, extension: 'cl_khr_extended_versioning' }],
  ]),
];

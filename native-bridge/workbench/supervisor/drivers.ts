import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { isFile } from '../../common/files/read';
import { pathFolders } from '../../common/process/search-path';

/** Something that a worker can load. Each gets workers of its own, so that one that crashes takes no other down. */
export interface Driver {
  name: string;
  /** The one library that the system's loader is shown. */
  icd?: string;
  /** A library that stands in for the system's loader. */
  library?: string;
  isEmulator?: boolean;
}

function readOrNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The same library can be registered twice, under two of its version's names. */
const identity = (icd: string) =>
  icd.includes('/') ? (readOrNothing(() => realpathSync(icd)) ?? icd) : icd.replace(/\.so[.\d]*$/, '');

/** As the loaders of the Khronos Group and ocl-icd find them. */
function registeredDrivers(environment: NodeJS.ProcessEnv): Driver[] {
  const vendors = environment.OPENCL_VENDOR_PATH || '/etc/OpenCL/vendors';
  const asked = environment.OCL_ICD_VENDORS || vendors;
  const listed = readOrNothing(() => readdirSync(asked))
    ?.sort()
    .map((name) => join(asked, name));
  const files = (listed ?? [isFile(asked) ? asked : join(vendors, asked)]).filter((path) => path.endsWith('.icd'));
  const libraries = [
    ...(environment.OCL_ICD_FILENAMES?.split(delimiter) ?? []),
    ...(listed || !/\.so\b/.test(asked) ? [] : [asked]),
  ];
  const drivers = [
    ...libraries.map((icd) => ({ name: basename(icd), icd })),
    ...files.map((file) => ({
      name: basename(file),
      icd: readOrNothing(() => readFileSync(file, 'utf8').trim()) ?? '',
    })),
  ];
  return drivers
    .filter(
      ({ icd }, index) =>
        icd &&
        !icd.includes('oclgrind') &&
        drivers.findIndex((other) => identity(other.icd) === identity(icd)) === index,
    )
    .map(({ name, icd }) => ({ name, icd: icd.includes('/') ? resolve(icd) : icd }));
}

/** Oclgrind's runtime lies beside its program, and is seldom registered as a platform. */
function findEmulator(environment: NodeJS.ProcessEnv): Driver | undefined {
  const names: Partial<Record<NodeJS.Platform, string>> = { win32: 'oclgrind-rt.dll', darwin: 'liboclgrind-rt.dylib' };
  const program = process.platform === 'win32' ? 'oclgrind.exe' : 'oclgrind';
  const library = pathFolders(environment)
    .map((folder) => join(folder, program))
    .filter(isFile)
    .map((path) => dirname(dirname(realpathSync(path))))
    .flatMap((prefix) =>
      ['lib/oclgrind', 'lib', 'lib64'].map((folder) =>
        join(prefix, folder, names[process.platform] ?? 'liboclgrind-rt.so'),
      ),
    )
    .find(isFile);
  return library === undefined ? undefined : { name: 'Oclgrind', library, isEmulator: true };
}

/** The emulator comes last, so that installing it changes no device's index. */
export function findDrivers(environment = process.env): Driver[] {
  const emulator = findEmulator(environment);
  const real = process.platform === 'linux' ? registeredDrivers(environment) : [{ name: "the system's OpenCL" }];
  return emulator ? [...real, emulator] : real;
}

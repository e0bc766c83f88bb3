import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { emulatorEnvironment } from './emulator-environment';
import type { Driver } from './drivers';

const forMalloc = {
  // Otherwise each thread that has run a compiler keeps a heap of its own.
  MALLOC_ARENA_MAX: '1',
  // Otherwise the limit rises, and a compiler's largest blocks stay in the heap once freed.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 17),
};

function forNvidia(folder: string, asked: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    // A context opens in half the time, and one queue's kernels run in turn however many connections there are.
    CUDA_DEVICE_MAX_CONNECTIONS: asked.CUDA_DEVICE_MAX_CONNECTIONS ?? '1',
    // With no cache the driver compiles its own kernels for seconds. An empty one that dies with the worker keeps nothing either.
    ...(asked.CUDA_CACHE_DISABLE === '1' && {
      CUDA_CACHE_DISABLE: undefined,
      CUDA_CACHE_PATH: join(folder, 'nvidia-cache'),
      CLPAD_CACHE_STARTS_EMPTY: '1',
    }),
  };
}

/** The environment in which the system's loader sees this driver alone. */
function isolate({ icd }: Driver, folder: string): NodeJS.ProcessEnv {
  if (icd === undefined) return {};
  const vendors = join(folder, 'vendors');
  mkdirSync(vendors);
  writeFileSync(join(vendors, 'driver.icd'), `${icd}\n`);
  return { OCL_ICD_VENDORS: `${vendors}/`, OCL_ICD_FILENAMES: undefined };
}

/** What a driver's worker gets beside this process's environment. `folder` is the worker's own. */
export const workerEnvironment = (driver: Driver, folder: string, asked = process.env): NodeJS.ProcessEnv => ({
  ...forMalloc,
  ...forNvidia(folder, asked),
  ...isolate(driver, folder),
  ...(driver.isEmulator && emulatorEnvironment(folder)),
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import builtinsSource from '../../../assets/kernels/emulator-builtins.cl';
import trackingSource from '../../../assets/kernels/emulator-tracking.cl';

const builtinsName = 'builtins.h';

/** The emulator's own settings. None is inherited: one could skip groups, or send the reports elsewhere. */
export function emulatorEnvironment(workerFolder: string): NodeJS.ProcessEnv {
  writeFileSync(join(workerFolder, builtinsName), builtinsSource + trackingSource);
  const inherited = Object.keys(process.env).filter((name) => /^OCLGRIND_(?!PCH_DIR)/.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    OCLGRIND_BUILD_OPTIONS: `-include ${builtinsName}`,
    // It counts reports over the life of the process, and falls silent at the limit.
    OCLGRIND_MAX_ERRORS: String(2 ** 32 - 1),
    // As much as any real device has, so that the same pad runs here.
    OCLGRIND_GLOBAL_MEM_SIZE: String(2 ** 31 - 1),
    OCLGRIND_LOCAL_MEM_SIZE: String(2 ** 21),
    OCLGRIND_CONSTANT_MEM_SIZE: String(2 ** 21),
    OCLGRIND_MAX_WGSIZE: '4096',
    // It keeps state for each thread that calls it: see worker/check/switches.ts.
    UV_THREADPOOL_SIZE: '1',
  };
}

// Environments that decide which OpenCL drivers a test sees.
import { copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { intelPrefix } from '../scripts/setup/intel.mjs';

const vendors = '/etc/OpenCL/vendors';

/** The system's drivers without Mesa's, which are slow to list and have no device unless one is switched on. */
export function usualDrivers(): Record<string, string> {
  if (process.env.OCL_ICD_VENDORS || !existsSync(vendors)) return {};
  const folder = mkdtempSync(join(tmpdir(), 'clpad-vendors-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const name of readdirSync(vendors))
    if (!/mesa|rusticl/.test(name)) copyFileSync(join(vendors, name), join(folder, name));
  return { OCL_ICD_VENDORS: `${folder}/` };
}

/** rusticl on llvmpipe alone: no doubles, loops cut at 65,535 turns, and a clock that stands still. */
export const rusticlOnly = { OCL_ICD_VENDORS: join(vendors, 'rusticl.icd'), RUSTICL_ENABLE: 'llvmpipe', LP_CL: '1' };

/** Intel's CPU runtime alone. It needs a newer libstdc++ than Node loads. */
export const intelOnly = {
  OCL_ICD_VENDORS: join(intelPrefix, 'etc/OpenCL/vendors/intel-ocl-cpu.icd'),
  LD_LIBRARY_PATH: `${intelPrefix}/lib:${intelPrefix}/lib/intel-ocl-cpu`,
  LD_PRELOAD: join(intelPrefix, 'lib/libstdc++.so.6'),
};

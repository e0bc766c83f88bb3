import { loadOpenCl, tryCallAside } from './api';

export const allDeviceTypes = 0xffffffff;

/** Pays for a driver's first calls on another thread. Whatever fails here fails again when devices are listed. */
export async function startDriver(library?: string): Promise<void> {
  try {
    loadOpenCl(library);
  } catch {
    return;
  }
  const platform = new BigUint64Array(1);
  if ((await tryCallAside('clGetPlatformIDs', 1, platform, null)) !== 0) return;
  await tryCallAside('clGetDeviceIDs', platform[0] ?? null, allDeviceTypes, 0, null, new Uint32Array(1));
}

import { handleArray, tryCallAside } from '../../opencl/api';
import type { ClDevice } from '../../opencl/device';
import { nativeLibrary } from '../../opencl/native';
import { dispose } from '../../opencl/owned';

export type Switch = 'DATA_RACES' | 'UNINITIALIZED' | 'INST_COUNTS' | 'QUICK';

function setVariable(name: string, value: string): void {
  process.env[name] = value;
  // Windows' C runtime keeps a copy of the environment.
  if (process.platform === 'win32') nativeLibrary('ucrtbase.dll', { _putenv: 'i:s' })('_putenv')(`${name}=${value}`);
}

/** Turns on what Oclgrind reads when it makes a context or starts a launch, until disposed of. */
export function switchOn(switches: Record<Switch, boolean>): Disposable {
  const restorers = Object.entries(switches).map(([name, isOn]) => {
    setVariable(`OCLGRIND_${name}`, isOn ? '1' : '0');
    return { [Symbol.dispose]: () => setVariable(`OCLGRIND_${name}`, '0') };
  });
  return { [Symbol.dispose]: () => dispose(...restorers) };
}

/**
 * The tracker of uninitialised values works only on a thread that has made a context with it, and crashes on any other.
 * This makes one on the single thread that runs our blocking calls, and gives the function that releases it there.
 */
export async function prepareCallingThread(device: ClDevice): Promise<() => Promise<unknown>> {
  const context = await tryCallAside<bigint>('clCreateContext', null, 1, handleArray([device]), null, null, null);
  return () => tryCallAside('clReleaseContext', context);
}

import { handleArray, tryCallAside } from '../../opencl/api';
import type { ClDevice } from '../../opencl/device';
import { nativeLibrary } from '../../opencl/native';

function setVariable(name: string, value?: string): void {
  if (value === undefined) delete process.env[name];
  else process.env[name] = value;
  // Windows' C runtime keeps a copy of the environment.
  if (process.platform === 'win32')
    nativeLibrary('ucrtbase.dll', { _putenv: 'i:s' })('_putenv')(`${name}=${value ?? ''}`);
}

/** Sets what Oclgrind reads when it builds, makes a context or starts a launch, until disposed of. */
export function switchOn(switches: Record<string, boolean | string>): Disposable {
  const chosen = Object.entries(switches).filter(([, value]) => value);
  const earlier = chosen.map(([name]) => [`OCLGRIND_${name}`, process.env[`OCLGRIND_${name}`]] as const);
  for (const [name, value] of chosen) setVariable(`OCLGRIND_${name}`, value === true ? '1' : String(value));
  return { [Symbol.dispose]: () => earlier.forEach(([name, value]) => setVariable(name, value)) };
}

/** These options take effect before our own header, which a program's do not. */
export const addBuildOptions = (options: string) =>
  switchOn({ BUILD_OPTIONS: `${process.env.OCLGRIND_BUILD_OPTIONS ?? ''} ${options}` });

/**
 * The tracker of uninitialised values works only on a thread that has made a context with it, and crashes on any other.
 * This makes one on the single thread that runs our blocking calls, and gives the function that releases it there.
 */
export async function prepareCallingThread(device: ClDevice): Promise<() => Promise<unknown>> {
  const context = await tryCallAside<bigint>('clCreateContext', null, 1, handleArray([device]), null, null, null);
  return () => tryCallAside('clReleaseContext', context);
}

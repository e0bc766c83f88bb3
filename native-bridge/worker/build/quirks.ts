// Where drivers' compilers differ. docs/drivers.md says how each was found.
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { assemblerFlags } from '../../../core/build/options';
import type { DeviceSession } from '../../opencl/session';

export interface Quirks {
  isNvidia: boolean;
  /** Programs made from the same text are one loaded library, with one set of program-scope variables. */
  sharesVariablesOfEqualPrograms: boolean;
  /** Linking or loading a program may run its constructors. Intel's CPU runtime does. */
  mayRunCodeWhenLinking: boolean;
  /** A fixed, relative name lets a driver's cache answer across processes. Apple compiles in another process. */
  includeFolder: string;
  linkFlags(flags: readonly string[]): string[];
  /** Whether a build failed only because argument information was asked for. */
  brokeOnArgInfo(log: string): boolean;
  /** Text to append so that a build gives its whole log. */
  logSuffix(): string;
  /** The name that the user wrote, for a kernel or an argument. */
  userName(this: void, name: string): string;
}

export function quirksOf({ device, traits, type }: DeviceSession): Quirks {
  const isPocl = device.info.CL_PLATFORM_NAME === 'Portable Computing Language';
  const isNvidia = traits.extensions.includes('cl_nv_compiler_options');
  return {
    isNvidia,
    sharesVariablesOfEqualPrograms: isPocl,
    // A GPU's code cannot run on the host. Of the rest, only those that have been tried are trusted.
    mayRunCodeWhenLinking:
      type !== 'GPU' && type !== 'Emulator' && !isPocl && device.info.CL_PLATFORM_NAME !== 'rusticl',
    // Not `include`: Oclgrind and Intel take that for a system folder, and drop every warning from it.
    includeFolder: process.platform === 'darwin' ? resolve('headers') : 'headers',
    // PoCL keeps argument names only if the link asks too, and Intel refuses that flag there.
    linkFlags: (flags) => [...(isPocl ? ['-cl-kernel-arg-info'] : []), ...assemblerFlags(flags)],
    // For a kernel with no arguments, NVIDIA's compiler describes them in PTX that its own assembler refuses.
    brokeOnArgInfo: (log) => isNvidia && /ptx input.*Parsing error near '}'/.test(log),
    // NVIDIA's cache answers a text that it has seen with no warnings, and PTX that it has seen with no report.
    logSuffix: () => (isNvidia ? `// ${randomUUID()}` : ''),
    // PoCL renames whatever matches a built-in.
    userName: (name) => (isPocl ? name.replace(/^_cl_/, '') : name),
  };
}

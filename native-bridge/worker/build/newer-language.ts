import { needsNewerLanguage } from '../../../core/language/fixes/language-version';
import type { DeviceTraits } from '../../../core/device/device';
import { ClError } from '../../opencl/errors';
import { dispose } from '../../opencl/owned';
import type { Program } from '../../opencl/program';
import { takeOutput } from '../output';
import type { Compiled, Compiler, Recipe } from './compiler';

/** Oclgrind finds an undefined function only when a kernel is made. */
function hasWorkingKernels(program: Program): boolean {
  try {
    for (const name of program.kernelNames) dispose(program.createKernel(name));
    return true;
  } catch (error) {
    if (!(error instanceof ClError)) throw error;
    takeOutput();
    return false;
  }
}

/**
 * PoCL, Oclgrind and NVIDIA take `-cl-std=CL2.0` without listing it, and implement part of it. When a build fails for
 * want of a newer language, this tries it, and gives traits that list it if it helps this program.
 */
export async function traitsWithNewerLanguage(
  compiler: Compiler,
  recipe: Recipe,
  failed: Compiled,
): Promise<DeviceTraits> {
  const { traits } = compiler.session;
  const isWorthTrying = !traits.languageVersions.includes('CL2.0') && !recipe.flags.includes('-cl-std=CL2.0');
  if (!isWorthTrying || !failed.diagnostics.some(needsNewerLanguage)) return traits;
  const flags = [...recipe.flags.filter((flag) => !flag.startsWith('-cl-std=')), '-cl-std=CL2.0'];
  const tried = await compiler.make({ ...recipe, flags });
  using program = tried.program;
  // Other mistakes in the source are no reason to withhold the advice.
  const errors = tried.diagnostics.filter(({ severity, file }) => severity === 'error' && file);
  const helps = tried.error
    ? errors.length > 0 && !errors.some(needsNewerLanguage)
    : !program || hasWorkingKernels(program);
  return helps ? { ...traits, languageVersions: [...traits.languageVersions, 'CL2.0'] } : traits;
}

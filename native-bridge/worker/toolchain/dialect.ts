// Makes clang read a program as NVIDIA's driver does.
import builtIns from '../../../assets/kernels/offline-builtins.cl';
import {
  compilerExtensions,
  compilerFeatures,
  driverMacros,
  isLeftUndefined,
} from '../../../core/nvidia/driver-macros';
import { Refusal } from '../../../core/outcome';

export function refuseOtherLanguages(flags: readonly string[]): void {
  const standard = flags.findLast((flag) => flag.startsWith('-cl-std='));
  if (standard?.includes('++'))
    throw new Refusal(
      `NVIDIA's compiler does not build C++ for OpenCL (${standard}), so neither does the offline target.`,
      {
        status: 'build-failed',
      },
    );
}

/** They go before the user's own, which override them. */
export const dialectFlags = [
  '-cl-std=CL3.0',
  // `asm` and `typeof`.
  '-fgnu-keywords',
  // These were only warnings in the clang that the driver has.
  '-Wno-error=int-conversion',
  '-Wno-error=implicit-int',
  '-Xclang',
  `-cl-ext=-all,${[...compilerExtensions, ...compilerFeatures].map((name) => `+${name}`).join()}`,
];

/** clang declares a built-in at its first use, and only if the macro for its feature is still defined then. */
const guardsBuiltIns = (name: string) => /^(?:cl_|__opencl_c_)/.test(name);

/** The header that goes before a program made of `texts`. `language` is 300 for OpenCL C 3.0. */
export function preludeFor(language: number, texts: readonly string[]): string {
  const defined = driverMacros(language);
  const mentioned = new Set(texts.flatMap((text) => text.match(/\b(?:cl_|__)\w+/g) ?? []));
  const foreign = [...mentioned].filter((name) => isLeftUndefined(name, defined));
  return [
    '#pragma clang system_header',
    // OpenCL C 1.1 has no `static`.
    '#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable',
    builtIns,
    '#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : disable',
    // Declaring every built-in takes longer than most programs do, so it is only for one that needs it.
    ...foreign.filter(guardsBuiltIns).map((name) => `#ifdef ${name}\n#include <opencl-c.h>\n#endif`),
    ...foreign.map((name) => `#undef ${name}`),
    // This lets a program enable an extension that clang has not heard of.
    ...compilerExtensions.map(
      (name) =>
        `#ifndef ${name}\n#pragma OPENCL EXTENSION ${name} : begin\n#pragma OPENCL EXTENSION ${name} : end\n#endif`,
    ),
    ...Object.entries(defined).map(([name, value]) => `#undef ${name}\n#define ${name} ${value}`),
    '',
  ].join('\n');
}

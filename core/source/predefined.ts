import type { DeviceTraits } from '../device/device';
import { asDriverDefines } from '../nvidia/driver-macros';
import { integerLimits } from './built-in-constants';

export type LanguageTraits = Pick<
  DeviceTraits,
  'extensions' | 'languageVersions' | 'languageFeatures' | 'defaultLanguageVersion' | 'hasImages' | 'nvidiaArch'
>;

const specifiedVersions = ['CL1.0', 'CL1.1', 'CL1.2', 'CL2.0', 'CL3.0'];

/** 120 for `CL1.2`. */
export function versionNumber(version: string): number {
  const [, major = '1', minor = '2'] = /(\d)\.(\d)/.exec(version) ?? [];
  return Number(major) * 100 + Number(minor) * 10;
}

/** The language version that options ask for. Without `-cl-std`, the specification says the newest 1.x. */
function languageVersion(traits: LanguageTraits, options: readonly string[]): number {
  const asked = options.findLast((option) => option.startsWith('-cl-std='));
  return versionNumber(
    asked ??
      traits.defaultLanguageVersion ??
      traits.languageVersions.findLast((version) => version.startsWith('CL1')) ??
      'CL1.2',
  );
}

/** No compiler defines this. It tells the typer what the options and the device make of a literal such as `0.5`. */
const singlePrecisionMacro = '__CLPAD_FLOAT_LITERALS__';

export const hasSinglePrecisionLiterals = (macros: ReadonlyMap<string, unknown>) => macros.has(singlePrecisionMacro);

/** The macros that a device's compiler defines before it reads the first line. */
export function predefinedMacros(traits: LanguageTraits, options: readonly string[]): Record<string, string> {
  const flags = [
    ...traits.extensions,
    '__ENDIAN_LITTLE__',
    '__clang__',
    ...(traits.hasImages ? ['__IMAGE_SUPPORT__'] : []),
    ...(options.includes('-cl-fast-relaxed-math') ? ['__FAST_RELAXED_MATH__'] : []),
  ];
  if (options.includes('-cl-single-precision-constant') || !traits.extensions.includes('cl_khr_fp64'))
    flags.push(singlePrecisionMacro);
  const language = languageVersion(traits, options);
  if (language >= 200) flags.push(...(traits.languageFeatures ?? []));
  const macros = {
    ...Object.fromEntries(flags.map((name) => [name, '1'])),
    ...Object.fromEntries(
      specifiedVersions.map((version) => [
        `CL_VERSION_${version.slice(2).replace('.', '_')}`,
        `${versionNumber(version)}`,
      ]),
    ),
    ...integerLimits,
    __OPENCL_VERSION__: String(Math.max(120, ...traits.languageVersions.map(versionNumber))),
    __OPENCL_C_VERSION__: String(language),
    '__kernel_exec(X, type)': '__kernel __attribute__((work_group_size_hint(X, 1, 1)))',
    'kernel_exec(X, type)': '__kernel_exec(X, type)',
  };
  return traits.nvidiaArch ? asDriverDefines(macros) : macros;
}

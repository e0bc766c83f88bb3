// The macros of NVIDIA's compiler, as driver 580 defines them. It is a changed clang 7.

/** The driver lists other extensions too, and defines no macro for them. */
export const compilerExtensions = [
  'cl_clang_storage_class_specifiers',
  'cl_khr_3d_image_writes',
  'cl_khr_byte_addressable_store',
  'cl_khr_fp64',
  'cl_khr_global_int32_base_atomics',
  'cl_khr_global_int32_extended_atomics',
  'cl_khr_icd',
  'cl_khr_int64_base_atomics',
  'cl_khr_int64_extended_atomics',
  'cl_khr_local_int32_base_atomics',
  'cl_khr_local_int32_extended_atomics',
  'cl_nv_pragma_unroll',
];

/** Defined in OpenCL C 3.0 only. */
export const compilerFeatures = [
  '__opencl_c_3d_image_writes',
  '__opencl_c_fp64',
  '__opencl_c_images',
  '__opencl_c_int64',
];

const flags = ['__IMAGE_SUPPORT__', '__NVPTX__', '__PTX__', '__LP64__', '_LP64', '__llvm__', ...compilerExtensions];

/** What sets NVIDIA's compiler apart from others. `language` is 300 for OpenCL C 3.0. */
export const driverMacros = (language: number): Record<string, string> => ({
  ...Object.fromEntries([...flags, ...(language >= 300 ? compilerFeatures : [])].map((name) => [name, '1'])),
  __OPENCL_VERSION__: String(language),
  __NV_CL_C_VERSION: String(language),
  __ROUNDING_MODE__: 'rte',
  // Even with -cl-fast-relaxed-math.
  __FINITE_MATH_ONLY__: '0',
  __clang_major__: '7',
  __clang_minor__: '0',
  __clang_patchlevel__: '1',
  FP_ILOGBNAN: '(-2147483647-1)',
});

/** The families of macros that a newer clang, or the driver's list of extensions, has and its compiler lacks. */
const foreign = [
  /^(?:cl_|__cl_clang_|__opencl_c_)/,
  /^__(?:CUDA_ARCH|ELF|GNUC|GNUC_MINOR|GNUC_PATCHLEVEL|NO_MATH_ERRNO|BITINT_MAXWIDTH)__$/,
  /^__(?:(?:BOOL|SHRT|LONG|LLONG)_WIDTH__|GXX_ABI_VERSION|GCC_(?:CON|DE)STRUCTIVE_SIZE|half)$/,
  /^__(?:FPCLASS_|MEMORY_SCOPE_|STDC_EMBED_|clang_\w*literal_encoding__$)/,
];

/** Whether NVIDIA's compiler is known to leave a name undefined. */
export const isLeftUndefined = (name: string, defined: Record<string, string>) =>
  !Object.hasOwn(defined, name) && foreign.some((family) => family.test(name));

/** Corrects the macros that follow from a device's description to those that NVIDIA's compiler has. */
export function asDriverDefines(macros: Record<string, string>): Record<string, string> {
  const defined = driverMacros(Number(macros.__OPENCL_C_VERSION__));
  return {
    ...Object.fromEntries(Object.entries(macros).filter(([name]) => !isLeftUndefined(name, defined))),
    ...defined,
  };
}

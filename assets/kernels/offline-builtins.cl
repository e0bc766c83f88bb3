// Built-ins that libclc lacks for NVIDIA, or that clang cannot compile for it. The offline target puts this
// ahead of the program and its defines.

#define CLPAD_BUILTIN static inline __attribute__((overloadable, always_inline, nodebug, unused))

#define CLPAD_VECTORS(f)                                                                \
  CLPAD_BUILTIN float2 f(float2 x) { return (float2)(f(x.lo), f(x.hi)); }               \
  CLPAD_BUILTIN float3 f(float3 x) { return (float3)(f(x.xy), f(x.z)); }                \
  CLPAD_BUILTIN float4 f(float4 x) { return (float4)(f(x.lo), f(x.hi)); }               \
  CLPAD_BUILTIN float8 f(float8 x) { return (float8)(f(x.lo), f(x.hi)); }               \
  CLPAD_BUILTIN float16 f(float16 x) { return (float16)(f(x.lo), f(x.hi)); }

#define CLPAD_NATIVE(f, value)                     \
  CLPAD_BUILTIN float f(float x) { return value; } \
  CLPAD_VECTORS(f)

CLPAD_NATIVE(native_sin, __nvvm_sin_approx_f(x))
CLPAD_NATIVE(native_cos, __nvvm_cos_approx_f(x))
CLPAD_NATIVE(native_tan, __nvvm_div_approx_f(native_sin(x), native_cos(x)))
CLPAD_NATIVE(native_exp2, __nvvm_ex2_approx_f(x))
CLPAD_NATIVE(native_exp, native_exp2(x * M_LOG2E_F))
CLPAD_NATIVE(native_exp10, native_exp2(x * (M_LN10_F / M_LN2_F)))
CLPAD_NATIVE(native_log2, __nvvm_lg2_approx_f(x))
CLPAD_NATIVE(native_log, native_log2(x) * M_LN2_F)
CLPAD_NATIVE(native_log10, native_log2(x) * (M_LN2_F / M_LN10_F))

#define CLPAD_POWR(type) \
  CLPAD_BUILTIN type native_powr(type x, type y) { return native_exp2(y * native_log2(x)); }

CLPAD_POWR(float)
CLPAD_POWR(float2)
CLPAD_POWR(float3)
CLPAD_POWR(float4)
CLPAD_POWR(float8)
CLPAD_POWR(float16)

// libclc's get_global_id has no offset either.
CLPAD_BUILTIN size_t get_global_offset(uint dimension __attribute__((unused))) { return 0; }

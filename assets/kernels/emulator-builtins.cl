// Oclgrind 21.10 reads garbage for every lane but the first when these take a vector and a scalar.
// The test below is for its own header, which comes after this one in language versions that it has not precompiled.
#if defined(CLK_LOCAL_MEM_FENCE) && __OPENCL_C_VERSION__ >= 120

// Inlined without lines of its own, so that a report names the user's call.
#define CLPAD_REPLACE extern inline __attribute__((overloadable, always_inline, gnu_inline, nodebug))
#define CLPAD_INTEGER(T, N)                                           \
  CLPAD_REPLACE T##N min(T##N _v, T _s) { return min(_v, (T##N)_s); } \
  CLPAD_REPLACE T##N max(T##N _v, T _s) { return max(_v, (T##N)_s); } \
  CLPAD_REPLACE T##N clamp(T##N _v, T _s, T _t) { return clamp(_v, (T##N)_s, (T##N)_t); }
#define CLPAD_FLOAT(T, N) CLPAD_REPLACE T##N ldexp(T##N _v, int _s) { return ldexp(_v, (int##N)_s); }
#define CLPAD_WIDTHS(F, T) F(T, 2) F(T, 3) F(T, 4) F(T, 8) F(T, 16)

CLPAD_WIDTHS(CLPAD_INTEGER, char)
CLPAD_WIDTHS(CLPAD_INTEGER, uchar)
CLPAD_WIDTHS(CLPAD_INTEGER, short)
CLPAD_WIDTHS(CLPAD_INTEGER, ushort)
CLPAD_WIDTHS(CLPAD_INTEGER, int)
CLPAD_WIDTHS(CLPAD_INTEGER, uint)
CLPAD_WIDTHS(CLPAD_INTEGER, long)
CLPAD_WIDTHS(CLPAD_INTEGER, ulong)
CLPAD_WIDTHS(CLPAD_FLOAT, float)
CLPAD_WIDTHS(CLPAD_FLOAT, double)

#endif

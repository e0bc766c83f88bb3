// Put in front of the data kernels. Each works on one column of a buffer: evenly spaced scalars of one type.
//   SCALAR     the type; IS_FLOAT, IS_HALF and BYTES describe it
//   STRIDE     scalars from one value to the next
//   ON_CPU     a work-item is a thread, which wants a block of its own and no atomics
//   WITH_name  the kernel that is wanted, since each takes a compiler 100 ms

// The host rounds after every operation, and the results must agree to the bit.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#if ON_CPU
#define SHARE(count) (((count) + get_global_size(0) - 1) / get_global_size(0))
#define FOR_EACH(i, count) \
  for (ulong i = get_global_id(0) * SHARE(count), end = min((ulong)(i + SHARE(count)), (ulong)(count)); i < end; i++)
#else
#define FOR_EACH(i, count) for (ulong i = get_global_id(0); i < (count); i += get_global_size(0))
#endif

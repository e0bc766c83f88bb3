// Kernels that do nothing but move memory or multiply. TYPE is a vector of SCALAR.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Reads READS elements for each work-item. Neighbouring work-items read neighbouring elements.
kernel void read_all(global const TYPE *data, global TYPE *sink) {
  const size_t width = get_local_size(0);
  data += get_group_id(0) * width * READS + get_local_id(0);
  TYPE total = 0;
#pragma unroll
  for (int i = 0; i < READS; i++) total += data[i * width];
  // Never true, but the compiler cannot know that.
  if (any(total < (TYPE)0)) *sink = total;
}

#define STEP(a) a = a * scale + offset
#define EIGHT(x) x; x; x; x; x; x; x; x

// 64 multiply-adds of TYPE in each round, in eight chains that do not wait for each other.
kernel void multiply_add(global TYPE *sink, int rounds) {
  const TYPE scale = sink[1], offset = sink[2];
  TYPE a = offset * (SCALAR)get_global_id(0), b = a + 1, c = a + 2, d = a + 3;
  TYPE e = a + 4, f = a + 5, g = a + 6, h = a + 7;
  for (int round = 0; round < rounds; round += 4) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      EIGHT(STEP(a); STEP(b); STEP(c); STEP(d); STEP(e); STEP(f); STEP(g); STEP(h));
    }
  }
  const TYPE total = a + b + c + d + e + f + g + h;
  if (any(total < (TYPE)0)) *sink = total;
}

// All LIVE sums stay in use through the loop,
// and the pad allows only 32 registers. What
// does not fit spills to slow memory.
// Watch Resources as you lower LIVE or raise
// the cap there: fewer spills, but also
// fewer warps at once. No GPU is needed.
kernel void pressure(global const float *in,
                     global float *out,
                     const int n,
                     const int rounds) {
  int i = get_global_id(0);
  float sums[LIVE] = {0};

  for (int r = 0; r < rounds; r++) {
    float value = in[r * n + i];
    // Unrolled, each sum can have a register.
#pragma unroll
    for (int j = 0; j < LIVE; j++)
      sums[j] += value * (j + 1);
  }

  float total = 0;
#pragma unroll
  for (int j = 0; j < LIVE; j++)
    total += sums[j] * sums[j];
  out[i] = total;
}

// Adds up n numbers, in two launches:
// each group makes one partial sum,
// then a single group adds those up.
kernel void sum(global const float *in,
                global float *out,
                local float *sums,
                const int n) {
  int me = get_local_id(0);

  // First, work that needs no sharing.
  float mine = 0;
  int stride = get_global_size(0);
  for (int i = get_global_id(0); i < n; i += stride)
    mine += in[i];
  sums[me] = mine;

  // Then a tree. The barrier is outside
  // the "if": all must reach it.
  for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap)
      sums[me] += sums[me + gap];
  }
  if (me == 0)
    out[get_group_id(0)] = sums[0];
}

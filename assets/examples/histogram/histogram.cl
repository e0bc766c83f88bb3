// Many work-items add to the same bin, and a
// plain ++ would lose some of their counts.
// Each group counts in local memory, where
// atomics are cheap, and reports only once.
#define BINS 256

kernel void histogram(global const uchar *values,
                      global uint *bins,
                      const int n) {
  local uint ours[BINS];
  int me = get_local_id(0), team = get_local_size(0);
  for (int bin = me; bin < BINS; bin += team)
    ours[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  int stride = get_global_size(0);
  for (int i = get_global_id(0); i < n; i += stride)
    atomic_inc(&ours[values[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = me; bin < BINS; bin += team)
    atomic_add(&bins[bin], ours[bin]);
}

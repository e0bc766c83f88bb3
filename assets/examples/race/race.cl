// Each element becomes the sum of itself and
// all that follow it in its group.
// Run it: on most devices the result matches.
// Now press Check.
kernel void suffix_sum(global const int *in,
                       global int *out) {
  local int sums[GROUP];
  int me = get_local_id(0);
  sums[me] = in[get_global_id(0)];

  for (int gap = 1; gap < GROUP; gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int later = me + gap < GROUP ? sums[me + gap] : 0;
    // Has everyone read by now? To mend it:
    // barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += later;
  }
  out[get_global_id(0)] = sums[me];
}

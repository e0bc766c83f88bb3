// Prefix sums in three steps, with two mistakes.
// Run it, go to the first mismatch in Buffers, and
// ask who wrote it. Or just press Debug.
// The answers are at the end of this file.

// Each group sums its own block.
kernel void scan_blocks(global const int *in,
                        global int *out,
                        global int *totals) {
  local int sums[GROUP];
  int me = get_local_id(0), i = get_global_id(0);
  sums[me] = in[i];
  for (int gap = 1; gap < GROUP; gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int left = 0;
    if (me > gap)
      left = sums[me - gap];
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += left;
  }
  out[i] = sums[me];
  if (me == GROUP - 1)
    totals[get_group_id(0)] = sums[me] - in[i];
}

// One work-item finds where each block starts.
kernel void scan_totals(global const int *totals,
                        global int *starts) {
  int sum = 0;
  for (int block = 0; block < BLOCKS; block++) {
    starts[block] = sum;
    sum += totals[block];
  }
}

kernel void add_starts(global const int *starts,
                       global int *out) {
  int start = starts[get_group_id(0)];
  out[get_global_id(0)] += start;
}

// The answers: "me > gap" should be "me >= gap",
// and a block's total is all of sums[me].

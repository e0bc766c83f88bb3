// A GPU is fastest when neighbouring
// work-items touch neighbouring addresses.
// Press Profile to compare the two kernels.

// Reads along rows, but writes down columns.
kernel void scattered(global const float *in,
                      global float *out,
                      const int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n)
    out[x * n + y] = in[y * n + x];
}

// Turns each tile round in local memory, so
// that reads and writes both go along rows.
kernel void coalesced(global const float *in,
                      global float *out,
                      const int n) {
  // The spare column spreads each column
  // of the tile over all the memory banks.
  local float tile[TILE][TILE + 1];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * TILE;
  int top = get_group_id(1) * TILE;

  if (left + x < n && top + y < n)
    tile[y][x] = in[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (top + x < n && left + y < n)
    out[(left + y) * n + top + x] = tile[x][y];
}

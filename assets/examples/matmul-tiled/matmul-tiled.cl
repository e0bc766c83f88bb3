// A group copies a tile of A and one of B
// to local memory, and uses each value
// TILE times. A work-item makes ROWS
// results, which it keeps in registers.
// Tune finds this device's best pair.
#define SPAN (TILE / ROWS)

kernel void matmul(global const float *a,
                   global const float *b,
                   global float *c,
                   const int n) {
  local float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_group_id(0) * TILE + x;
  int top = get_group_id(1) * TILE;
  float sums[ROWS] = {0};

  for (int from = 0; from < n; from += TILE) {
    for (int r = y; r < TILE; r += SPAN) {
      // Zeros pad the tiles at the edges.
      bool in_a = top + r < n && from + x < n;
      bool in_b = from + r < n && column < n;
      tile_a[r][x] = in_a ? a[(top + r) * n + from + x] : 0;
      tile_b[r][x] = in_b ? b[(from + r) * n + column] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < TILE; k++)
      for (int r = 0; r < ROWS; r++)
        sums[r] += tile_a[y + r * SPAN][k] * tile_b[k][x];
    // Nobody may refill a tile still in use.
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int r = 0; r < ROWS; r++) {
    int row = top + y + r * SPAN;
    if (row < n && column < n)
      c[row * n + column] = sums[r];
  }
}

// Slow and plainly right. It is not timed.
kernel void reference(global const float *a,
                      global const float *b,
                      global float *wanted,
                      const int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + column];
  wanted[row * n + column] = sum;
}

// Heat spreads over a plate whose edges wrap.
// A cell needs its neighbours' old values, so
// each turn reads one buffer and writes the
// other; the pad's loop then swaps the two.
// Run > Continue from Last Result goes on.
kernel void spread(global const float *now,
                   global float *next,
                   const float rate,
                   const int n) {
  int x = get_global_id(0), y = get_global_id(1);
  int left = x > 0 ? x - 1 : n - 1;
  int right = x < n - 1 ? x + 1 : 0;
  int up = y > 0 ? y - 1 : n - 1;
  int down = y < n - 1 ? y + 1 : 0;

  float here = now[y * n + x];
  float around = now[y * n + left] + now[y * n + right] +
                 now[up * n + x] + now[down * n + x];
  next[y * n + x] = here + rate * (around - 4 * here);
}

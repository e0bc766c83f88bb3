// C = A x B, for n x n matrices.
// Each work-item reads a whole row and
// a whole column from global memory.
// Bench it, Tune its group's shape, then
// compare it with the tiled example.
kernel void matmul(global const float *a,
                   global const float *b,
                   global float *c,
                   const int n) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  if (row >= n || column >= n)
    return;

  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

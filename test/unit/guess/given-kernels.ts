/** Kernels whose guesses are tried with shapes and values that a user gave. */
export const givenKernels = {
  columnSums: `kernel __attribute__((reqd_work_group_size(64, 1, 1)))
    void k(int m, int n, global const float *a, int ld, global const float *x, global float *y) {
      int i = get_global_id(0);
      if (i >= m) return;
      float s = 0;
      for (int j = 0; j < n; j++) s += a[j * ld + i] * x[j];
      y[i] = s;
    }`,
  rowSums: `kernel void k(int m, int n, global const float *a, int first, int ld, global float *y) {
      int i = get_global_id(0);
      if (i >= m) return;
      for (int j = 0; j < n; j++) y[i] += a[first + i * ld + j];
    }`,
  gemm: `kernel __attribute__((reqd_work_group_size(16, 16, 1)))
    void k(int m, int n, int p, global const float *a, int lda, global const float *b, int ldb, global float *c, int ldc) {
      int col = get_group_id(0) * 16 + get_local_id(0), row = get_group_id(1) * 16 + get_local_id(1);
      if (row >= m || col >= n) return;
      float s = 0;
      for (int i = 0; i < p; i++) s += a[row * lda + i] * b[i * ldb + col];
      c[row * ldc + col] = s;
    }`,
  transpose: `kernel __attribute__((reqd_work_group_size(8, 8, 1)))
    void k(global const float *in, global float *out, int w, int h) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < w && y < h) out[x * h + y] = in[y * w + x];
    }`,
  slices: `kernel void k(global float *v, int nx, int ny, int nz, int rowPitch, int slicePitch) {
      int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
      if (x < nx && y < ny && z < nz) v[z * slicePitch + y * rowPitch + x] += 1;
    }`,
  pixels: `kernel void k(global const uchar *rgb, int pitch, global uchar *grey, int w, int h) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < w && y < h) grey[y * w + x] = (rgb[y * pitch + 3 * x] + rgb[y * pitch + 3 * x + 2]) / 2;
    }`,
  halve: `kernel void k(global const float *in, int pitch, global float *out, int w, int h) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < w && y < h) out[y * w + x] = in[2 * y * pitch + 2 * x] + in[(2 * y + 1) * pitch + 2 * x + 1];
    }`,
  padded: `kernel void k(global const float *in, global float *out, int w, int h) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < w && y < h) out[y * w + x] = in[y * (w + 2) + x] + in[(y + 2) * (w + 2) + x + 2];
    }`,
  crop: `kernel void k(global const float *in, int inW, int inH, int pitch, global float *out, int outW, int outH) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < outW && y < outH) out[y * outW + x] = x < inW && y < inH ? in[y * pitch + x] : 0;
    }`,
  wholeTiles: `kernel __attribute__((reqd_work_group_size(16, 1, 1))) void k(global float *a, int ld) {
      a[get_global_id(1) * ld + get_global_id(0)] += 1;
    }`,
  square: `kernel void k(global float *a, int n) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < n && y < n) a[y * n + x] += 1;
    }`,
  rowPerGroup: `kernel void k(global char *src, global char *dst, int cols, ulong rowBytes) {
      global float *s = (global float *)(src + get_group_id(0) * rowBytes);
      global float *d = (global float *)(dst + get_group_id(0) * rowBytes);
      for (int i = get_local_id(0); i < cols; i += get_local_size(0)) d[i] = 2 * s[i];
    }`,
  byteStrides: `kernel void k(global char *t, int ne0, int ne1, int ne2, ulong nb0, ulong nb1, ulong nb2) {
      int i0 = get_global_id(0), i1 = get_global_id(1), i2 = get_global_id(2);
      if (i0 < ne0 && i1 < ne1 && i2 < ne2) *(global float *)(t + i0 * nb0 + i1 * nb1 + i2 * nb2) += 1;
    }`,
  scanInPlace: `kernel void k(global int *x, int n) {
      for (int s = 1; s < n; s *= 2) {
        int i = get_global_id(0), v = (i < n && i >= s) ? x[i - s] : 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (i < n) x[i] += v;
        barrier(CLK_GLOBAL_MEM_FENCE);
      }
    }`,
  reverseInPlace: `void wait(void) { barrier(CLK_GLOBAL_MEM_FENCE); }
    kernel void k(global int *x) {
      int i = get_global_id(0), v = x[get_global_size(0) - 1 - i];
      wait();
      x[i] = v;
    }`,
  sortInPlace: `kernel void k(global float *x, int n) {
      int i = get_global_id(0);
      for (int size = 2; size <= n; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
          int j = i ^ gap;
          if (j > i && j < n && (x[i] > x[j]) == !(i & size)) { float t = x[i]; x[i] = x[j]; x[j] = t; }
          barrier(CLK_GLOBAL_MEM_FENCE);
        }
    }`,
  oneTotal: `kernel void k(global const float *in, global float *total, local float *part, int n) {
      int at = get_local_id(0);
      part[at] = 0;
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) part[at] += in[i];
      for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (at < s) part[at] += part[at + s];
      }
      if (at == 0) *total = part[0];
    }`,
  localByGlobalId: `kernel void k(global float *x, local float *copy) {
      int i = get_global_id(0);
      copy[i] = x[i];
      barrier(CLK_LOCAL_MEM_FENCE);
      x[i] = copy[i > 0 ? i - 1 : 0];
    }`,
  groupSumsInPlace: `kernel void k(global float *x, global int *groups) {
      int i = get_global_id(0), at = get_local_id(0);
      for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
        if (at < s) x[i] += x[i + s];
        barrier(CLK_GLOBAL_MEM_FENCE);
      }
      if (i == 0) *groups = get_num_groups(0);
    }`,
  namedValues: `kernel void k(global float *a, int n, int blockSize, int numBlocks, int bits, int passes, int rounds,
                             int parts, int lanes, int count, int seed, int base, float dt, float gain) {
      int i = get_global_id(0);
      if (i >= n) return;
      for (int r = 0; r < rounds; r++) a[i] += dt * gain;
      a[i] += (i >> bits) + i / parts + blockSize + numBlocks + passes + count + seed + base + a[i % lanes];
    }`,
  margins: `kernel void k(global float *a, int n, int b, int c, int iterations, int incX, int size, int step,
                         int pitch, int dilation, int g) {
      int i = get_global_id(0);
      if (i < g || i + g >= n) return;
      if (i < b) return;
      if (i + b >= n) return;
      float sum = pitch + dilation;
      for (int j = 0; j < iterations; j++) sum += a[j];
      for (int j = -c; j < c; j++) sum += 1;
      for (int j = size; j < 100; j++) sum += 1;
      for (int j = step; j < 100; j++) sum += 1;
      a[i * incX] = sum;
    }`,
  steeringData: `typedef struct { int at; float weight; } Edge;
    kernel void k(global int *counts, global const Edge *edges, global const float *in, global float *out) {
      int i = get_global_id(0);
      if (i < counts[get_global_id(1)]) out[i] = in[edges[i].at] * edges[i].weight;
    }`,
  fixedTile: `kernel void k(global float *a, int n) {
      for (int j = 0; j < n; j++) a[get_local_id(0) * n + j] = 1;
    }`,
  unnamedValues: `kernel void k(global float *a, global const int *f, global const uint *g, int b, int c, int d, int e, int q) {
      int i = get_global_id(0);
      float sum = f[i] ? g[i] : 0;
      for (int j = 0; j < b; j++) sum += 1;
      for (int j = c; j > 0; j /= 2) sum += 1;
      for (int j = d; j < 100; j++) sum += 1;
      if (e) sum += 1;
      if (i > q) a[i] = sum;
    }`,
};

/** Each of those kernels, or one of `cases`, with what the user gave. */
export const givenLaunches: [kernel: string, known: object][] = [
  ['columnSums', { shapes: { a: [150, 200] } }],
  ['columnSums', { shapes: { a: [150, 200], x: [150], y: [200] } }],
  ['columnSums', { shapes: { a: [150, 200], x: [150], y: [200] }, scalars: { m: 200 } }],
  ['columnSums', { shapes: { a: [150, 200], x: [150], y: [200] }, scalars: { m: 200, n: 150 } }],
  ['columnSums', { shapes: { a: [150, 200] }, scalars: { m: 90 } }],
  ['columnSums', { shapes: { a: [150, 208], y: [200] } }],
  ['columnSums', { shapes: { a: [30000], x: [150], y: [200] } }],
  ['columnSums', { scalars: { m: 200 } }],
  ['columnSums', { scalars: { ld: 200 } }],
  ['rowSums', { shapes: { a: [150, 200] } }],
  ['rowSums', { shapes: { a: [150, 200] }, scalars: { first: 5 } }],
  ['rowSums', { shapes: { a: [150, 200] }, scalars: { first: 400 } }],
  ['gemm', { shapes: { a: [30, 50], b: [50, 70] } }],
  ['gemm', { shapes: { a: [30, 56], b: [50, 72], c: [30, 70] } }],
  ['gemm', { scalars: { m: 30, n: 70, p: 50 } }],
  ['transpose', { shapes: { in: [37, 101] } }],
  ['transpose', { shapes: { out: [37, 101] } }],
  ['slices', { shapes: { v: [5, 6, 7] } }],
  ['slices', { shapes: { v: [5, 6, 7] }, scalars: { nx: 3, ny: 2 } }],
  ['slices', { scalars: { slicePitch: 1024 } }],
  ['slices', { scalars: { slicePitch: 100 } }],
  ['slices', { shapes: { v: [5, 6, 7] }, scalars: { nz: 1 } }],
  ['columnSums', { shapes: { a: [150, 200] }, scalars: { n: 1 } }],
  ['columnSums', { shapes: { a: [150, 200] }, scalars: { m: 1 } }],
  ['pixels', { shapes: { rgb: [48, 50, 3] } }],
  ['crop', { shapes: { in: [48, 80] } }],
  ['crop', { shapes: { in: [300, 400], out: [30, 40] } }],
  ['halve', { shapes: { in: [100, 200] } }],
  ['padded', { shapes: { in: [32, 52] } }],
  ['square', { shapes: { a: [50, 30] } }],
  ['square', { shapes: { a: [30, 50] } }],
  ['rowPerGroup', { shapes: { src: [8, 400] } }],
  ['rowPerGroup', { shapes: { src: [8, 400] }, scalars: { cols: 90 } }],
  ['rowPerGroup', { scalars: { cols: 100 } }],
  ['byteStrides', { shapes: { t: [5, 6, 28] } }],
  ['scanInPlace', { scalars: { n: 200 } }],
  ['scanInPlace', { shapes: { x: [200] } }],
  ['scanInPlace', { global: [512] }],
  ['scanInPlace', { local: [32] }],
  ['scanInPlace', { scalars: { n: 5000 } }],
  ['reverseInPlace', { shapes: { x: [100] } }],
  ['oneTotal', { shapes: { in: [5000] } }],
  ['oneGroup', { scalars: { n: 200 } }],
  ['matmul', { shapes: { a: [30, 50], b: [50, 70] } }],
  ['stencil', { shapes: { in: [48, 50] } }],
  ['tiled', { shapes: { a: [40, 40] } }],
  ['volume', { shapes: { v: [5, 6, 7] } }],
  ['bytePitch', { shapes: { dst: [10, 800] } }],
  ['reduction', { shapes: { in: [5000] } }],
  ['convolution', { shapes: { in: [100], taps: [7] } }],
  ['blas', { shapes: { x: [1000] }, scalars: { p: 3 } }],
];

const random = (low: number, high: number) => ({ random: [low, high] });

/** One kernel for each rule, with the guess that it must get when nothing is set. */
export const cases: Record<string, { source: string; wanted: object }> = {
  saxpy: {
    source: `kernel void k(int n, float a, global const float *x, global float *y) {
      int i = get_global_id(0);
      if (i < n) y[i] += a * x[i];
    }`,
    wanted: {
      global: [1024],
      local: undefined,
      n: 1024,
      a: 2,
      x: [1024],
      y: [1024],
      init: { x: { random: [0, 1], seed: 3 }, y: { random: [0, 1], seed: 4 } },
    },
  },
  unguarded: {
    source: `kernel void k(global float *a, global float *b) { size_t i = get_global_id(0); b[i] = a[i]; }`,
    wanted: { global: [1024], a: [1024], b: [1024], init: { a: random(0, 1), b: undefined } },
  },
  matmul: {
    source: `kernel void k(global float *a, global float *b, global float *c, int p, int q, int r) {
      int col = get_global_id(0), row = get_global_id(1);
      if (row >= p || col >= q) return;
      c[row * q + col] = 0;
      for (int i = 0; i < r; i++) c[row * q + col] += a[row * r + i] * b[i * q + col];
    }`,
    wanted: { global: [64, 64], p: 64, q: 64, r: 64, a: [64, 64], b: [64, 64], c: [64, 64], init: { c: undefined } },
  },
  tiled: {
    source: `kernel void k(int n, global const float *a, global const float *b, global float *c) {
      local float ta[8][9], tb[8][9];
      int x = get_local_id(0), y = get_local_id(1);
      int col = 8 * get_group_id(0) + x, row = 8 * get_group_id(1) + y;
      float sum = 0;
      for (int t = 0; t < n / 8; t++) {
        ta[y][x] = a[row * n + 8 * t + x];
        tb[y][x] = b[(8 * t + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 8; i++) sum += ta[y][i] * tb[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      c[row * n + col] = sum;
    }`,
    wanted: { global: [64, 64], local: [8, 8], n: 64, a: [64, 64], b: [64, 64], c: [64, 64] },
  },
  severalPerItem: {
    source: `kernel void k(int n, global const float *a, global float *b) {
      for (int y = 0; y < 2; y++)
        for (int x = 0; x < 4; x++) {
          int at = (get_global_id(1) * 2 + y) * n + get_global_id(0) * 4 + x;
          b[at] = a[at];
        }
    }`,
    wanted: { global: [64, 128], n: 256, a: [256, 256], b: [256, 256] },
  },
  reduction: {
    source: `kernel void k(global const float *in, global float *sums, local float *part, uint n) {
      uint i = get_global_id(0), at = get_local_id(0);
      part[at] = i < n ? in[i] : 0;
      for (uint s = get_local_size(0) / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (at < s) part[at] += part[at + s];
      }
      if (at == 0) sums[get_group_id(0)] = part[0];
    }`,
    wanted: { global: [1024], local: [64], n: 1024, in: [1024], sums: [16], part: { count: 64 } },
  },
  fixedReduction: {
    source: `kernel void k(global const int *in, global int *out) {
      local int part[128];
      int at = get_local_id(0);
      part[at] = in[get_global_id(0)];
      for (int s = 64; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (at < s) part[at] += part[at + s];
      }
      if (!at) out[get_group_id(0)] = part[0];
    }`,
    wanted: { global: [1024], local: [128], out: [8] },
  },
  requiredGroup: {
    source: `kernel __attribute__((reqd_work_group_size(24, 1, 1))) void k(global float *a) { a[get_global_id(0)] = 1; }`,
    wanted: { global: [1032], local: [24], a: [1032] },
  },
  stencil: {
    source: `float at(global const float *p, int x, int y, int w) { return p[y * w + x]; }
    kernel void k(global const float *in, global float *out, int w, int h) {
      int x = get_global_id(0), y = get_global_id(1);
      bool inside = x > 0 && y > 0 && x < w - 1 && y < h - 1;
      if (inside) out[y * w + x] = at(in, x - 1, y, w) + at(in, x + 1, y, w) + at(in, x, y - 1, w) + at(in, x, y + 1, w);
    }`,
    wanted: { global: [256, 256], offset: undefined, in: [256, 256], out: [256, 256] },
  },
  unguardedStencil: {
    source: `kernel void k(global const float *in, global float *out) { int i = get_global_id(0); out[i] = in[i - 1] + in[i + 1]; }`,
    wanted: { global: [1024], offset: [1], in: [1026], out: [1025] },
  },
  convolution: {
    source: `kernel void k(global const float *in, constant float *taps, global float *out, int m) {
      int i = get_global_id(0);
      float sum = 0;
      for (int j = 0; j < m; j++) sum += in[i + j] * taps[j];
      out[i] = sum;
    }`,
    wanted: { m: 3, in: [1026], taps: [3], out: [1024] },
  },
  blas: {
    source: `kernel void k(int n, global float *x, int p, int q, int negate) {
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) x[i * p + q] *= negate ? -2 : 2;
    }`,
    wanted: { global: [1024], n: 1024, p: 1, q: 0, negate: 0, x: [1024] },
  },
  bytePitch: {
    source: `kernel void k(global uchar *dst, int s, int o, int rows, int cols) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < cols && y < rows) *(global int2 *)(dst + mad24(y, s, mad24(x, (int)sizeof(int2), o))) = (int2)(x, y);
    }`,
    wanted: { global: [256, 256], s: 2048, o: 0, dst: [256, 2048] },
  },
  volume: {
    source: `kernel void k(global float *v, int4 size) {
      int3 p = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
      if (any(p >= size.xyz)) return;
      v[(p.z * size.y + p.y) * size.x + p.x] = p.z;
    }`,
    wanted: { global: [32, 32, 32], v: [32, 32, 32] },
  },
  flattened: {
    source: `typedef struct { int width, height; float gain; } Frame;
    kernel void k(global float *out, Frame f) {
      int i = get_global_id(0), x = i % f.width, y = i / f.width;
      if (y < f.height) out[y * f.width + x] = f.gain * x;
    }`,
    wanted: { global: [65536], f: { width: 256, height: 256, gain: 2 }, out: [256, 256] },
  },
  sparse: {
    source: `kernel void k(global const int *a, global const int *b, global const float *v, global const float *x, global float *y, int n) {
      int row = get_global_id(0);
      if (row >= n) return;
      float sum = 0;
      for (int j = a[row]; j < a[row + 1]; j++) sum += v[j] * x[b[j]];
      y[row] = sum;
    }`,
    wanted: { a: [1025], b: [4096], v: [4096], x: [1024], init: { a: { range: [0, 4] }, b: random(0, 1024) } },
  },
  histogram: {
    source: `kernel void k(global const uchar *in, global uint *bins) { atomic_inc(&bins[in[get_global_id(0)]]); }`,
    wanted: { bins: [256], init: { in: random(0, 256), bins: undefined } },
  },
  lookUp: {
    source: `constant float table[10] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 };
    kernel void k(global const int *in, global float *out) { out[get_global_id(0)] = table[in[get_global_id(0)]]; }`,
    wanted: { init: { in: random(0, 10) } },
  },
  vectors: {
    source: `kernel void k(global const float *in, global float *out) {
      vstore4(vload8(get_global_id(0), in).lo, get_global_id(0), out);
    }`,
    wanted: { global: [1024], in: [8192], out: [4096] },
  },
  walkingPointer: {
    source: `kernel void k(global const float *in, global float *out) {
      global const float *p = in + 5 * get_global_id(0), *end = p + 5;
      float sum = 0;
      while (p != end) sum += *p++;
      out[get_global_id(0)] = sum;
    }`,
    wanted: { in: [5120] },
  },
  groupCopy: {
    source: `kernel void k(global const float *in, global float *out, local float *tile) {
      event_t done = async_work_group_copy(tile, in + get_group_id(0) * 100, 100, 0);
      wait_group_events(1, &done);
      out[get_global_id(0)] = tile[get_local_id(0)];
    }`,
    wanted: { local: [64], tile: { count: 100 } },
  },
  pivot: {
    source: `kernel void k(global float *a, int p, int n) {
      int j = get_global_id(0), i = get_global_id(1);
      if (i > p && j > p && i < n && j < n) a[i * n + j] -= a[i * n + p] * a[p * n + j];
    }`,
    wanted: { p: 0, n: 256, a: [256, 256] },
  },
  flagNeeded: {
    source: `kernel void k(global float *a, int mode) { if (mode == 1) a[get_global_id(0)] = 1; }`,
    wanted: { mode: 1 },
  },
  constantSize: {
    source: `kernel void k(global float *a) { int x = get_global_id(0), y = get_global_id(1); if (x < 100 && y < 50) a[y * 100 + x] = x; }`,
    wanted: { global: [100, 50], a: [50, 100] },
  },
  parameterBlock: {
    source: `typedef struct { int cols, rows, first; float gain; } Setup;
    kernel void k(constant Setup *p, global float *out) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < p->cols && y < p->rows) out[p->first + y * p->cols + x] = p->gain * x;
    }`,
    wanted: { p: [1], out: [256, 256], init: { p: { values: [256, 256, 0, 2] } } },
  },
  threshold: {
    source: `kernel void k(global const float *in, global int *out, float t) { out[get_global_id(0)] = in[get_global_id(0)] > t; }`,
    wanted: { t: 0.5 },
  },
  linkedList: {
    source: `kernel void k(global const int *next, global int *lengths) {
      int count = 0;
      for (int at = get_global_id(0); at != -1; at = next[at]) count++;
      lengths[get_global_id(0)] = count;
    }`,
    wanted: { init: { next: { fill: -1 } } },
  },
  findRoot: {
    source: `kernel void k(global const uint *parent, global uint *roots) {
      uint at = get_global_id(0);
      while (parent[at] != at) at = parent[at];
      roots[get_global_id(0)] = at + 1;
    }`,
    wanted: { parent: [1024], init: { parent: { fill: 0 } } },
  },
  lock: {
    source: `kernel void k(global int *flag, global int *total) {
      if (get_local_id(0) != 0) return;
      while (atomic_cmpxchg(flag, 0, 1) != 0);
      atomic_add(total, get_group_id(0) + 1);
      atomic_xchg(flag, 0);
    }`,
    wanted: { init: { flag: { fill: 0 } } },
  },
  binarySearch: {
    source: `kernel void k(global const float *sorted, global const float *keys, global int *found, int n) {
      int low = 0, high = n;
      while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < keys[get_global_id(0)]) low = middle + 1;
        else high = middle;
      }
      found[get_global_id(0)] = low;
    }`,
    wanted: { n: 1024, sorted: [1024] },
  },
  border: {
    source: `kernel void k(global float *a, int n, int border, int iterations) {
      int i = get_global_id(0);
      if (i < border || i >= n - border) return;
      for (int round = 0; round < iterations; round++) a[i] = sqrt(a[i]);
    }`,
    wanted: { n: 1024, border: 3, iterations: 32, a: [1024] },
  },
  unsignedDifference: {
    source: `kernel void k(global const uint *from, global const uint *to, global float *out) {
      uint i = get_global_id(0), count = to[i] - from[i];
      for (uint j = 0; j < count; j++) out[i] += 1;
    }`,
    wanted: { init: { from: random(0, 2), to: random(1, 8) } },
  },
  oneGroup: {
    source: `kernel void k(global float *a, int n) { if (get_local_id(0) < n) a[get_local_id(0)] += 1; }`,
    wanted: { global: [64], local: [64], n: 64, a: [64] },
  },
  oneItem: {
    source: `kernel void k(global float *a, int n) { for (int i = 1; i < n; i++) a[i] += a[i - 1]; }`,
    wanted: { global: [1], n: 1024, a: [1024] },
  },
  radius: {
    source: `kernel void k(global const float *in, global float *out, int n, int r) {
      int i = get_global_id(0);
      float sum = 0;
      for (int d = -r; d <= r; d++) sum += in[clamp(i + d, 0, n - 1)];
      if (i < n) out[i] = sum;
    }`,
    wanted: { r: 3, in: [1024], out: [1024] },
  },
  pooling: {
    source: `kernel void k(global const float *in, global float *out, int n, int stride) {
      int from = get_global_id(0) * stride;
      if (from + 1 < n) out[get_global_id(0)] = fmax(in[from], in[from + 1]);
    }`,
    wanted: { stride: 1, in: [1024] },
  },
  hashed: {
    source: `kernel void k(global int *bins) {
      uint h = get_global_id(0) * 2654435761u;
      h ^= h >> 13;
      atomic_inc(bins + h % 37);
    }`,
    wanted: { bins: [37] },
  },
  localCounter: {
    source: `kernel void k(global const int *weights, global int *total) {
      local int at;
      if (get_local_id(0) > 0) return;
      int sum = 0;
      for (at = 0; at < 40; at++) sum += weights[at];
      total[0] = sum;
    }`,
    wanted: { weights: [40] },
  },
  arrayOfCounters: {
    source: `kernel void k(global const uint *in, global uint *out) {
      int filled[2] = { 0, 0 };
      for (int i = 0; i < 100; i++) out[100 * (in[i] & 1) + filled[in[i] & 1]++] = in[i];
    }`,
    wanted: { in: [100], out: [3, 100] },
  },
  counterInBuffer: {
    source: `kernel void k(global const float *in, global float *out, global int *length) {
      for (int i = 0; i < 100; i++) if (in[i] > 0) { out[*length] = in[i]; *length += 1; }
    }`,
    wanted: { in: [100], length: [1] },
  },
  sentinel: {
    source: `kernel void k(global const uint *owner, global const int *partner, int me, global int *free) {
      int i = get_global_id(0);
      if (owner[i] == me && owner[partner[i]] == 0xffffffffu) free[i] = 1;
    }`,
    wanted: { me: -1, init: { owner: { fill: 2 ** 32 - 1 } } },
  },
  wrapsBelowZero: {
    source: `kernel void k(global const float *in, global float *out) {
      uint left = get_global_id(0) - 1;
      if (left != -1) out[left] = in[left];
    }`,
    wanted: { global: [1024], offset: undefined, in: [1024] },
  },
  tooLarge: {
    source: `kernel void k(global float *a) { int x = get_global_id(0), y = get_global_id(1); if (x < 30000 && y < 30000) a[y * 30000 + x] = 1; }`,
    wanted: { global: [256, 256] },
  },
  images: {
    source: `kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s) {
      int2 p = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(out, p, convert_float4(read_imageui(in, s, p)));
    }`,
    wanted: {
      global: [256, 256],
      in: [256, 256],
      out: [256, 256],
      image: { in: { channelType: 'UNSIGNED_INT32' }, out: { channelType: 'FLOAT' } },
    },
  },
};

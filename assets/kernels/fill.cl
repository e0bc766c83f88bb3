// Repeats core/data/random.ts and core/data/generate.ts.

#if IS_HALF
#define REAL float
#define STORE(value, at) vstore_half_rte(value, at, data)
#else
#define REAL SCALAR
#define STORE(value, at) data[at] = (SCALAR)(value)
#endif

static uint mixed(uint x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

static uint word(ulong index, uint inner, uint outer) {
  return mixed(mixed((uint)index + inner) ^ (outer + (uint)(index >> 32) * 0x9e3779b9u));
}

#if IS_FLOAT
#define BOUND REAL
#else
#define BOUND ulong
#endif

kernel void fill_random(global SCALAR *data, ulong offset, ulong count, ulong first_lane, ulong lane_step, uint4 keys,
                        BOUND first, BOUND last) {
  FOR_EACH(j, count) {
    ulong index = first_lane + j * lane_step;
    uint high = word(index, keys.x, keys.y);
    ulong bits = (ulong)high << 32 | word(index, keys.z, keys.w);
#if IS_FLOAT
#if BYTES == 8
    double share = (double)(long)(bits >> 11) * 0x1p-53;
#else
    float share = (float)(int)(high >> 8) * 0x1p-24f;
#endif
    REAL value = first * (1 - share) + last * share;
    value = value < first ? first : value > last ? last : value;
#else
    ulong span = last - first + 1;
#if BYTES < 8
    ulong value = first + ((high * span + ((bits & 0xffffffffu) * span >> 32)) >> 32);
#else
    ulong value = first + (span ? mul_hi(bits, span) : bits);
#endif
#endif
    STORE(value, offset + j * STRIDE);
  }
}

#if !IS_FLOAT || defined(cl_khr_fp64)
#if IS_FLOAT
#define TERM double
#else
#define TERM ulong
#endif

kernel void fill_range(global SCALAR *data, ulong offset, ulong count, ulong first_lane, ulong lane_step, TERM start,
                       TERM increment) {
  FOR_EACH(j, count) { STORE(start + (TERM)(first_lane + j * lane_step) * increment, offset + j * STRIDE); }
}
#endif

// Repeats core/data/analysis, in doubles as the host does. A work-item takes eight values at a time and leaves one
// record; the host merges the records and takes the last few values itself.
//   BITS         the signed integer type of SCALAR's size
//   DIFFERENCE   the values are a - b

#define WIDE_INTEGER (!IS_FLOAT && BYTES == 8)
#define GATHER(load, p) load(p, 0), load(p, 1), load(p, 2), load(p, 3), load(p, 4), load(p, 5), load(p, 6), load(p, 7)
#define AT(p, j) (p)[(j) * STRIDE]
#define HALF_AT(p, j) vload_half((j) * STRIDE, p)
#define FOLD(op, v) op(op(op(v.s0, v.s1), op(v.s2, v.s3)), op(op(v.s4, v.s5), op(v.s6, v.s7)))
#define ADD(a, b) ((a) + (b))
// The built-in min and max are undefined for infinities.
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define POSITIONS(i) ((long8)(8 * (long)(i)) + (long8)(0, 1, 2, 3, 4, 5, 6, 7))
#define ENDLESS ((double8)((double)INFINITY))

// EXACT holds any value of the column.
#if WIDE_INTEGER
#define EXACT SCALAR
#else
#define EXACT double
#endif
typedef PASTE(EXACT, 8) exact8;

static exact8 load8(global const SCALAR *p, ulong i) {
  p += 8 * i * STRIDE;
#if IS_HALF
  return convert_double8((float8)(GATHER(HALF_AT, p)));
#else
  return PASTE(convert_, PASTE(EXACT, 8))((PASTE(SCALAR, 8))(GATHER(AT, p)));
#endif
}

static EXACT load1(global const SCALAR *p, ulong j) {
#if IS_HALF
  return HALF_AT(p, j);
#else
  return AT(p, j);
#endif
}

#if WIDE_INTEGER
#define MINUS(a, b, n) ((a) < (b) ? -convert_double##n(as_ulong##n(b) - as_ulong##n(a)) : convert_double##n(as_ulong##n(a) - as_ulong##n(b)))
#else
#define MINUS(a, b, n) ((a) == (b) || ((a) != (a) && (b) != (b)) ? (double##n)0 : (a) - (b))
#endif

#if DIFFERENCE
#define VALUE double
#else
#define VALUE EXACT
#endif
typedef PASTE(VALUE, 8) value8;

static value8 values8(global const SCALAR *a, global const SCALAR *b, ulong i) {
  exact8 x = load8(a, i);
#if DIFFERENCE
  exact8 y = load8(b, i);
  return MINUS(x, y, 8);
#else
  return x;
#endif
}

static double8 magnitude(double8 x) { return as_double8(as_long8(x) & LONG_MAX); }

typedef struct {
  VALUE least, most;
  double sum, nans, infinities, first_nan;
} Tally;

#ifdef WITH_tally
kernel void tally(global const SCALAR *a, global const SCALAR *b, ulong offset, ulong eights, global Tally *records) {
#if WIDE_INTEGER && !DIFFERENCE
  value8 least = load1(a + offset, 0), most = least;
#else
  value8 least = ENDLESS, most = -ENDLESS;
#endif
  double8 sum = 0;
  long8 nans = 0, infinities = 0, first_nan = LONG_MAX;
  FOR_EACH(i, eights) {
    value8 value = values8(a + offset, b + offset, i);
    double8 real = convert_double8(value);
    long8 finite = magnitude(real) < ENDLESS, is_nan = real != real;
    least = finite & (value < least) ? value : least;
    most = finite & (value > most) ? value : most;
    sum += finite ? real : (double8)0;
    nans -= is_nan;
    infinities -= ~finite & ~is_nan;
    first_nan = is_nan & (first_nan == LONG_MAX) ? POSITIONS(i) : first_nan;
  }
  Tally record = {FOLD(LEAST, least), FOLD(MOST, most), FOLD(ADD, sum), FOLD(ADD, nans), FOLD(ADD, infinities), FOLD(min, first_nan)};
  records[get_global_id(0)] = record;
}
#endif

#ifdef WITH_histogram
// The bin after the last takes the values out of range.
kernel void histogram(global const SCALAR *a, global const SCALAR *b, ulong offset, ulong eights, global uint *records,
                      double low, double high, double scale, uint bins) {
  local uint counts[MAX_BINS + 1];
  for (uint bin = get_local_id(0); bin <= bins; bin += get_local_size(0)) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(i, eights) {
    double8 value = convert_double8(values8(a + offset, b + offset, i));
    double8 position = (value * 0.5 - low * 0.5) * scale, last_bin = bins - 1;
    int8 bin = convert_int8((value >= low) & (value <= high) ? LEAST(position, last_bin) : last_bin + 1);
#if ON_CPU
#define COUNT(v, j) counts[v.s##j]++
#else
#define COUNT(v, j) atomic_inc(counts + v.s##j)
#endif
    (void)(GATHER(COUNT, bin));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < bins; bin += get_local_size(0)) records[get_group_id(0) * bins + bin] = counts[bin];
}
#endif

#if IS_FLOAT
// Counts the values of the type from zero to each of these, with its sign.
static long8 ranks(global const SCALAR *p, ulong i) {
  global const BITS *start = (global const BITS *)p + 8 * i * STRIDE;
  long8 bits = convert_long8((PASTE(BITS, 8))(GATHER(AT, start)));
  long8 rank = bits & (LONG_MAX >> (64 - 8 * BYTES));
  return bits < 0 ? -rank : rank;
}
#endif

typedef struct {
  double mismatches, absolute, relative, ulp, first_mismatch;
} Errors;

#ifdef WITH_compare
kernel void compare(global const SCALAR *a, global const SCALAR *b, ulong offset, ulong eights, global Errors *records,
                    double rtol, double atol, double max_ulp) {
  double8 worst_absolute = 0, worst_relative = 0, worst_ulp = 0;
  long8 mismatches = 0, first = LONG_MAX;
  FOR_EACH(i, eights) {
    exact8 got = load8(a + offset, i), wanted = load8(b + offset, i);
    double8 absolute = magnitude(MINUS(got, wanted, 8)), size = magnitude(convert_double8(wanted));
    double8 relative = absolute / size, ulp = absolute;
    long8 differs = absolute != 0, hopeless = 0;
#if IS_FLOAT
    long8 from = ranks(a + offset, i), to = ranks(b + offset, i);
    ulp = differs ? convert_double8(as_ulong8(MOST(from, to)) - as_ulong8(LEAST(from, to))) : (double8)0;
    hopeless = differs & ~((magnitude(got) < ENDLESS) & (size < ENDLESS));
#endif
    long8 fails = hopeless | (differs & ~((absolute <= atol + rtol * size) | (ulp <= max_ulp)));
    worst_absolute = hopeless ? ENDLESS : MOST(absolute, worst_absolute);
    worst_relative = hopeless ? ENDLESS : MOST(relative, worst_relative);
    worst_ulp = hopeless ? ENDLESS : MOST(ulp, worst_ulp);
    mismatches -= fails;
    first = fails & (first == LONG_MAX) ? POSITIONS(i) : first;
  }
  Errors record = {FOLD(ADD, mismatches), FOLD(fmax, worst_absolute), FOLD(fmax, worst_relative), FOLD(fmax, worst_ulp), FOLD(min, first)};
  records[get_global_id(0)] = record;
}
#endif

#ifdef WITH_cells
kernel void cells(global const SCALAR *a, global const SCALAR *b, ulong offset, ulong count, global double *records,
                  ulong across, ulong pitch, ulong width, ulong height, ulong cell_width, ulong cell_height) {
  FOR_EACH(cell, count) {
    ulong left = cell % across * cell_width, right = min(left + cell_width, width);
    ulong top = cell / across * cell_height, bottom = min(top + cell_height, height);
    double least = INFINITY, most = -INFINITY, sum = 0;
    double8 leasts = least, mosts = most, sums = sum;
    for (ulong y = top; y < bottom; y++) {
      ulong j = y * pitch + left, row_end = y * pitch + right;
      for (; j + 8 <= row_end; j += 8) {
        double8 value = convert_double8(values8(a + offset + j * STRIDE, b + offset + j * STRIDE, 0));
        long8 finite = magnitude(value) < ENDLESS;
        leasts = finite & (value < leasts) ? value : leasts;
        mosts = finite & (value > mosts) ? value : mosts;
        sums += value;
      }
      for (; j < row_end; j++) {
        EXACT exact = load1(a + offset, j);
#if DIFFERENCE
        EXACT other = load1(b + offset, j);
        double value = MINUS(exact, other, );
#else
        double value = exact;
#endif
        if (value < least && value > -INFINITY) least = value;
        if (value > most && value < INFINITY) most = value;
        sum += value;
      }
    }
    if (cell_width >= 8) {
      least = fmin(least, FOLD(fmin, leasts));
      most = fmax(most, FOLD(fmax, mosts));
      sum += FOLD(ADD, sums);
    }
    vstore3((double3)(least, most, sum), cell, records);
  }
}
#endif

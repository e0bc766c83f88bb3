// Follows emulator-builtins.cl. Oclgrind's tracker of uninitialised values is wrong about the built-ins below: it takes
// set values for unset ones, or stops. Each is replaced by code that it can follow.
// To keep builds quick, Check's CLPAD_TRACKS_ macros ask only for those that a program names (core/check/built-ins.ts).
#if defined(CLPAD_TRACKS_LANES) && defined(CLPAD_REPLACE)
#pragma clang system_header

// One unset lane of a fused a * b + c would make every lane unset.
#pragma OPENCL FP_CONTRACT OFF

#ifdef CLPAD_TRACKS_images

// Another declaration of a built-in. Oclgrind goes by the name inside a symbol, and for a coordinate's type by the
// symbol's last letter, so the rest is free to make the symbol unique, and to mark it as ours.
#define CLPAD_ALIAS(R, NAME, LENGTH, TAG, PARAMETERS) \
  R __clpad_##NAME##TAG PARAMETERS __asm("_Z" #LENGTH #NAME "_clpad" #TAG);

// The tracker reads a whole image description from what it knows about the 8-byte handle, and so reads garbage.
// Given 128 bytes that begin with the handle, it finds them all set.
#define CLPAD_WIDE(image) ((ulong16)__builtin_astype(image, ulong))

// These do nothing, but an unset argument is reported. core/check/built-ins.ts knows them by their tags.
CLPAD_ALIAS(void, prefetch, 8, _pixel, (int))
CLPAD_ALIAS(void, prefetch, 8, _channels, (int3))
CLPAD_ALIAS(void, prefetch, 8, _coordinate, (int))
#define CLPAD_SUM(at) (at)
#define CLPAD_SUM2(at) (at.x + at.y)
#define CLPAD_SUM4(at) (at.x + at.y + at.z)
#define CLPAD_USE_COORDINATE(at, N) __clpad_prefetch_coordinate(as_int(CLPAD_SUM##N(at)));

#define CLPAD_EACH_PIXEL(F, A, I, N) \
  F(float4, imagef, 11, 12, A, I, N) F(int4, imagei, 11, 12, A, I, N) F(uint4, imageui, 12, 13, A, I, N)
#define CLPAD_EACH_IMAGE(F, A)                                                                                        \
  CLPAD_EACH_PIXEL(F, A, image1d_t, ) CLPAD_EACH_PIXEL(F, A, image1d_array_t, 2) CLPAD_EACH_PIXEL(F, A, image2d_t, 2) \
  CLPAD_EACH_PIXEL(F, A, image2d_array_t, 4) CLPAD_EACH_PIXEL(F, A, image3d_t, 4)

#define CLPAD_READ(PIXEL, NAME, LENGTH, WRITE_LENGTH, A, I, N)                                 \
  CLPAD_ALIAS(PIXEL, read_##NAME, LENGTH, _##N##i, (ulong16, int##N))                          \
  CLPAD_REPLACE PIXEL read_##NAME(A I _image, int##N _at) {                                    \
    CLPAD_USE_COORDINATE(_at, N) return __clpad_read_##NAME##_##N##i(CLPAD_WIDE(_image), _at); \
  }
#define CLPAD_SAMPLE_AT(T, LETTER, PIXEL, NAME, LENGTH, A, I, N)                           \
  CLPAD_ALIAS(PIXEL, read_##NAME, LENGTH, _sampled##N##LETTER, (ulong16, sampler_t, T##N)) \
  CLPAD_REPLACE PIXEL read_##NAME(A I _image, sampler_t _sampler, T##N _at) {              \
    CLPAD_USE_COORDINATE(_at, N)                                                           \
    return __clpad_read_##NAME##_sampled##N##LETTER(CLPAD_WIDE(_image), _sampler, _at);    \
  }
#define CLPAD_SAMPLE(PIXEL, NAME, LENGTH, WRITE_LENGTH, A, I, N) \
  CLPAD_SAMPLE_AT(int, i, PIXEL, NAME, LENGTH, A, I, N) CLPAD_SAMPLE_AT(float, f, PIXEL, NAME, LENGTH, A, I, N)

#define CLPAD_QUERY(R, NAME, LENGTH, A, I)      \
  CLPAD_ALIAS(R, NAME, LENGTH, _##R, (ulong16)) \
  CLPAD_REPLACE R NAME(A I _image) { return __clpad_##NAME##_##R(CLPAD_WIDE(_image)); }
#define CLPAD_COMMON_QUERIES(A, I)                    \
  CLPAD_QUERY(int, get_image_width, 15, A, I)         \
  CLPAD_QUERY(int, get_image_channel_order, 23, A, I) \
  CLPAD_QUERY(int, get_image_channel_data_type, 27, A, I)
#define CLPAD_QUERIES(A)                                                                                          \
  CLPAD_COMMON_QUERIES(A, image1d_t) CLPAD_COMMON_QUERIES(A, image1d_array_t)                                     \
  CLPAD_COMMON_QUERIES(A, image2d_t) CLPAD_COMMON_QUERIES(A, image2d_array_t)                                     \
  CLPAD_COMMON_QUERIES(A, image3d_t)                                                                              \
  CLPAD_QUERY(int, get_image_height, 16, A, image2d_t) CLPAD_QUERY(int, get_image_height, 16, A, image2d_array_t) \
  CLPAD_QUERY(int, get_image_height, 16, A, image3d_t) CLPAD_QUERY(int, get_image_depth, 15, A, image3d_t)        \
  CLPAD_QUERY(int2, get_image_dim, 13, A, image2d_t) CLPAD_QUERY(int2, get_image_dim, 13, A, image2d_array_t)     \
  CLPAD_QUERY(int4, get_image_dim, 13, A, image3d_t)                                                              \
  CLPAD_QUERY(size_t, get_image_array_size, 20, A, image1d_array_t)                                               \
  CLPAD_QUERY(size_t, get_image_array_size, 20, A, image2d_array_t)

// The tracker does not look at what is written to an image. Only the channels that the image has need to be set.
CLPAD_REPLACE int4 __clpad_channels(int _order) {
  if (_order == CLK_RGBA || _order == CLK_BGRA || _order == CLK_ARGB) return (int4)(-1);
  if (_order == CLK_RGB) return (int4)(-1, -1, -1, 0);
  return -(int4)(_order != CLK_A, _order == CLK_RG, 0, _order == CLK_A || _order == CLK_RA);
}
#define CLPAD_WRITE(PIXEL, NAME, READ_LENGTH, LENGTH, A, I, N)                                        \
  CLPAD_ALIAS(void, write_##NAME, LENGTH, _##N, (ulong16, int##N, PIXEL))                             \
  CLPAD_REPLACE void write_##NAME(A I _image, int##N _at, PIXEL _pixel) {                             \
    CLPAD_USE_COORDINATE(_at, N)                                                                      \
    int4 _kept = select((int4)0, as_int4(_pixel), __clpad_channels(get_image_channel_order(_image))); \
    __clpad_prefetch_pixel(_kept.x);                                                                  \
    __clpad_prefetch_channels(_kept.yzw);                                                             \
    __clpad_write_##NAME##_##N(CLPAD_WIDE(_image), _at, _pixel);                                      \
  }

CLPAD_QUERIES(__read_only)
CLPAD_QUERIES(__write_only)
CLPAD_EACH_IMAGE(CLPAD_SAMPLE, __read_only)
CLPAD_EACH_IMAGE(CLPAD_READ, __read_only)
CLPAD_EACH_IMAGE(CLPAD_WRITE, __write_only)
#if __OPENCL_C_VERSION__ >= 200
CLPAD_QUERIES(__read_write)
CLPAD_EACH_IMAGE(CLPAD_READ, __read_write)
CLPAD_EACH_IMAGE(CLPAD_WRITE, __read_write)
#endif

#endif

// Given a vector with one unset lane, a built-in is reported and its result counts as set. But that lane may never be
// used. So the report is marked to be ignored, and each lane of the result is made unset if an argument's is.
// The zero is a variable, since inlining would fold away x & 0.
#define CLPAD_UNSET(x, N) (as_int##N(x) & _zero)
#define CLPAD_BY_LANE(NAME, LENGTH, N, PARAMETERS, ARGUMENTS, UNSET)                           \
  float##N __clpad_##NAME##_##N PARAMETERS __asm("_Z" #LENGTH #NAME "Dv" #N "_f_clpad_lanes"); \
  CLPAD_REPLACE float##N NAME PARAMETERS {                                                     \
    int##N _zero = 0;                                                                          \
    return as_float##N(as_int##N(__clpad_##NAME##_##N ARGUMENTS) | UNSET);                     \
  }
#define CLPAD_LANES_1(NAME, LENGTH, N) CLPAD_BY_LANE(NAME, LENGTH, N, (float##N _a), (_a), CLPAD_UNSET(_a, N))
#define CLPAD_LANES_2(NAME, LENGTH, N) \
  CLPAD_BY_LANE(NAME, LENGTH, N, (float##N _a, float##N _b), (_a, _b), CLPAD_UNSET(_a, N) | CLPAD_UNSET(_b, N))
#define CLPAD_LANES_3(NAME, LENGTH, N)                                                  \
  CLPAD_BY_LANE(NAME, LENGTH, N, (float##N _a, float##N _b, float##N _c), (_a, _b, _c), \
                CLPAD_UNSET(_a, N) | CLPAD_UNSET(_b, N) | CLPAD_UNSET(_c, N))
// These also have a form in which the last arguments are scalars.
#define CLPAD_LANES_vs(NAME, LENGTH, N) \
  CLPAD_LANES_2(NAME, LENGTH, N) CLPAD_REPLACE float##N NAME(float##N _a, float _b) { return NAME(_a, (float##N)_b); }
#define CLPAD_LANES_vss(NAME, LENGTH, N) \
  CLPAD_LANES_3(NAME, LENGTH, N)         \
  CLPAD_REPLACE float##N NAME(float##N _a, float _b, float _c) { return NAME(_a, (float##N)_b, (float##N)_c); }
#define CLPAD_LANES_vvs(NAME, LENGTH, N) \
  CLPAD_LANES_3(NAME, LENGTH, N)         \
  CLPAD_REPLACE float##N NAME(float##N _a, float##N _b, float _c) { return NAME(_a, _b, (float##N)_c); }
#define CLPAD_LANES(FORM, NAME, LENGTH)                                                                       \
  CLPAD_LANES_##FORM(NAME, LENGTH, 2) CLPAD_LANES_##FORM(NAME, LENGTH, 3) CLPAD_LANES_##FORM(NAME, LENGTH, 4) \
  CLPAD_LANES_##FORM(NAME, LENGTH, 8) CLPAD_LANES_##FORM(NAME, LENGTH, 16)
CLPAD_TRACKS_LANES

// These give a second result through a pointer. S is its address space.
#define CLPAD_SINCOS(S, T, N) \
  CLPAD_REPLACE T##N sincos(T##N _x, S T##N *_cos) { return *_cos = cos(_x), sin(_x); }
#define CLPAD_MODF(S, T, N)                                    \
  CLPAD_REPLACE T##N modf(T##N _x, S T##N *_whole) {           \
    *_whole = trunc(_x);                                       \
    return copysign(isinf(_x) ? (T##N)0 : _x - trunc(_x), _x); \
  }
#define CLPAD_FRACT(S, T, N)                                                      \
  CLPAD_REPLACE T##N fract(T##N _x, S T##N *_whole) {                             \
    *_whole = floor(_x);                                                          \
    T##N _part = fmin(_x - floor(_x), nextafter((T)1, (T)0));                     \
    return isnan(_x) ? _x : isinf(_x) || _x == 0 ? copysign((T##N)0, _x) : _part; \
  }
#define CLPAD_FREXP(S, T, N)                                                          \
  CLPAD_REPLACE T##N frexp(T##N _x, S int##N *_exponent) {                            \
    int##N _found = convert_int##N(isfinite(_x) && _x != 0 ? logb(_x) + 1 : (T##N)0); \
    return *_exponent = _found, ldexp(_x, -_found);                                   \
  }
#define CLPAD_LGAMMA_R(S, T, N)                                                                            \
  CLPAD_REPLACE T##N lgamma_r(T##N _x, S int##N *_sign) {                                                  \
    *_sign = convert_int##N(_x < 0 && _x != floor(_x) && fmod(floor(_x), (T)2) != 0 ? (T##N)-1 : (T##N)1); \
    return lgamma(_x);                                                                                     \
  }
// OpenCL asks for the quotient's lowest seven bits.
#define CLPAD_REMQUO(S, T, N)                                             \
  CLPAD_REPLACE T##N remquo(T##N _x, T##N _y, S int##N *_quotient) {      \
    T##N _rest = remainder(_x, _y);                                       \
    T##N _low = fmod(rint(fmod(_x, 128 * _y) / _y - _rest / _y), (T)128); \
    return *_quotient = convert_int##N##_sat(_low), _rest;                \
  }

#define CLPAD_EACH_WIDTH(F, S, T) F(S, T, ) F(S, T, 2) F(S, T, 3) F(S, T, 4) F(S, T, 8) F(S, T, 16)
#define CLPAD_EACH_FLOAT(F, S) CLPAD_EACH_WIDTH(F, S, float) CLPAD_EACH_WIDTH(F, S, double)
#if __OPENCL_C_VERSION__ >= 200
#define CLPAD_EACH_OVERLOAD(F) CLPAD_EACH_FLOAT(F, __generic)
#else
#define CLPAD_EACH_OVERLOAD(F) CLPAD_EACH_FLOAT(F, __private) CLPAD_EACH_FLOAT(F, __global) CLPAD_EACH_FLOAT(F, __local)
#endif

#ifdef CLPAD_TRACKS_sincos
CLPAD_EACH_OVERLOAD(CLPAD_SINCOS)
#endif
#ifdef CLPAD_TRACKS_modf
CLPAD_EACH_OVERLOAD(CLPAD_MODF)
#endif
#ifdef CLPAD_TRACKS_fract
CLPAD_EACH_OVERLOAD(CLPAD_FRACT)
#endif
#ifdef CLPAD_TRACKS_frexp
CLPAD_EACH_OVERLOAD(CLPAD_FREXP)
#endif
#ifdef CLPAD_TRACKS_lgamma_r
CLPAD_EACH_OVERLOAD(CLPAD_LGAMMA_R)
#endif
#ifdef CLPAD_TRACKS_remquo
CLPAD_EACH_OVERLOAD(CLPAD_REMQUO)
#endif

// The tracker applies the stride to both sides. Here the group shares the copying, and an empty copy gives the event.
#ifdef CLPAD_TRACKS_async_work_group_strided_copy
#define CLPAD_COPY(TO, FROM, T, TO_STEP, FROM_STEP)                                                                  \
  CLPAD_REPLACE event_t async_work_group_strided_copy(TO T *_to, const FROM T *_from, size_t _count, size_t _stride, \
                                                      event_t _event) {                                              \
    size_t _items = get_local_size(0) * get_local_size(1) * get_local_size(2);                                       \
    size_t _item = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));    \
    for (size_t _i = _item; _i < _count; _i += _items) _to[_i * TO_STEP] = _from[_i * FROM_STEP];                    \
    return async_work_group_copy(_to, _from, 0, _event);                                                             \
  }
#define CLPAD_COPIES(S, T, N) \
  CLPAD_COPY(__local, __global, T##N, 1, _stride) CLPAD_COPY(__global, __local, T##N, _stride, 1)
#define CLPAD_INTEGER_COPIES(T) CLPAD_EACH_WIDTH(CLPAD_COPIES, , T) CLPAD_EACH_WIDTH(CLPAD_COPIES, , u##T)
CLPAD_INTEGER_COPIES(char) CLPAD_INTEGER_COPIES(short) CLPAD_INTEGER_COPIES(int) CLPAD_INTEGER_COPIES(long)
CLPAD_EACH_FLOAT(CLPAD_COPIES, )
#endif

#endif

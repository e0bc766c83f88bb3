// Run it, view "picture" as an image, and
// drag the sliders in Launch. They change
// arguments, so nothing is built again.

// Both kernels must round in the same way.
#pragma OPENCL FP_CONTRACT OFF

float2 point(float centre_x, float centre_y, float zoom) {
  float2 at = (float2)(get_global_id(0), get_global_id(1));
  float2 size = (float2)(get_global_size(0), get_global_size(1));
  float scale = exp2(-zoom) * 8 / size.x;
  return (float2)(centre_x, centre_y) + (at - size / 2) * scale;
}

// How long z = z * z + c takes to escape,
// smoothed. Zero if it never does.
float escape(float2 c, int limit) {
  float x = 0, y = 0;
  int turn = 0;
  for (; turn < limit && x * x + y * y <= 256; turn++) {
    float next_x = x * x - y * y + c.x;
    y = 2 * x * y + c.y;
    x = next_x;
  }
  if (turn == limit)
    return 0;
  return log2(turn + 5 - log2(log2(x * x + y * y)));
}

int pixel(void) {
  return get_global_id(1) * get_global_size(0) + get_global_id(0);
}

kernel void mandelbrot(global float *picture, float centre_x,
                       float centre_y, float zoom, int limit) {
  float2 c = point(centre_x, centre_y, zoom);
  // Nothing in the big heart shape escapes.
  // Skipping it saves the slowest pixels.
  float x = c.x - 0.25f, q = x * x + c.y * c.y;
  bool in_heart = q * (q + x) < 0.25f * c.y * c.y;
  picture[pixel()] = in_heart ? 0 : escape(c, limit);
}

// No short cut, and not timed.
kernel void reference(global float *wanted, float centre_x,
                      float centre_y, float zoom, int limit) {
  wanted[pixel()] = escape(point(centre_x, centre_y, zoom), limit);
}

// A sampler deals with the edges, and an
// image turns its bytes into floats for you.
// To blur your own picture, give "photo"
// an "init" of { "file": "yours.png" },
// and set the width and height to match.

float weight(int distance, int radius) {
  return exp(-2.0f * distance * distance / (radius * radius + 1));
}

// One pass across and one down do the work
// of a whole square of reads.
kernel void blur(read_only image2d_t from,
                 write_only image2d_t to,
                 sampler_t edges, int2 way, int radius) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  float total = 0;
  for (int d = -radius; d <= radius; d++) {
    float w = weight(d, radius);
    sum += w * read_imagef(from, edges, at + d * way);
    total += w;
  }
  write_imagef(to, at, sum / total);
}

// The whole square. It is not timed.
kernel void reference(read_only image2d_t photo,
                      write_only image2d_t wanted,
                      sampler_t edges, int radius) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  float total = 0;
  for (int y = -radius; y <= radius; y++)
    for (int x = -radius; x <= radius; x++) {
      float w = weight(x, radius) * weight(y, radius);
      sum += w * read_imagef(photo, edges, at + (int2)(x, y));
      total += w;
    }
  write_imagef(wanted, at, sum / total);
}

// Run this once. From then on, every
// edit rebuilds and reruns it.
// Try a[i] * b[i]: the result stops
// matching what the pad expects.
kernel void add(global const float *a,
                global const float *b,
                global float *sum,
                const int n) {
  // One work-item for each element.
  int i = get_global_id(0);
  if (i < n)
    sum[i] = a[i] + b[i];
}

// (1 - cos x) / (x * x) is close to 1/2 for a
// small x, but the subtraction cancels nearly
// every digit of a float. Plot both results.
// Not every device has doubles, and on many
// GPUs they are far slower.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void cancel(global const double *x,
                   global float *in_float,
                   global double *in_double) {
  int i = get_global_id(0);
  float narrow = (float)x[i];
  in_float[i] = (1 - cos(narrow)) / (narrow * narrow);
  in_double[i] = (1 - cos(x[i])) / (x[i] * x[i]);
}

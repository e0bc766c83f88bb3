// This file and waves.cl are compiled apart,
// then linked. Edit one, and only it is
// compiled again: see the Build log.
#include "waves.h"

// The two tones do not wait for each other, so
// an out-of-order queue may overlap them.
kernel void tone(global float *out, const float cycles) {
  int i = get_global_id(0);
  out[i] = wave(i, get_global_size(0), cycles);
}

// This waits for both: see Timeline. Take an
// id out of its "after" in the pad, and the
// run reports the missing dependency.
kernel void blend(global const float *low,
                  global const float *high,
                  global float *chord) {
  int i = get_global_id(0);
  chord[i] = (low[i] + high[i]) / 2;
}

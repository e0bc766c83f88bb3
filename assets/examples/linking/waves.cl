#include "waves.h"

float wave(int sample, int samples, float cycles) {
  return sinpi(2 * cycles * sample / samples);
}

#ifndef WAVES_H
#define WAVES_H

// Defined in waves.cl. The linker joins them up.
float wave(int sample, int samples, float cycles);

#endif

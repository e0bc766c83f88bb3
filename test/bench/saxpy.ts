// The work that baselines/edit_pyopencl.py does, as a kernel and its pad.
import baseline from './baselines/edit_pyopencl.py';
import { type Bench, findPython, writeFile } from './bench';

export const ELEMENTS = 2 ** 20;

/** Never the same twice, so that no cache can answer a build. */
export const newFactor = () => `${Math.random().toFixed(9)}f`;

export const saxpySource = (factor = newFactor()) => `__kernel void saxpy(__global const float *x, __global float *y) {
  size_t i = get_global_id(0);
  y[i] = ${factor} * x[i] + y[i];
}
`;

export function writeSaxpy(bench: Bench, source = saxpySource(), settings = {}): string {
  const buffer = (seed: number) => ({ shape: [ELEMENTS], init: { random: [0, 1], seed } });
  const pad = {
    version: 1,
    sources: ['saxpy.cl'],
    buffers: { x: buffer(1), y: buffer(2) },
    steps: [{ kernel: 'saxpy', global: [ELEMENTS] }],
    ...settings,
  };
  writeFile(bench, 'saxpy.clpad.json', JSON.stringify(pad));
  return writeFile(bench, 'saxpy.cl', source);
}

/** One whole run of the script, where PyOpenCL is installed. */
export function pyopenclEdit({ device }: Bench) {
  const python = findPython();
  return python && (() => python(baseline, device.platform, String(ELEMENTS)));
}

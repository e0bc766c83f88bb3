import { utimesSync } from 'node:fs';
import { encode } from 'fast-png';
import { encodeNpyHeader } from '../../../core/data/formats/npy';
import { numericType } from '../../../core/types/cl-type';
import script from '../baselines/import_numpy.py';
import { type Bench, clpad, findPython, medianMs, writeFile } from '../bench';
import { reportGrowth, succeeded, times, withWorkbench } from '../growth';

const wave = (index: number) => 100 * Math.sin(index);

/** Smooth with some noise, so that it packs about as a photograph does. */
const sample = (index: number) => 125 + wave(index / 3000) + 4 * Math.random();

const formats = [
  {
    extension: 'csv',
    type: 'float',
    library: 'numpy.loadtxt',
    describe: (scale: number) => `CSV of ${10 * scale},000 × 10 numbers`,
    make: (scale: number) =>
      [
        times(10, (column) => `column_${column}`),
        ...times(10_000 * scale, (row) => times(10, (column) => wave(10 * row + column).toFixed(5))),
      ].join('\n'),
  },
  {
    extension: 'png',
    type: 'uchar4',
    library: 'Pillow',
    describe: (scale: number) => `RGB PNG of ${scale} megapixel${scale > 1 ? 's' : ''}`,
    make: (scale: number) =>
      encode({
        width: 1000,
        height: 1000 * scale,
        channels: 3,
        data: new Uint8Array(3e6 * scale).map((_, at) => sample(at)),
      }),
  },
  {
    extension: 'npy',
    type: 'float',
    library: 'numpy.load',
    describe: (scale: number) => `\`.npy\` of ${2 * scale} million doubles, as floats`,
    make: (scale: number) =>
      Buffer.concat([
        encodeNpyHeader({ type: numericType('double'), shape: [2e6 * scale] }),
        new Uint8Array(new Float64Array(2e6 * scale).map((_, at) => at / 3).buffer),
      ]),
  },
  {
    extension: 'bin',
    type: 'float',
    library: 'numpy.fromfile',
    describe: (scale: number) => `\`.bin\` of ${4 * scale} million floats`,
    make: (scale: number) => new Uint8Array(new Float32Array(4e6 * scale).fill(1.5).buffer),
  },
];

export default async function (bench: Bench) {
  const python = findPython();
  const device = String(bench.device.index);
  for (const { extension, type, library, describe, make } of formats) {
    const writeProgram = (scale: number) => {
      const buffers = { in: { init: { file: `${scale}.${extension}` } }, out: { shape: [1] } };
      writeFile(
        bench,
        'k.clpad.json',
        JSON.stringify({ version: 1, sources: ['k.cl'], buffers, steps: [{ global: [1] }] }),
      );
      return writeFile(bench, 'k.cl', `kernel void k(global const ${type} *in, global ${type} *out) { *out = *in; }`);
    };
    await reportGrowth(bench, {
      describe,
      async time(scale) {
        const data = writeFile(bench, `${scale}.${extension}`, make(scale));
        const job = { file: writeProgram(scale), device };
        // Without Pillow there is no baseline for a picture.
        const pythonMs = Number(await python?.(script, bench.device.name, data).catch(() => undefined));
        return withWorkbench(bench, async (workbench) => {
          const run = async () => succeeded(await workbench.run(job));
          const ms = await medianMs((round) => (utimesSync(data, round, round), run()), 3);
          const baseline = pythonMs ? { name: `${library} and PyOpenCL`, value: pythonMs } : undefined;
          return { 'a run that loads it': { ms, baseline }, 'the next run': await medianMs(run, 3) };
        });
      },
      repeat: (scale) => clpad('run', writeProgram(scale), '--device', device),
    });
  }
}

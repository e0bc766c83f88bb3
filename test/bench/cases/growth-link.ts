import type { Report } from '../../../core/run/report';
import { type Bench, clpad, writeFile } from '../bench';
import { newFunction, reportGrowth, succeeded, times, withWorkbench } from '../growth';

const usualFiles = 4;

export default async function (bench: Bench) {
  const device = String(bench.device.index);
  const writePart = (part: number) =>
    writeFile(
      bench,
      `part${part}.cl`,
      `#include "parts.h"\n${times(5, (at) => newFunction(`f${part}_${at}`)).join('')}`,
    );

  function writeProgram(files: number) {
    const names = times(files, (part) => `f${part}_0`);
    writeFile(bench, 'parts.h', names.map((name) => `float ${name}(float x, int turns);\n`).join(''));
    const sum = names.map((name) => `${name}(*y, 2)`).join(' + ');
    writeFile(
      bench,
      'main.cl',
      `#include "parts.h"\nkernel void k(global float *y) { *y = ${sum}; } // ${Math.random()}`,
    );
    const pad = { version: 1, sources: ['main.cl', ...times(files, writePart)], steps: [{ global: [1] }] };
    return writeFile(bench, 'main.clpad.json', JSON.stringify(pad));
  }

  async function timed(build: () => Promise<Report>) {
    const startMs = performance.now();
    const { stages } = succeeded(await build()).build!;
    const value = stages.reduce((total, { durationNs }) => total + durationNs / 1e6, 0);
    return { ms: performance.now() - startMs, baseline: { name: "the driver's compiling and linking", value } };
  }

  await reportGrowth(bench, {
    describe: (scale) => `${usualFiles * scale} sources of 50 lines`,
    time: (scale) =>
      withWorkbench(bench, async (workbench) => {
        await workbench.build({ file: writeProgram(1), device });
        const file = writeProgram(usualFiles * scale);
        const build = () => workbench.build({ file, device });
        const whole = await timed(build);
        const relinks = [];
        for (const part of [0, 1, 2]) {
          writePart(part);
          relinks.push(await timed(build));
        }
        return { 'compile and link': whole, 'relink after editing one': relinks.sort((a, b) => a.ms - b.ms)[1] };
      }),
    repeat: (scale) => clpad('build', writeProgram(usualFiles * scale), '--device', device),
  });
}

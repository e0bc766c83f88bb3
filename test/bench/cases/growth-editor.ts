// What follows each edit of one long source: completion, the outline, and a guess at the launch.
import type { Workbench } from '../../../core/contract/workbench';
import { type Bench, medianMs, writeFile } from '../bench';
import { newFunction, reportGrowth, succeeded, times, withWorkbench } from '../growth';

const usualFunctions = 100;
const usualStatements = 50;

async function timeHelp(bench: Bench, workbench: Workbench, scale: number, rounds: number) {
  const functions = times(usualFunctions * scale, (index) => newFunction(`f${index}`)).join('');
  const file = writeFile(bench, 'long.cl', '');
  const edited = () => ({
    file,
    job: { file, unsaved: { [file]: `${functions}kernel void k(global float *y) {\n  *y = f\n} // ${Math.random()}` } },
  });
  const complete = async () => {
    const { symbols } = await workbench.completeAt({ ...edited(), line: 10 * usualFunctions * scale + 2, column: 9 });
    if (!symbols.some(({ name }) => /^f\d/.test(name))) throw new Error('The functions were not offered.');
  };
  return {
    'completion after an edit': await medianMs(complete, rounds),
    'the outline after an edit': await medianMs(() => workbench.outlineOf(edited()), rounds),
  };
}

/** A stencil written out term by term, in a loop, with nothing set. */
const stencil = (terms: number) => `kernel void k(global const float *in, global float *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = ${Math.random()}f;
  for (int pass = 0; pass < 4; pass++) {
${times(terms, (at) => `    if (x + ${at} < width) sum += in[min(y + pass, height - 1) * width + x + ${at}];\n`).join('')}
  }
  out[y * width + x] = sum;
}`;

async function timeGuess(bench: Bench, workbench: Workbench, scale: number, rounds: number) {
  return medianMs(async () => {
    const file = writeFile(bench, 'stencil.cl', stencil(usualStatements * scale));
    const startMs = performance.now();
    const { build, launchProblem } = succeeded(await workbench.build({ file, device: String(bench.device.index) }));
    if (launchProblem) throw new Error(launchProblem.message);
    return performance.now() - startMs - build!.durationNs / 1e6;
  }, rounds);
}

export default async function (bench: Bench) {
  await reportGrowth(bench, {
    describe: (scale) => `A source of ${(10 * usualFunctions * scale).toLocaleString('en')} lines`,
    time: (scale) => withWorkbench(bench, (workbench) => timeHelp(bench, workbench, scale, 5)),
    repeat: (scale) => withWorkbench(bench, (workbench) => timeHelp(bench, workbench, scale, 1)),
  });
  await reportGrowth(bench, {
    describe: (scale) => `A kernel of ${usualStatements * scale} statements`,
    time: async (scale) => ({
      'guessing its launch': await withWorkbench(bench, (workbench) => timeGuess(bench, workbench, scale, 3)),
    }),
    repeat: (scale) => withWorkbench(bench, (workbench) => timeGuess(bench, workbench, scale, 0)),
  });
}

import { type Bench, clpad, medianMs, writeFile } from '../bench';
import { reportGrowth } from '../growth';

const usualItems = 2 ** 18;

const source = (index: string) => `kernel void k(global const float *x, global float *y) {
  local float tile[64];
  int i = get_global_id(0), l = get_local_id(0);
  tile[l] = x[${index}];
  barrier(CLK_LOCAL_MEM_FENCE);
  y[i] = tile[63 - l];
}`;

export default async function (bench: Bench) {
  async function check(scale: number, index: string) {
    const buffer = { shape: [usualItems * scale], init: { random: [0, 1] } };
    const steps = [{ global: buffer.shape, local: [64] }];
    const pad = { version: 1, sources: ['k.cl'], buffers: { x: buffer, y: buffer }, steps };
    writeFile(bench, 'k.clpad.json', JSON.stringify(pad));
    await clpad('check', writeFile(bench, 'k.cl', source(index)), '--device', String(bench.device.index));
  }
  const checkFaulty = (scale: number) =>
    check(scale, '-1 - i').then(
      () => Promise.reject(new Error('The fault was not found.')),
      (error) => JSON.parse(error.stdout).status === 'findings' || Promise.reject(error),
    );

  await reportGrowth(bench, {
    describe: (scale) => `\`clpad check\` of ${(usualItems * scale).toLocaleString('en')} work-items`,
    time: async (scale) => ({
      'with no fault': await medianMs(() => check(scale, 'i'), 1),
      'with a fault in each': await medianMs(() => checkFaulty(scale), 1),
    }),
    repeat: (scale) => check(scale, 'i'),
  });
}

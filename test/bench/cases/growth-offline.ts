import type { OpenProjectService } from '../../../native-bridge/project/service';
import { type Bench, medians, writeFile } from '../bench';
import { newFunction, reportGrowth, succeeded, times, withWorkbench } from '../growth';

const usualKernels = 5;
const arch = 'sm_90';

const newKernel = (index: number) =>
  `${newFunction(`f${index}`)}kernel void k${index}(global float *y, int n) { y[get_global_id(0)] = f${index}(*y, n); }\n`;

export default async function (bench: Bench) {
  if (await withWorkbench(bench, async (workbench) => (await workbench.offlineTargets()).missing.length > 0)) return;

  function stages(workbench: OpenProjectService, scale: number) {
    let ptx = '';
    const build = async () => {
      const file = writeFile(bench, 'k.cl', times(usualKernels * scale, newKernel).join(''));
      const job = { file, overrides: { kernel: 'k0' } };
      ptx = succeeded(succeeded(await workbench.analyse({ job, arch, wants: ['linked'] })).linked!).ptx;
    };
    return [build, async () => succeeded(await workbench.disassemble({ ptx, arch }))];
  }

  await reportGrowth(bench, {
    describe: (scale) => `${usualKernels * scale} kernels for ${arch}`,
    async time(scale) {
      const [buildMs, sassMs] = await withWorkbench(bench, (workbench) => medians(stages(workbench, scale), 1));
      return { 'offline PTX and registers': buildMs, SASS: sassMs };
    },
    repeat: (scale) =>
      withWorkbench(bench, async (workbench) => {
        for (const stage of stages(workbench, scale)) await stage();
      }),
  });
}

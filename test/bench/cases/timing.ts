import { join } from 'node:path';
import { createLocalService } from '../../../native-bridge/local-service';
import eventTime from '../baselines/event_time_pyopencl.py';
import { type Bench, clpad, exec, findPython, hasProgram, medians, root, writeFile } from '../bench';
import { gemmDefines, gemmSizeFor, writeGemm } from '../gemm';

const TRIALS = 40;

const percentOff = (value: number, wanted: number) => 100 * Math.abs(value / wanted - 1);

function writeSaxpy(bench: Bench, n: number) {
  const buffer = { shape: [n], init: { random: [0, 1] } };
  const steps = [{ global: [n], local: [256] }];
  const pad = { version: 1, sources: [`saxpy${n}.cl`], vars: { n }, buffers: { x: buffer, y: buffer }, steps };
  writeFile(bench, `saxpy${n}.clpad.json`, JSON.stringify(pad));
  const source = `kernel void saxpy(global const float *x, global float *y, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] += 0.001f * x[i];
}`;
  return { name: `SAXPY of ${n}`, file: writeFile(bench, `saxpy${n}.cl`, source), args: ['', 2, n, n, [n], [256]] };
}

/** clpeak's best figure under a heading, in units of 10^9. */
function clpeakFigure(output: string, heading: string): number {
  const section = output.split(heading)[1].split(/\n\s*\n/)[0];
  return Math.max(...[...section.matchAll(/:\s*([\d.]+)/g)].map(([, figure]) => Number(figure)));
}

export default async function (bench: Bench) {
  const { device, folder, report } = bench;
  const isGpu = device.type === 'GPU';
  const workbench = createLocalService({ distDir: join(root, 'dist'), dataDir: folder });
  const jobOf = (file: string) => ({ file, device: String(device.index) });
  const { n } = gemmSizeFor(bench);
  const { LX, LY, WX, WY } = gemmDefines;
  const options = Object.entries(gemmDefines).map(([name, value]) => `-D${name}=${value}`);
  const gemm = {
    name: 'GEMM',
    file: writeGemm(bench),
    args: [options.join(' '), 3, n * n, n, [n / WX, n / WY], [LX, LY]],
  };
  const saxpy = writeSaxpy(bench, 2 ** 20);

  const python = findPython();
  for (const { name, file, args } of python ? [gemm, saxpy, writeSaxpy(bench, 2 ** (isGpu ? 26 : 23))] : []) {
    const texts = args.map((arg) => (typeof arg === 'string' ? arg : JSON.stringify(arg)));
    // A short kernel's time differs from one process to the next, so each side has several.
    const [oursNs, theirsNs] = await medians(
      [
        async () => (await clpad('bench', file, '--device', String(device.index))).total.medianNs,
        async () => Number(await python!(eventTime, device.platform, file, ...texts)),
      ],
      file === saxpy.file ? 5 : 1,
    );
    const what = `Bench's median of ${name}, off PyOpenCL's event time (${oursNs} and ${theirsNs} ns)`;
    report({ what, value: percentOff(oursNs, theirsNs), unit: '%', target: isGpu ? { atMost: 2 } : undefined });
  }

  const measured = await workbench.peaks({ job: jobOf(gemm.file) });
  if (measured.status === 'ok' && measured.peaks && isGpu && hasProgram('clpeak')) {
    const output = await exec('clpeak', ['--global-bandwidth', '--compute-sp']);
    const theirs = output.slice(output.indexOf(device.name));
    for (const [what, ours, heading] of [
      ['bandwidth', measured.peaks.bytesPerSecond / 1e9, 'Global memory bandwidth'],
      ['arithmetic', measured.peaks.flopsPerSecond.single / 1e9, 'Single-precision compute'],
    ] as const) {
      const figure = clpeakFigure(theirs, heading);
      const both = `${Math.round(ours)} and ${Math.round(figure)} G/s`;
      report({
        what: `Peak ${what}, off clpeak's (${both})`,
        value: percentOff(ours, figure),
        unit: '%',
        target: { atMost: 5 },
      });
    }
  }

  // An unused define gives each side a build of its own.
  let different = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const job = jobOf((trial % 2 ? gemm : saxpy).file);
    const compared = await workbench.compareJobs({ job, second: { overrides: { defines: { UNUSED: '1' } } } });
    if (compared.status !== 'ok') throw new Error(compared.message);
    different += Number(compared.verdict.kind !== 'no-clear-difference');
  }
  const what = `Identical kernels called different, in ${TRIALS} trials`;
  report({ what, value: (100 * different) / TRIALS, unit: '%', target: { atMost: 4.9 } });
  await workbench.dispose();
}

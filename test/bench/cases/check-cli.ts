import stencil from '../baselines/stencil.cl';
import { type Bench, clpad, exec, hasProgram, medianMs, writeFile } from '../bench';
import { writeGemm } from '../gemm';
import { newStencil, stencilItems, writeStencil } from '../stencil';

const withoutBarrier = (source: string) => source.replace(/barrier\(.*/, '');

/** The same kernel in CUDA, with a host program. */
const cudaTwin = (n: number) => `${withoutBarrier(stencil)
  .replace('kernel', '__global__')
  .replaceAll('global ', '')
  .replace('local float', '__shared__ float')
  .replace('get_global_id(0)', 'blockIdx.x * 256 + threadIdx.x')
  .replace('get_local_id(0)', 'threadIdx.x')}
int main() {
  float *a, *b;
  cudaMalloc(&a, 4L * ${n});
  cudaMalloc(&b, 4L * ${n});
  blur<<<${n / 256}, 256>>>(a, b, ${n});
  return cudaDeviceSynchronize();
}`;

async function onceMs(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export default async function (bench: Bench) {
  const isGpu = bench.device.type === 'GPU';
  const check = (file: string, ...flags: string[]) =>
    clpad('check', file, '--device', String(bench.device.index), ...flags);

  const value = await medianMs(() => check(writeStencil(bench)), 5);
  const emulate = () => clpad('check', writeStencil(bench), '--device', 'Oclgrind', '--full', '--timeout', '600');
  const emulator = hasProgram('oclgrind')
    ? { name: "the emulator's full check", value: await onceMs(emulate) }
    : undefined;
  bench.report({
    what: '`clpad check` of a new stencil of 2^20 items',
    value,
    baseline: emulator,
    target: { timesFaster: 20 },
  });
  bench.report({
    what: 'Its extra device memory',
    unit: 'bytes',
    value: (await check(writeStencil(bench))).shadowBytes,
    baseline: { name: 'the written buffer', value: 4 * stencilItems },
    target: { atMostTimes: 2 },
  });

  const n = isGpu ? 1024 : 256;
  const gemm = writeGemm(bench, n);
  bench.report({
    what: `\`clpad check\` of the tiled GEMM, n = ${n}, every group`,
    value: await medianMs((round) => check(gemm, '-D', `TK=${[16, 8, 32, 4][round]}`), 3),
    target: isGpu ? { atMost: 2000 } : undefined,
  });

  const many = 2 ** 24;
  const findRace = () =>
    check(writeStencil(bench, withoutBarrier(newStencil()), many)).then(
      () => Promise.reject(new Error('The race was not found.')),
      (error) => JSON.parse(error.stdout).findings[0]?.kind === 'data-race' || Promise.reject(error),
    );
  const raceMs = await medianMs(findRace, 3);
  let sanitizer: { name: string; value: number } | undefined;
  if (isGpu && hasProgram('nvcc') && hasProgram('compute-sanitizer')) {
    const twin = writeFile(bench, 'twin.cu', cudaTwin(many));
    await exec('nvcc', ['-arch=native', '-lineinfo', twin, '-o', `${twin}.out`]);
    const run = () =>
      exec('compute-sanitizer', ['--tool', 'racecheck', `${twin}.out`]).then(
        (report) => /Race reported/.test(report) || Promise.reject(new Error(report)),
      );
    sanitizer = { name: "compute-sanitizer's race check", value: await onceMs(run) };
  }
  bench.report({
    what: '`clpad check` finds a local race among 2^24 items',
    value: raceMs,
    baseline: sanitizer,
    target: { timesFaster: 10 },
  });
}

// The work that baselines/tune_pyopencl.py does, as a pad.
import source from './baselines/gemm.cl';
import { type Bench, writeFile } from './bench';

const spaces = {
  full: { LX: [16, 32], LY: [8, 16], WX: [1, 2, 4, 8], WY: [1, 2, 4, 8], TK: [8, 16, 32] },
  small: { LX: [8, 16], LY: [8], WX: [1, 2, 4], WY: [1, 4], TK: [8, 16] },
};

export const gemmDefines = { LX: 16, LY: 8, WX: 4, WY: 4, TK: 16 };

export const gemmSizeFor = ({ device }: Bench) =>
  device.type === 'GPU' ? ({ n: 2048, space: 'full' } as const) : ({ n: 256, space: 'small' } as const);

export function writeGemm(bench: Bench, n: number = gemmSizeFor(bench).n): string {
  const { space } = gemmSizeFor(bench);
  const matrix = (seed?: number) => ({ shape: ['n', 'n'], init: seed && { random: [0, 1], seed } });
  const pad = {
    version: 1,
    sources: ['gemm.cl'],
    defines: gemmDefines,
    vars: { n },
    buffers: { a: matrix(1), b: matrix(2), c: matrix() },
    steps: [{ kernel: 'gemm', global: ['n / WX', 'n / WY'], local: ['LX', 'LY'], flops: '2 * n * n * n' }],
    tune: { space: spaces[space] },
  };
  writeFile(bench, 'gemm.clpad.json', JSON.stringify(pad));
  return writeFile(bench, 'gemm.cl', source);
}

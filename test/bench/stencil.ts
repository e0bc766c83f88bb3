import stencil from './baselines/stencil.cl';
import { type Bench, writeFile } from './bench';

export const stencilItems = 2 ** 20;

/** New code each time, so that no driver's cache answers. */
export const newStencil = () => stencil.replace('/ 3;', `/ ${3 + Math.random()}f;`);

export function writeStencil(bench: Bench, source = newStencil(), n = stencilItems): string {
  const buffers = { a: { shape: ['n'], init: { random: [0, 1] } }, b: { shape: ['n'] } };
  const steps = [{ kernel: 'blur', global: ['n'], local: [256] }];
  writeFile(
    bench,
    'stencil.clpad.json',
    JSON.stringify({ version: 1, sources: ['stencil.cl'], vars: { n }, buffers, steps }),
  );
  return writeFile(bench, 'stencil.cl', source);
}

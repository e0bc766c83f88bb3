import { loadBlock } from '../../core/data/analysis/block';
import { tallyBlock } from '../../core/data/analysis/summary';
import { columnsOf } from '../../core/data/columns';
import { fillRandomFloats } from '../../core/data/random';
import { lazy } from '../../core/source/fragment';
import { numericType } from '../../core/types/cl-type';
import { loadParser } from '../source/parser';

/**
 * Our hottest code is several times slower the first time that it runs. This has that time fall while a new worker
 * waits for its driver.
 */
export const rehearse = lazy(async () => {
  (await loadParser())('void f(float *y, int n) { for (int i = g(0); i < n; i++) if (y[i] > 0.5f) y[i] += 2 * i; }');
  const values = new Float32Array(2 ** 14);
  const columns = columnsOf({ type: numericType('float'), shape: [values.length] });
  for (let round = 0; round < 16; round++) {
    fillRandomFloats(values, 0, Int32Array.of(round << 28, -1), { first: '0', last: '0.5' });
    for (const column of columns) tallyBlock(loadBlock(new Uint8Array(values.buffer), column), 'float', 0, 1);
    // The driver's answers come first.
    await new Promise(setImmediate);
  }
});

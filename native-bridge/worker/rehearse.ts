import { loadBlock } from '../../core/data/analysis/block';
import { tallyBlock } from '../../core/data/analysis/summary';
import { columnsOf } from '../../core/data/columns';
import { fillRandomFloats } from '../../core/data/random';
import { createArgUse } from '../../core/guess/use/use';
import { lazy } from '../../core/lazy';
import { buildUnit } from '../../core/source/build-model';
import { numericType } from '../../core/types/cl-type';

/**
 * Our hottest code is several times slower the first time that it runs. This has that time fall while a new worker
 * waits for its driver.
 */
export const rehearse = lazy(async () => {
  // The caller has yet to hand its work to the driver.
  await new Promise(setImmediate);
  const text = 'void f(float *y, int n) { for (int i = g(0); i < n; i++) if (y[i] > 0.5f) y[i] += 2 * i; }';
  const unit = buildUnit({ files: [{ path: '', text }], defines: {}, findInclude: () => undefined });
  createArgUse({ units: [unit] })('f', 'y');
  // Short calls come first, or V8 would optimise each loop before it had seen the code after it.
  for (let length = 16; length <= 2 ** 16; length = Math.ceil(length * 1.25)) {
    const values = new Float32Array(length);
    fillRandomFloats(values, 0, Int32Array.of(length, -1), { first: '0', last: '0.5' });
    for (const column of columnsOf({ type: numericType('float'), shape: [length] }))
      tallyBlock(loadBlock(new Uint8Array(values.buffer), column), 'float', 0, 1);
    // The driver's answers must not wait for this.
    await new Promise(setImmediate);
  }
});

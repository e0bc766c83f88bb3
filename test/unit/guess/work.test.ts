import { expect, test } from 'vitest';
import { estimateWork } from '../../../core/guess/work';
import { cases } from './kernels';
import { kernelOf } from './support';

async function estimate(name: string, range: object, n: number, elements: number) {
  const { model, kernel } = await kernelOf(cases[name].source);
  const args = kernel.args.map(({ name, kind, valueType: type }) =>
    kind === 'value'
      ? {
          name,
          kind,
          type,
          bytes: new Uint8Array((type.scalar === 'float' ? Float32Array.of(2) : Int32Array.of(n)).buffer),
        }
      : { name, kind, buffer: name },
  );
  const buffers = kernel.args.map(({ name }) => ({ name, shape: [elements], sizeBytes: 4 * elements }));
  return estimateWork(model, kernel, { ...range, args } as any, buffers);
}

test('saxpy counts only the work-items that pass its guard', async () => {
  expect(await estimate('saxpy', { global: [1024] }, 1000, 1024)).toEqual({ flops: 2000, bytes: 12_000 });
});

test('a tiled product reads each matrix once, and does 2n³ operations', async () => {
  const work = await estimate('tiled', { global: [128, 128], local: [8, 8] }, 128, 128 ** 2);
  expect(work).toEqual({ flops: 2 * 128 ** 3, bytes: 3 * 4 * 128 ** 2 });
});

test('a tree reduction adds once for each element but the first of a group', async () => {
  expect(await estimate('reduction', { global: [1024], local: [64] }, 1024, 1024)).toEqual({
    flops: 1008,
    bytes: 4160,
  });
});

test('there is no estimate when the data decides how long a loop runs', async () => {
  expect(await estimate('sparse', { global: [64] }, 64, 1024)).toEqual({});
});

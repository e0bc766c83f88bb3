import { expect, test } from 'vitest';
import { BufferOps } from '../../../native-bridge/worker/data/buffer-ops';
import { rusticlOnly } from '../../drivers';
import { clpad, isNvidia, jobFor } from '../support';
import { openDevice } from './support';

const { session, host, make, bytesOf } = openDevice();
const always = { toBuild: 0, onceBuilt: 0 };
const grid = { start: 0, pitch: 64, width: 64, height: 64, cellWidth: 16, cellHeight: 32 };

async function resultsOf(ops: BufferOps) {
  const [a, b] = [
    await make('int', [4099], { random: [0, 99] }, ops),
    await make('int', [4099], { range: [0, 1] }, ops),
  ];
  return [
    await bytesOf(a),
    await ops.summarize(b),
    await ops.histogram(a, 0, 99, 7),
    await ops.compare(a, b, { rtol: 0, atol: 0, ulp: 0 }),
    await ops.cells(a, grid, [0]),
  ];
}

test('the host does the work of kernels that do not build', async () => {
  const refusing = Object.create(session, {
    tryBuildHelper: {
      value: (source: string, options: string) => session.tryBuildHelper(`#error no\n${source}`, options),
    },
  });
  using ops = new BufferOps(refusing, always);
  expect(await resultsOf(ops)).toEqual(await resultsOf(host));
});

test.skipIf(isNvidia)("large buffers are filled whole under llvmpipe's limit on loops", async () => {
  const n = 2 ** 24;
  const source = `kernel void k(global const int *x, global int *y) { y[0] = x[${n - 1}]; }`;
  const buffers = { x: { shape: [n], init: { range: [0, 1] } }, y: { shape: [1] } };
  const { file } = jobFor(source, { buffers, steps: [{ global: [1] }] });
  const { json } = await clpad(['run', file, '--device', 'llvmpipe', '--json'], { env: rusticlOnly });
  expect(json.buffers).toMatchObject({ x: { summary: { mean: (n - 1) / 2 } }, y: { head: [n - 1] } });
});

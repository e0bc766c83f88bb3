import { expect, test } from 'vitest';
import { raggedLaunch } from '../../../native-bridge/worker/check/ragged';
import { decodeLanes } from '../../../core/data/encode';
import { preparedFor, device } from './support';

async function raggedFor(source: string, pad = {}) {
  const prepared = await preparedFor(source, pad);
  expect(prepared.planned.problem).toBeUndefined();
  const ragged = await raggedLaunch(prepared, device);
  if (!ragged) return undefined;
  const { plan, description } = ragged;
  const [{ global, local, args }] = plan.commands as any;
  const values = args
    .filter(({ kind }) => kind === 'value')
    .map((arg) => [arg.name, decodeLanes(arg.bytes, arg.type, 1)[0]]);
  const shapes = plan.buffers.map(({ name, shape }) => [name, shape]);
  return { description, global, local, ...Object.fromEntries([...values, ...shapes]), plan };
}

const scale = `kernel void k(global const float *in, global float *out, int n) {
  int i = get_global_id(0); if (i < n) out[i] = 2 * in[i]; }`;

test('a guarded size becomes ragged, with buffers to match and work-items to spare', async () => {
  expect(await raggedFor(scale)).toMatchObject({
    description: 'n = 1,000',
    n: 1000,
    global: [1024],
    in: [1000],
    out: [1000],
  });
  const reduce = `kernel void k(global const float *in, global float *out, uint count) {
    local float t[256]; uint i = get_global_id(0), l = get_local_id(0);
    t[l] = i < count ? in[i] : 0; barrier(CLK_LOCAL_MEM_FENCE); if (l == 0) out[get_group_id(0)] = t[0] + t[255]; }`;
  expect(await raggedFor(reduce)).toMatchObject({ count: 1000, global: [1024], local: [256], in: [1000], out: [4] });
  const matrix = `kernel void k(global float *out, int w, int h) { int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return; out[y * w + x] = 1; }`;
  expect(await raggedFor(matrix)).toMatchObject({
    description: 'w = 250, h = 250',
    global: [256, 256],
    out: [250, 250],
  });
});

test('a size that the kernel divides stays a multiple of a vector', async () => {
  const vectors = `kernel void k(global float4 *out, int w, int h) { int x = get_global_id(0), y = get_global_id(1);
    if (x < w / 4 && y < h) out[y * (w / 4) + x] = 1; }`;
  expect(await raggedFor(vectors)).toMatchObject({ w: 248, h: 250 });
});

test('what the user gave stays', async () => {
  expect(await raggedFor(scale, { steps: [{ args: { n: 512 } }] })).toBeUndefined();
  const pad = { buffers: { out: { shape: [2048], expect: { fill: 0 } } }, steps: [{ global: [2048], local: [128] }] };
  const ragged = await raggedFor(scale, pad);
  expect(ragged).toMatchObject({ n: 2000, global: [2048], local: [128], out: [2048], in: [2000] });
  expect(ragged.plan.buffers.map((buffer) => buffer.expect)).toEqual([undefined, undefined]);
});

test.each([
  ['no guard', 'kernel void k(global float *out, int n) { out[get_global_id(0)] = n; }'],
  [
    'a test that only picks the border',
    `kernel void k(global const float *in, global float *out, int w, int h) { int x = get_global_id(0), y = get_global_id(1);
      float right = x < w - 1 ? in[y * w + x + 1] : 0; out[y * w + x] = right; }`,
  ],
  [
    'a guard on one axis of a square',
    `kernel void k(global float *out, int n) { int x = get_global_id(0), y = get_global_id(1); if (y < n) out[y * n + x] = 1; }`,
  ],
])('a kernel that wants an exact range is left alone: %s', async (_, source) => {
  expect(await raggedFor(source)).toBeUndefined();
});

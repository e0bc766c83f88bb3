// Where the emulator's own reports are wrong, or too many.
import { describe, expect, test } from 'vitest';
import { headOf, emulatorJob, jobFor, runtimes, useWorkbench } from '../support';

const workbench = useWorkbench();

const sourceOf = (parameters: string, body: string, before = '') =>
  `${before}\nkernel void k(${parameters}) { int i = get_global_id(0), l = get_local_id(0);\n${body}\n}`;
const steps = [{ kernel: 'k', global: [64], local: [32] }];
const kindsOf = (remarks: { kind: string }[] = []) => remarks.map(({ kind }) => kind);

describe('images', () => {
  const check = (body: string, order = 'RGBA', options = '') =>
    workbench.check({
      job: emulatorJob(
        sourceOf(
          'read_only image2d_t src, write_only image2d_t dst, global float *out',
          `int2 p = (int2)(i % 8, i / 8); ${body}`,
          'constant sampler_t S = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;',
        ),
        {
          options,
          buffers: {
            src: { shape: [8, 8], image: { order: 'R', channelType: 'FLOAT' }, init: { range: [0, 1] } },
            dst: { shape: [8, 8], image: { order, channelType: 'FLOAT' } },
            out: { shape: [64] },
          },
          steps,
        },
      ),
    });
  const usesPixels = `if (p.x >= get_image_width(dst) || any(p >= get_image_dim(src))) return;
    float4 v = read_imagef(src, S, p); if (v.x > 99) v = 1; write_imagef(dst, p, v);
    out[i] = v.x + read_imagef(src, S, convert_float2(p) + 0.5f).x + get_image_height(src);`;

  test.each(['', '-cl-std=CL2.0', '-cl-std=CL1.1'])('pixels and sizes are set, under "%s"', async (options) => {
    expect(headOf(await check(usesPixels, 'RGBA', options)).slice(0, 3)).toEqual([8, 10, 12]);
  });

  test.each([
    ['float x; out[i] = read_imagef(src, p).x + x;', /writes an uninitialised value to out\[0\]/],
    ['float4 v; v.xyz = 1; write_imagef(dst, p, v);', /writes an uninitialised value to an image/],
    ['float4 sum; sum += read_imagef(src, p); write_imagef(dst, p, clamp(sqrt(sum), 0, 1));', /to an image/],
    ['int2 q; q.x = 1; out[i] = read_imagef(src, S, q).x;', /as an index or an address/],
  ])('a real use is found: %s', async (body, message) => {
    expect((await check(body)).run?.findings).toMatchObject([{ line: 3, message: expect.stringMatching(message) }]);
  });

  test('a channel that the image lacks need not be set', async () => {
    expect((await check('float4 v; v.x = 1; write_imagef(dst, p, v);', 'R')).status).toBe('ok');
  });

  test('nor is it a finding when the format was a guess, unless the first channel is unset', async () => {
    const checkGuessed = async (lane: string) => {
      const source = sourceOf(
        'write_only image2d_t dst',
        `float4 v; v.${lane} = 1; write_imagef(dst, (int2)(i, 0), v);`,
      );
      const { run } = await workbench.check({ job: emulatorJob(source, { steps }) });
      return [kindsOf(run?.findings), kindsOf(run?.notes).filter((kind) => kind.startsWith('possible'))];
    };
    expect(await checkGuessed('x')).toEqual([[], ['possible-uninitialized']]);
    expect(await checkGuessed('y')).toEqual([['uninitialized'], []]);
  });

  test('other kinds of image are read as in a run', async () => {
    const body = `out[i] = read_imagei(a, (int4)(1, 1, 1, 0)).x + read_imageui(b, (int2)(2, 1)).x + get_image_depth(a) * 100 + get_image_array_size(b) * 1000;`;
    const image = (shape: number[], channelType: string) => ({
      shape,
      image: { order: 'R', channelType },
      init: { range: [0, 1] },
    });
    const job = emulatorJob(sourceOf('read_only image3d_t a, read_only image1d_array_t b, global int *out', body), {
      buffers: { a: image([2, 3, 4], 'SIGNED_INT32'), b: image([3, 4], 'UNSIGNED_INT32'), out: { shape: [64] } },
      steps,
    });
    expect(headOf(await workbench.check({ job }))[0]).toBe(17 + 6 + 200 + 3000);
  });
});

describe('built-ins that the tracker of values cannot follow', () => {
  const values = [0, '-0.0', 1.5, -1.5, -2.25, 3, -3, 100.75, 1e-40, -1e-30, 3e38, 'inf', '-inf', 'nan', 0.3, -7.5];

  test("are replaced by code with the same results as the emulator's", async () => {
    const body = `float x = a[i % 16], f; int n; global float *o = out + 12 * i;
      o[0] = sincos(x, &f); o[1] = f; o[2] = modf(x, &f); o[3] = f; o[4] = fract(isinf(x) ? 1 : x, o + 5);
      o[6] = frexp(x, &n); o[7] = n; float2 v = (float2)(x, 1); int2 m;
      o[8] = lgamma_r(v, &m).x; o[9] = isfinite(o[8]) ? m.x : 0; o[10] = remquo(v, (float2)0.7f, &m).x; o[11] = isfinite(x) ? m.x % 8 : 0;
      o[0] += (clamp(v, -1, 2) + mix(v, v.yx, 0.25f) + max(v, 0.5f) + fma(v, v, v) + native_divide(v, (float2)2) + floor(v)).x;`;
    const job = emulatorJob(sourceOf('global float *a, global float *out', body), {
      buffers: { a: { shape: [16], init: { values } }, out: { shape: [16 * 12] } },
      steps: [{ kernel: 'k', global: [16] }],
    });
    const outputOf = async ({ status, run }: any) => {
      expect([status, kindsOf(run.notes)]).toEqual(['ok', ['first-nan']]);
      const page: any = await workbench.readPage({
        runId: run.runId,
        buffer: 'out',
        view: 'after',
        start: 0,
        count: 192,
      });
      return [...new Float32Array(Uint8Array.from(page.bytes).buffer)].map((value) => value + 0);
    };
    const ordinary = await outputOf(await workbench.run(job));
    const checked = await outputOf(await workbench.check({ job }));
    expect(checked).toEqual(ordinary);
  });

  test.each([
    'float w; out[i] = fract(a[i], &w) + w;',
    'double4 c; out[i] = sincos((double4)a[i], &c).w + c.w;',
    'local float t[32]; event_t e = async_work_group_strided_copy(t, a, 32, 2, 0); wait_group_events(1, &e); out[i] = t[l];',
    'float4 v; v.x = a[i]; { _Pragma("OPENCL FP_CONTRACT ON") out[i] = (v * v + v).x; }',
    'float4 v; v.x = a[i]; out[i] = clamp(pow(fmax(v, 1), sqrt(v)), 0, 9).x;',
    'local float4 t[32]; float4 v; v.x = a[i]; t[l] = v; out[i] = t[l].x;',
  ])('give no finding, and hide none: %s', async (body) => {
    const source = sourceOf('global float *a, global float *out', `${body}\nfloat unset; if (i == 5) out[i] = unset;`);
    const buffers = { a: { shape: [64], init: { range: [0, 1] } }, out: { shape: [64] } };
    const { run } = await workbench.check({ job: emulatorJob(source, { buffers, steps }) });
    expect(run).toMatchObject({ findings: [{ kind: 'uninitialized', line: 4, count: 1 }], notes: [] });
  });
});

describe.each(runtimes)('a buffer with no init, on %s', (device) => {
  const check = (body: string, n = 64, init?: object) =>
    workbench.check({
      job: jobFor(
        sourceOf('global int *out', body),
        {
          buffers: { out: { shape: [n], init } },
          steps: [{ kernel: 'k', global: [n], local: [32] }],
        },
        { device },
      ),
    });

  test.each([
    ['atomic_inc(out + i % 4);', 64, 16],
    ['out[i] += 3;', 128, 3],
    ['if (out[i] == 0) out[i] = 5;', 64, 5],
  ])('holds zeros, and relying on them is a note: %s', async (body, n, first) => {
    const report = await check(body, n);
    expect(headOf(report)[0]).toBe(first);
    expect(report.run?.notes).toMatchObject([{ kind: 'relies-on-zeros', buffer: 'out', line: 3 }]);
  });

  test('gets no note when the zeros are declared, or overwritten first', async () => {
    expect((await check('out[i] += 3;', 64, { fill: 0 })).run?.notes).toEqual([]);
    expect((await check('out[i] = 1; out[i] += 3;')).run?.notes).toEqual([]);
  });
});

describe.each(runtimes)('fences and atomics, on %s', (device) => {
  const check = async (body: string) => {
    const zeros = { shape: [64], init: { fill: 0 } };
    const source = sourceOf('global int *out, global volatile int *count', body);
    return (
      await workbench.check({ job: jobFor(source, { buffers: { out: zeros, count: zeros }, steps }, { device }) })
    ).run;
  };

  test('do not excuse a fence in place of a barrier', async () => {
    const run = await check(`local int t[32]; t[l] = 0; barrier(CLK_LOCAL_MEM_FENCE);
      t[l] = l; mem_fence(CLK_LOCAL_MEM_FENCE);
      out[atomic_inc(count)] = t[31 - l];`);
    expect(kindsOf(run?.findings)).toEqual(['data-race']);
  });

  test('may order what the last group reads', async () => {
    const run = await check(`if (l == 0) {
      out[i] = 1;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      if (atomic_inc(count) == get_num_groups(0) - 1)
        count[1] = out[0] + out[32]; }`);
    expect([kindsOf(run?.findings), kindsOf(run?.notes)]).toEqual([[], ['possible-data-race']]);
  });
});

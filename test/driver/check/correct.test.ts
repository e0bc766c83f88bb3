import { expect, test } from 'vitest';
import { emulatorJob, useWorkbench } from '../support';

const workbench = useWorkbench();

const input = { shape: [128], init: { random: [0, 100] } };
const output = { shape: [128] };
const zeros = { shape: [128], init: { fill: 0 } };
const image = { order: 'RGBA', channelType: 'UNORM_INT8' };
const launch = { kernel: 'k', global: [128], local: [64] };

// The parameters, the body, what goes before the kernel, and the pad's differences.
const kernels: Record<string, [string, string, string?, object?]> = {
  'global atomics': [
    'global int *a, global int *z',
    'atomic_inc(z + a[i] % 4); atom_add(z + 5, 2); atomic_max(z + 6, i);',
  ],
  'a compare-and-swap loop': [
    'global float *a, volatile global int *z',
    'int old; do old = *z; while (atomic_cmpxchg(z, old, as_int(as_float(old) + a[i])) != old);',
  ],
  'local atomics': [
    'global int *a, global int *b',
    'local int t; if (!l) t = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_add(&t, a[i]); barrier(CLK_LOCAL_MEM_FENCE); b[i] = t;',
  ],
  'local memory set by an exchange': [
    'global int *b',
    'local int t; if (!l) atomic_xchg(&t, 3); barrier(CLK_LOCAL_MEM_FENCE); b[i] = t;',
  ],
  'writes of one value': ['global int *b', 'b[0] = 7;'],
  'padded structs': [
    'global S *a, global S *b',
    'S s; s.c = 1; s.d = a[i].d; s.v = a[i].v * 2; s.inner.c = 2; s.inner.n = i; b[i] = pass(s);',
    'typedef struct { char c; double d; float3 v; struct { char c; int n; } inner; } S; S pass(S s) { return s; }',
  ],
  'a struct by value': [
    'S s, global float *b',
    'S t = s; b[i] = t.c + t.v.z;',
    'typedef struct { char c; float3 v; } S;',
    { steps: [{ ...launch, args: { s: { c: 1, v: [1, 2, 3] } } }] },
  ],
  float3: [
    'global float3 *a, global float3 *b',
    'float3 v; v.x = 1; v.y = a[i].y; v.z = 3; if (length(v) > 1) b[i] = normalize(cross(v, a[i])); else b[i] = (float3)(0);',
  ],
  'float3 through local memory': [
    'global float3 *a, global float *b',
    'local float3 t[64]; t[l] = a[i] * 2; barrier(CLK_LOCAL_MEM_FENCE); b[i] = dot(t[63 - l], a[i]);',
  ],
  'one float3 from all': ['global float3 *b', 'b[0] = (float3)(1, 2, 3);'],
  'vectors built by lanes': [
    'global float *a, global float4 *b',
    'float4 v; v.xy = a[i]; v.z = 1; v.w = 2; b[i] = v.wzyx;',
  ],
  'built-ins that write through pointers': [
    'global float4 *a, global float4 *b',
    'float4 c; int4 e; float4 s = sincos(a[i], &c); b[i] = s + c + frexp(a[i], &e) + fract(a[i], &c);',
  ],
  'sincos of a scalar': ['global float *a, global float *b', 'float c; b[i] = sincos(a[i], &c) + c;'],
  'built-ins of a vector and a scalar': [
    'global int *z',
    'int4 v = (int4)(1, 2, 300, -4) + z[0]; int4 r = min(v, z[0] + 9) + max(v, z[0] + 2) + clamp(v, z[0], 7) + convert_int4(ldexp((float4)1, z[0] + 1)); if (any(r != (int4)(6, 8, 318, 0))) z[-1] = 0;',
  ],
  halves: ['global half *a, global half *b', 'vstore_half(vload_half(i, a) * 2, i, b);'],
  'vload3 and select': [
    'global float *a, global float *b',
    'if (i < 40) vstore3(select(vload3(i, a), (float3)(1), (int3)(0, -1, 0)), i, b);',
  ],
  'asynchronous copies': [
    'global float *a, global float *b',
    'local float t[64]; event_t e = async_work_group_copy(t, a + i - l, 64, 0); wait_group_events(1, &e); b[i] = t[63 - l];',
  ],
  'constants and tables': [
    'constant float *a, global float *b',
    'float t[4] = { 0 }, u[3] = { 1, 2, 3 }; switch (i % 3) { case 0: t[1] = 1; break; default: t[2] = 1; } b[i] = a[i] * w[i % 2] + t[i % 4] + u[i % 3];',
    'constant float w[2] = { 1, 2 };',
  ],
  'a buffer of declared zeros': ['global const float *b, global float *z', 'z[i] = b[i];'],
  images: [
    'read_only image2d_t a, write_only image2d_t b, sampler_t s',
    'int2 p = (int2)(i % 16, i / 16); write_imagef(b, p, read_imagef(a, s, p - 1) * get_image_width(a));',
    '',
    {
      buffers: { a: { shape: [8, 16], image, init: { fill: 3 } }, b: { shape: [8, 16], image } },
      steps: [{ ...launch, args: { s: { normalized: false, addressing: 'clamp_to_edge', filter: 'nearest' } } }],
    },
  ],
  'local arguments': [
    'global float *a, global float *b, local float *t',
    't[l] = a[i]; for (int s = 32; s; s /= 2) { barrier(CLK_LOCAL_MEM_FENCE); if (l < s) t[l] += t[l + s]; } if (!l) b[i] = t[0];',
    '',
    { steps: [{ ...launch, args: { t: { count: 64 } } }] },
  ],
  'several steps, swaps and copies': [
    'global const float *a, global float *b',
    'b[i] = a[(i + 70) % 128] + 1;',
    '',
    { steps: [{ repeat: 3, steps: [launch, { swap: ['a', 'b'] }] }, { copy: ['a', 'b'] }, launch] },
  ],
};

test.each(Object.entries(kernels))('no finding for %s', async (_, [parameters, body, before = '', pad]) => {
  const source = `${before}\nkernel void k(${parameters}) { int i = get_global_id(0), l = get_local_id(0); ${body} }`;
  const used = Object.entries({ a: input, b: output, z: zeros }).filter(([name]) => parameters.includes(`*${name}`));
  const report = await workbench.check({
    job: emulatorJob(source, { buffers: Object.fromEntries(used), steps: [launch], ...pad }),
  });
  expect(report).toMatchObject({ status: 'ok', run: { findings: [] }, check: { partial: false } });
});

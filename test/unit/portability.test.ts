import { describe, expect, test } from 'vitest';
import { sourceNotes } from '../../core/portability/portability';
import { device, kernelOf, preparedFor } from './guess/support';

const roomy = {
  ...device,
  maxGroupSize: 4096,
  maxItemSizes: [4096, 4096, 4096],
  localBytes: 2 ** 20,
  constantBufferBytes: 2 ** 20,
};

/** Each remark as `finding 3: message`, `warning 3: ...` or `note 3: ...`. */
async function remarksOn(source: string, step = {}, buffers = {}): Promise<string[]> {
  const { planned } = await preparedFor(source, { buffers, steps: [step] }, roomy);
  expect(planned.problem).toBeUndefined();
  const { findings, notes } = planned.portability;
  const label = {
    'undefined-behaviour': 'finding',
    'possible-undefined-behaviour': 'warning',
    'other-devices': 'note',
  };
  return [...findings, ...notes].map(({ kind, line, message }) => `${label[kind]} ${line}: ${message}`);
}

const expectRemarks = (remarks: string[], wanted?: RegExp) =>
  expect(remarks).toEqual(wanted ? [expect.stringMatching(wanted)] : []);

describe('barriers', () => {
  const helpers = 'void sync(void) { barrier(CLK_LOCAL_MEM_FENCE); } int id(void) { return get_global_id(0); }';
  const cases: [body: string, n: number, wanted?: RegExp][] = [
    [
      'if (g >= n) return;\nbarrier(1);',
      100,
      /^finding 2: Work-item 127 returns at line 2, before the barrier at line 3, which work-item 64/,
    ],
    ['if (g >= n) return;\nbarrier(1);', 128, /^warning 2: This return .* barrier at line 3/],
    ['if (id() >= n) return;\nsync();', 100, /^finding 2: .* barrier at line 1/],
    ['int2 p = (int2)(g, 0); if (p.x >= n) goto end;\nsync(); end:;', 100, /^finding 2: .* takes the goto/],
    ['for (int k = 0; k < 4; k++) { if (l == 5) break;\nbarrier(1); }', 0, /^finding 2: Work-item 69 takes the break/],
    ['for (int k = 0; k < 4; k++) { barrier(1);\nif (l < k) return; }', 0, /^finding 3: .* barrier at line 2/],
    ['if (g < n) {\nbarrier(1); }', 100, /^finding 3: .* move it out of the branch/],
    ['for (int k = l; k < n; k += 64)\nbarrier(1);', 100, /^finding 3: .* same turns/],
    ['if (out[g] < 0) return;\nbarrier(1);', 0, /^warning 2: This return/],
    ['if (g / 2 >= n) return;\nbarrier(1);', 50, /^finding 2/],
    ['if (g >= n) return;\nwork_group_reduce_add(1);', 100, /^finding 2: .* work_group_reduce_add at line 3/],
    ['if (any((int2)(g, 0) + 1 > (int2)(n, 1))) return;\nbarrier(1);', 100, /^finding 2: Work-item 127/],
    ['barrier(1); if (g >= n) return;', 100],
    ['if (get_group_id(0) >= n) return; barrier(1);', 1],
    ['if (g - l >= n || g / 64 >= n) return; barrier(1);', 1],
    ['if (get_global_id(1) >= n) return; barrier(1);', 1],
    ['for (int k = l; k < 256; k += 64) barrier(1);', 0],
    ['int k; for (k = l; k < n; k += 64) if (out[k]) break; for (k = 0; k < n; k++) barrier(1);', 100],
    ['local int done; if (l == 0) done = out[g]; barrier(1); if (done) return; barrier(1);', 0],
    ['if (g >= n) goto end; out[g] = 1; end: barrier(1);', 100],
    ['int i = g; int *p = &i; *p = 0; if (i >= n) return;\nbarrier(1);', 100, /^warning/],
    ['#ifdef __VENDOR__\nn = 128;\n#endif\nif (g >= n) return; barrier(1);', 100, /^warning 5/],
  ];
  test.each(cases)('%s with n = %d', async (body, n, wanted) => {
    const source = `${helpers} kernel void k(global int *out, int n) { int g = get_global_id(0), l = get_local_id(0);\n${body} out[g] = 1; }`;
    expectRemarks(await remarksOn(source, { global: [128], local: [64], args: { n } }), wanted);
  });
});

describe('async copies', () => {
  const helpers = `#define COPY(e) async_work_group_copy(t, in, 64, e)
    void await(event_t e) { wait_group_events(1, &e); } void start(local int *t, global int *in, event_t *e) { *e = COPY(0); }`;
  const cases: [body: string, wanted?: RegExp][] = [
    ['COPY(0);', /^finding 3: Nothing waits/],
    ['event_t e = COPY(0); barrier(1);', /^finding 3/],
    ['if (in[0]) COPY(0);', /^warning 3/],
    ['event_t a = COPY(0);\nevent_t b = COPY(0); wait_group_events(1, &a);', /^finding 4/],
    ['event_t e = COPY(0);\ne = COPY(0); await(e);', /^finding 3/],
    ['event_t e[2]; e[0] = COPY(0);\ne[1] = COPY(0); wait_group_events(1, e);', /^finding 4/],
    ['event_t e = COPY(0); if (n == 1) return; await(e);', /^finding 3/],
    ['event_t e = COPY(0); await(e);'],
    ['event_t e = COPY(0); COPY(e); wait_group_events(1, &e);'],
    ['event_t e = 0; for (int k = 0; k < 3; k++) e = COPY(e); wait_group_events(1, &e);'],
    ['event_t e[2]; for (int k = 0; k < 2; k++) e[k] = COPY(0); wait_group_events(1, &e[1]); wait_group_events(1, e);'],
    ['event_t e[2]; e[0] = COPY(0); start(t, in, e + 1); wait_group_events(2, e);'],
    ['event_t e = COPY(0); if (in[0]) await(e);'],
  ];
  test.each(cases)('%s', async (body, wanted) => {
    const source = `${helpers} kernel void k(global int *in, int n) { local int t[64];\n${body} }`;
    expectRemarks(await remarksOn(source, { global: [64], local: [64], args: { n: 1 } }), wanted);
  });
});

describe('images', () => {
  const head = `constant sampler_t plain = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, smooth = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    float4 at(read_only image2d_t image, sampler_t s, int2 p) { return read_imagef(image, s, p); }
    kernel void k(read_only image2d_t src, write_only image2d_t dst, sampler_t given, int mode) {
      int2 p = (int2)(get_global_id(0), get_global_id(1)); float2 f = convert_float2(p);`;
  const bytes = { src: { shape: [4, 4], image: { order: 'RGBA', channelType: 'UNSIGNED_INT8' } } };
  const cases: [body: string, wanted?: RegExp, args?: object, buffers?: object][] = [
    [
      'read_imageui(src, smooth, f);',
      /^finding 5: read_imageui is undefined with CLK_FILTER_LINEAR, which the sampler smooth/,
    ],
    ['at(src, plain, p); at(src, smooth, p);', /^finding 2: read_imagef with integer coordinates .* CLK_FILTER_LINEAR/],
    ['if (mode) at(src, smooth, p); else at(src, plain, p);', /^warning 2/],
    [
      'at(src, given, p);',
      /^finding 2: .* CLK_NORMALIZED_COORDS_TRUE, which the sampler given/,
      { given: { normalized: true } },
    ],
    [
      'const sampler_t s = CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_FALSE; read_imagef(src, s, f);',
      /^finding 5: .* CLK_ADDRESS_REPEAT and/,
    ],
    ['read_imagef(src, CLK_ADDRESS_CLAMP | CLK_ADDRESS_REPEAT, f);', /^finding 5: .* two flags/],
    [
      'at(src, plain, p);',
      /^finding 2: read_imagef is undefined on src, whose channel type is UNSIGNED_INT8. Use read_imageui/,
      {},
      bytes,
    ],
    ['read_imagei(src, p);', /^finding 5/, {}, bytes],
    [
      'write_imageui(dst, p, 1);',
      /^finding 5: .* Use write_imagef/,
      {},
      { dst: { image: { order: 'R', channelType: 'UNORM_INT8' } } },
    ],
    [
      'write_imagef(dst, p, at(src, plain, p));',
      /^finding 5: The image src is both src, .* at line 2, and dst/,
      { dst: 'src' },
      { src: {} },
    ],
    ['if (mode) read_imagef(src, p); else read_imageui(src, p);', undefined, {}, bytes],
    ['if (mode) read_imagef(src, p); else read_imageui(src, p);', /^finding 5/, { mode: 1 }, bytes],
    ['if (mode) read_imagef(src, p); else read_imageui(src, p);'],
    ['write_imagef(dst, p, at(src, given, p) + read_imagef(src, smooth, f));'],
  ];
  test.each(cases)('%s', async (body, wanted, args, buffers) => {
    expectRemarks(
      await remarksOn(`${head}\n${body} }`, { global: [4, 4], args: { mode: 0, ...args } }, buffers),
      wanted,
    );
  });

  test('a kernel that is not launched gets warnings from its source', async () => {
    const { model } = await kernelOf(`${head}\nat(src, smooth, p); }`);
    expect(sourceNotes(model, ['k'])).toMatchObject([{ kind: 'possible-undefined-behaviour', line: 2, kernel: 'k' }]);
  });
});

describe('limits', () => {
  const many = (count: number, type: string) => Array.from({ length: count }, (_, at) => `${type} a${at}`).join();
  const cases: [parameters: string, wanted?: RegExp, step?: object, buffers?: object][] = [
    ['constant float *a', /^note 2: a takes 65,540 bytes .* 65,536/, {}, { a: { shape: [16385] } }],
    ['constant float *a', undefined, {}, { a: { shape: [16384] } }],
    [
      'constant float *a, constant float *b',
      /^note 2: k uses 80,000 bytes/,
      {},
      { a: { shape: [10000] }, b: { shape: [10000] } },
    ],
    [many(9, 'constant int *'), /^note 2: k has 9 constant arguments/],
    ['local float *t', /^note 2: k uses 65,536 bytes of local memory.* NVIDIA/, { args: { t: { count: 16384 } } }],
    ['int n', /^note 1: .* 32 × 32, or 1,024, work-items/, { global: [32, 32], local: [32, 32] }],
    ['int n', /^note 1: .* at most 1,024/, { global: [2048], local: [2048] }],
    ['int n', /^note 1: .* third dimension/, { global: [1, 1, 128], local: [1, 1, 128] }],
    ['int n', undefined, { global: [2 ** 20], local: [256] }],
    [many(17, 'float16'), /^note 1: The arguments of k take 1,096 bytes/],
    [many(9, 'write_only image2d_t'), /^note 1: k takes 9 images to write/],
    ['read_only image2d_t a', /^note 2: .* 8,192 where it has 10,000/, {}, { a: { shape: [2, 10000] } }],
  ];
  test.each(cases)('%s', async (parameters, wanted, step, buffers) => {
    expectRemarks(
      await remarksOn(`kernel void k(global int *out,\n${parameters}) { *out = 1; }`, step, buffers),
      wanted,
    );
  });

  test('a table in the source counts as constant memory', async () => {
    const source = 'constant int table[20000] = {1};\nkernel void k(global int *out) { *out = table[*out]; }';
    expectRemarks(await remarksOn(source), /^note 1: table takes 80,000 bytes/);
  });
});

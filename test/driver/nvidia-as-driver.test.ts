// The offline target reads a program, and guesses its launch, as a driver does.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createListingReader } from '../../core/nvidia/listing-reader';
import { clpad, fixture, isNvidia, jobFor, testDevice, useWorkbench } from './support';

const workbench = useWorkbench();
const build = (source, pad?, arch = 'sm_80') => workbench.analyse({ job: jobFor(source, pad), arch, wants: [] });
const problemsOf = (report) => report.build?.diagnostics.map(({ message }) => message) ?? [report.message];
const kernel = (body) => `kernel void k(global int *out, global int4 *in) { ${body} }`;

// On an NVIDIA GPU, the driver shows that what is expected of the offline target is still true.
const compilers = [
  ['offline', build],
  ...(isNvidia ? [['driver', (...args) => workbench.build(jobFor(...args))]] : []),
];

describe.each(compilers)('%s', (_, compile) => {
  const recorded = readFileSync(fixture('nvidia/recorded/macros.txt'), 'utf8').match(/^[^#\n].*/gm);
  const holds = (condition) => `#if !(${condition})\n#error ${condition}\n#endif\n`;
  // Built-ins must outlive the macros that clang declares them by.
  const usesBuiltIns = kernel('vstore4(vload4(1, out) + (int)sin((double)in[0].x), 0, out); atomic_inc(out);');

  test("every macro is as NVIDIA's driver has it", async () => {
    const checks = recorded.map((line) => {
      const [name, value] = line.split(' ');
      return holds(name[0] === '!' ? `!defined(${name.slice(1)})` : value ? `${name} == ${value}` : `defined(${name})`);
    });
    expect(checks.length).toBeGreaterThan(100);
    expect(problemsOf(await compile(checks.join('') + usesBuiltIns))).toEqual([]);
  });

  test.each([110, 120, 200])('version %i has its own numbers and no feature macros', async (version) => {
    const source = [
      ...['__OPENCL_VERSION__', '__OPENCL_C_VERSION__', '__NV_CL_C_VERSION'].map((name) => `${name} == ${version}`),
      ...['__opencl_c_images', '__opencl_c_int64', '__opencl_c_generic_address_space'].map(
        (name) => `!defined(${name})`,
      ),
      'defined(cl_nv_pragma_unroll) && defined(cl_khr_int64_base_atomics)',
    ].map(holds);
    const options = `-cl-std=CL${(version / 100).toFixed(1)}`;
    const report = await compile(`${source.join('')}#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n${usesBuiltIns}`, {
      options,
    });
    expect(report.message).toBeUndefined();
  });

  test("`asm` and `typeof` are keywords, and NVIDIA's branch is the one taken", async () => {
    const report = await compile(`
      kernel void total(global const float *x, global float *sum) {
      #ifdef cl_nv_pragma_unroll
        typeof(1.0f) old;
        asm volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(sum), "f"(x[get_global_id(0)]) : "memory");
      #else
        atomic_xchg(sum, x[0]);
      #endif
      }`);
    expect(problemsOf(report)).toEqual([]);
    expect(report.build.nvidia.ptx.match(/atom\.\S+/g)).toEqual(['atom.global.add.f32']);
  });

  test('there is no half arithmetic', async () => {
    expect((await compile(kernel('half h = 1; out[0] = h;'))).status).toBe('build-failed');
  });

  test('a pointer that becomes a number, or a missing type, is only a warning', async () => {
    expect((await compile(kernel('const one = 1; long address = in; out[0] = address + one;'))).status).toBe('ok');
  });
});

test('`asm` may use what only the target has, even one that clang does not know', async () => {
  const source = kernel(
    'float most; asm("max.f32 %0, %1, %1, %1;" : "=f"(most) : "f"((float)in[0].x)); out[0] = most;',
  );
  expect((await build(source, undefined, 'sm_100')).status).toBe('ok');
  expect(await build(source)).toMatchObject({ status: 'build-failed', message: expect.stringContaining('sm_100') });
});

test.each(['CLC++', 'clc++2021'])('-cl-std=%s is refused in one line', async (standard) => {
  const report = await build('template <typename T> T sq(T v) { return v * v; }', { options: `-cl-std=${standard}` });
  expect(report).toMatchObject({
    status: 'build-failed',
    message: expect.stringMatching(/^[^\n]*C\+\+ for OpenCL[^\n]*$/),
  });
  expect(report.build).toBeUndefined();
});

describe('calls that libclc cannot resolve', () => {
  const heavy = `__attribute__((noinline)) float heavy(global float *a, int n) {
    float s[24], total = 0;
    for (int i = 0; i < 24; i++) s[i] = a[i * n];
    for (int k = 0; k < n; k++) for (int i = 0; i < 24; i++) s[i] = s[i] * s[(i + 1) % 24] + 1;
    for (int i = 0; i < 24; i++) total += s[i];
    return total;
  }
  kernel void plain(global float *a, int n, read_only image2d_t unused) { if (0) printf("never"); a[0] = heavy(a, n); }`;
  const others = `__attribute__((noinline)) float4 fetch(read_only image2d_t in) { const sampler_t s = CLK_FILTER_NEAREST; return read_imagef(in, s, (int2)(0)); }
  kernel void indirect(read_only image2d_t in, global float *a) { a[0] = fetch(in).x + heavy(a, 3); }
  kernel void prints(global long *a) { printf("%ld", atom_inc(a)); }`;

  test.each(['', '-cl-opt-disable'])(
    'take the figures of only the kernels that reach them, with "%s"',
    async (options) => {
      const [{ build: mixed }, { build: alone }] = [
        await build(heavy + others, { options }),
        await build(heavy, { options }),
      ];
      expect(alone.nvidia.unresolved).toBeUndefined();
      expect(mixed.nvidia.unresolved).toEqual({ indirect: ['read_imagef'], prints: ['atom_inc', 'printf'] });
      expect(mixed.kernels.map(({ resources }) => resources)).toEqual([
        // Every kernel can read the program's strings.
        { ...alone.kernels[0].resources, constantBytes: expect.any(Number) },
        undefined,
        undefined,
      ]);
      expect(mixed.log.match(/Used \d+ registers/g)).toHaveLength(1);
    },
  );

  test('leave nothing to count in a listing', async () => {
    const job = jobFor(heavy + others);
    const analysis = await workbench.analyse({ job, arch: 'sm_80', wants: ['sass'] });
    const [{ ptx }, { sass }] = [analysis.linked, analysis.sass];
    expect(sass.match(/SHI_REGISTERS/g)).toHaveLength(1);
    for (const [language, code] of Object.entries({ ptx, sass })) {
      const display = (kernel) => createListingReader().display({ language, code, kernel });
      const [plain, prints] = [display('plain'), display('prints')];
      expect(prints).toMatchObject({ text: expect.stringContaining('printf'), mix: [], pressure: [] });
      expect([plain.mix.length > 0, plain.pressure.length > 0]).toEqual([true, language === 'sass']);
      const counts = [...prints.links.get(job.file).values()].filter(({ rows }) => rows.length > 0);
      expect(counts.map(({ instructions }) => instructions)).toEqual([0]);
    }
  });

  test('leave a warning and no figure in the terminal or the JSON', async () => {
    const args = ['build', jobFor(heavy + others).file, '--target', 'sm_80'];
    const [{ stdout }, { json }] = await Promise.all([clpad(args), clpad([...args, '--json'])]);
    expect(stdout).toMatch(/warning: libclc has no atom_inc, printf, read_imagef for NVIDIA.* indirect, prints\./);
    expect(stdout.match(/^\w+(?= +\d)/gm)).toEqual(['plain', 'plain']);
    expect(Object.keys(json.occupancy)).toEqual(['plain']);
  });

  test.each(['', '__attribute__((overloadable))'])(
    "do not hide a missing function of the user's own %s",
    async (attribute) => {
      const report = await build(`${attribute} int nope(int);\n${kernel('printf("%d", nope(1));')}`);
      expect(report).toMatchObject({ status: 'build-failed', message: expect.stringContaining('nope') });
    },
  );
});

describe("the launch is the one that a driver's build guesses", () => {
  const sources = {
    'two dimensions and a local argument': `kernel void k(global const float *a, global float *b, local float *s) {
      int x = get_local_id(0), y = get_local_id(1);
      local float t[8][8];
      t[y][x] = a[get_global_id(1) * get_global_size(0) + get_global_id(0)];
      s[(y * 8 + x) * 64] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      b[get_global_id(1) * get_global_size(0) + get_global_id(0)] = t[x][y] + s[x * 64];
    }`,
    'structs by value, in buffers and in local memory': `typedef struct { float3 at; char kind; double mass[3]; } Body;
      struct Extent { int width, height; };
      kernel void k(global Body *bodies, struct Extent extent, local Body *near) {
        int x = get_global_id(0), y = get_global_id(1);
        if (x >= extent.width || y >= extent.height) return;
        near[get_local_id(0)] = bodies[y * extent.width + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        bodies[y * extent.width + x].kind = near[0].kind;
      }`,
    'typedefs of numbers, arrays, enums and pointers': `typedef float2 Complex; typedef ushort Count; typedef Complex Pair[2];
      typedef enum { ADD, SUBTRACT } Mode; typedef global const uchar *Bytes;
      kernel void k(global Pair *pairs, Bytes bytes, Count n, Mode mode, local Pair *kept) {
        uint i = get_global_id(0);
        kept[get_local_id(0)][0] = bytes[i];
        if (i < n) pairs[i][mode] = kept[get_local_id(0)][0];
      }`,
  };
  const built = (file, ...flags) => clpad(['build', file, '--json', ...flags]).then(({ json }) => json);

  test.each(Object.entries(sources))('%s', async (name, source) => {
    const { file } = jobFor(source);
    const [offline, driver] = await Promise.all([
      built(file, '--target', 'sm_90'),
      built(file, '--device', testDevice),
    ]);
    expect(offline.launch.steps).toHaveLength(1);
    expect(offline.launch).toEqual(driver.launch);
    expect(offline.build.kernels[0].args).toEqual(driver.build.kernels[0].args);
    if (name.startsWith('two'))
      expect(offline.occupancy.k).toMatchObject({ groupSize: 64, activeWarps: 26, maxWarps: 64 });
  });
});

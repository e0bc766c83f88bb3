// Each kernel takes its configuration as the argument `mode`, so that a test costs one build. The untuned pad has 0.
import { describe, expect, test } from 'vitest';
import { gainText } from '../../core/tune/report';
import { jobFor, useWorkbench } from './support';

const workbench = useWorkbench();

function modesJob(source: string, buffers: object, modes: number, more: object = {}) {
  const tune = { space: { mode: [...Array(modes).keys()] } };
  return jobFor(source, { vars: { mode: 0 }, buffers, steps: [{ global: [256] }], tune, ...more });
}

async function verdicts(...args: Parameters<typeof modesJob>) {
  const report = await workbench.tune({ job: modesJob(...args) });
  expect(report).toMatchObject({ status: 'ok' });
  const { results } = report.tune!;
  return results.toSorted((a, b) => Number(a.config.mode) - Number(b.config.mode)).map(({ status }) => status);
}

const [ok, wrong] = ['ok', 'wrong-result'];
const output = { shape: [256] };
const random = (count: number, low = -1) => ({ shape: [count], init: { random: [low, 1] } });

describe('the tolerance', () => {
  // Mode 1 adds in the other order, and mode 2 leaves a term out of the sums in `y[1]`, `y[5]` and so on.
  const sums = (result: string) => `kernel void k(global const float *x, global float *y, int mode) {
    int i = get_global_id(0);
    float s = 0;
    for (int j = mode == 2 && i % 4 == 1; j < 256; j++) s += x[i * 256 + (mode == 1 ? 255 - j : j)];
    y[i] = ${result};
  }`;
  const buffers = { x: random(65_536), y: output };

  test.each([
    ['one sentinel', 'i == 0 ? FLT_MAX : s'],
    ['mostly sentinels, infinities and NaNs', 'i % 4 == 1 ? s : i % 4 == 2 ? -1e9f : i % 8 ? INFINITY : NAN'],
    ['two scales', 'i % 2 ? 1e-4f * s : 1e6f * s'],
  ])('tells reordered sums from wrong ones among %s', async (_, result) => {
    expect(await verdicts(sums(result), buffers, 3)).toEqual([ok, ok, wrong]);
  });

  test('has room for sums that cancel to nothing, beside a few that do not', async () => {
    const x = { shape: [65_536], init: { expr: 'i < 256 ? 1 : sin(i % 256 * 6.283185307179586 / 256 + i / 256)' } };
    expect(await verdicts(sums('s'), { ...buffers, x }, 3)).toEqual([ok, ok, wrong]);
  });

  test('gives no room for a value that jumps when its inputs are nudged', async () => {
    const source = `kernel void k(global const float *mask, global float *y, int mode) {
      int i = get_global_id(0);
      y[i] = i > 0 && mask[i] == 1 ? i + mode : 1e30f;
    }`;
    expect(await verdicts(source, { mask: { ...output, init: { fill: 1 } }, y: output }, 2)).toEqual([ok, wrong]);
  });
});

describe('the buffers that are compared', () => {
  // Mode 1 changes only what `first` passes to `second`. Each later mode spoils one buffer.
  const source = `kernel void first(global int *passed, global int *checked, global int *other, global int *spare, int mode) {
    int i = get_global_id(0);
    passed[i] = i + (mode == 1);
    checked[i] = i + (mode == 2);
    other[i] = i + (mode == 3);
    spare[i] = i + (mode == 4);
  }
  kernel void second(global const int *passed, global int *y, int mode) {
    y[get_global_id(0)] = passed[get_global_id(0)] - (mode == 1);
  }`;
  const buffers = {
    passed: output,
    other: output,
    y: output,
    checked: { ...output, expect: { range: [0, 1] } },
    spare: { ...output, scratch: true },
  };
  const [first, second] = ['first', 'second'].map((kernel) => ({ kernel, global: [256] }));

  test('are all but scratch and what a later step reads, whether or not one has "expect"', async () => {
    expect(await verdicts(source, buffers, 5, { steps: [first, second] })).toEqual([ok, ok, wrong, wrong, ok]);
  });

  test("include one that only a loop's next turn would read", async () => {
    const steps = [first, { repeat: 2, steps: [second, first] }];
    expect(await verdicts(source, buffers, 2, { steps })).toEqual([ok, wrong]);
  });

  test('leave out scratch when two versions are compared', async () => {
    const job = modesJob(source, buffers, 1, { steps: [first, second] });
    const compared: any = await workbench.compareJobs({ job, second: { overrides: { set: { mode: '4' } } } });
    expect(compared.differences.map(({ buffer }: any) => buffer).sort()).toEqual(['checked', 'other', 'passed', 'y']);
  });

  test('are unclear where one has both "expect" and "scratch"', async () => {
    const both = { ...buffers, checked: { ...buffers.checked, scratch: true } };
    expect(await workbench.run(modesJob(source, both, 1, { steps: [first, second] }))).toMatchObject({
      status: 'invalid-input',
      padPath: ['buffers', 'checked', 'scratch'],
    });
  });

  test('include an input that only one configuration writes', async () => {
    const clobbers = `kernel void k(global int *x, global int *y) {
      y[get_global_id(0)] = x[get_global_id(0)] + 1;
      #if MODE
      x[get_global_id(0)] = 0;
      #endif
    }`;
    const more = { defines: { MODE: 0 }, tune: { space: { MODE: [0, 1] } } };
    const job = modesJob(clobbers, { x: { ...output, init: { range: [0, 1] } }, y: output }, 0, more);
    const { tune } = await workbench.tune({ job, workers: 1 });
    expect(Object.fromEntries(tune!.results.map(({ config, status }) => [config.MODE, status]))).toEqual({
      0: ok,
      1: wrong,
    });
  });
});

describe('data that hides errors', () => {
  const mean = (type: string, extra = '0') => `kernel void k(global const ${type} *x, global ${type} *y, int mode) {
    int i = get_global_id(0), n = mode == 2 ? 2 : 8;
    ${type} s = 0;
    for (int j = 0; j < n; j++) s += x[(i + (mode == 1 ? n - 1 - j : j)) % 256];
    y[i] = s / n + ${extra};
  }`;

  test.each([
    ['no "init"', mean('float'), output, output],
    ['no "init", under an output that varies', mean('int', 'i'), output, output],
    ['one value, under an output that varies', mean('float', 'i'), { ...output, init: { expr: '0' } }, output],
    ['one value throughout', mean('float'), { ...output, init: { fill: 1 } }, { ...output, expect: { fill: 1 } }],
  ])('is replaced in an input with %s', async (_, source, x, y) => {
    expect(await verdicts(source, { x, y }, 3)).toEqual([ok, ok, wrong]);
  });

  test('is replaced where the result is the input itself', async () => {
    const sortsPairs = `kernel void k(global int2 *y, int mode) {
      int2 pair = y[get_global_id(0)];
      if (mode == 0) y[get_global_id(0)] = (int2)(min(pair.x, pair.y), max(pair.x, pair.y));
    }`;
    expect(await verdicts(sortsPairs, { y: { ...output, init: { range: [0, 1] } } }, 2)).toEqual([ok, wrong]);
  });

  test('is replaced where the only input is changed in place', async () => {
    const source =
      'kernel void k(global float *y, int mode) { int i = get_global_id(0); y[i] = y[i] * (2 + mode) + i; }';
    expect(await verdicts(source, { y: output }, 2)).toEqual([ok, wrong]);
  });

  test('is replaced without tightening what "expect" allows', async () => {
    const source = `kernel void k(global const float *x, global float *y, int mode) {
      int i = get_global_id(0);
      y[i] = x[i] * (mode == 2 ? 1 : 2 + 0.01f * mode);
    }`;
    const y = { ...output, expect: { fill: 0, atol: 0.05 } };
    expect(await verdicts(source, { x: output, y }, 3)).toEqual([ok, ok, wrong]);
  });

  test.each([
    ['directly', 'y[i] = 2 * x[i] + (mode == 1 ? 0 : 0.5f * y[i]);'],
    ['in a helper', 'finish(y + i, x[i], mode == 1 ? 0 : 0.5f);'],
  ])('goes into an output whose old values are scaled %s', async (_, body) => {
    const source = `void finish(global float *c, float sum, float beta) { float old = *c; *c = mad(beta, old, sum); }
      kernel void k(global const float *x, global float *y, int mode) { int i = get_global_id(0); ${body} }`;
    expect(await verdicts(source, { x: random(256), y: output }, 3)).toEqual([ok, wrong, ok]);
  });

  test('is left in a total, which one configuration may add to and another overwrite', async () => {
    const source = `kernel void k(global const float *x, global float *y, int mode) {
      int i = get_global_id(0);
      y[i] = 2 * x[i] + (mode ? 0 : y[i]);
    }`;
    expect(await verdicts(source, { x: random(256), y: output }, 2)).toEqual([ok, ok]);
  });

  test.each([
    ['leaves its output as it was', '0', output],
    ['gives only NaNs', 'NAN', output],
    ['writes only scratch', '1', { ...output, scratch: true }],
  ])('leaves no winner where the run %s', async (_, value, y) => {
    const job = modesJob(`kernel void k(global float *y, int mode) { y[get_global_id(0)] = ${value}; }`, { y }, 2);
    expect(await workbench.tune({ job })).toMatchObject({
      status: 'invalid-input',
      tune: { best: undefined, results: [] },
    });
  });
});

describe('the untuned pad', () => {
  const source = `#ifndef UNROLL\n#define UNROLL 1\n#endif
  kernel void k(global int *y) {
    #pragma unroll UNROLL
    for (int j = 0; j < 8; j++) y[get_global_id(0)] += j;
  }`;
  const tuneWith = async (UNROLL: number) => {
    const job = jobFor(source, {
      buffers: { y: output },
      steps: [{ global: [256] }],
      tune: { space: { UNROLL: [UNROLL] } },
    });
    return (await workbench.tune({ job })).tune!;
  };

  test("is the configuration that repeats the source's default, and no other", async () => {
    expect(gainText(await tuneWith(1))).toBe("which is the pad's own");
    expect(gainText(await tuneWith(4))).toMatch(/faster than untuned$/);
  });

  test('is the proposed configuration with the guessed group size', async () => {
    // Only the guessed size gives the untuned output.
    const job = jobFor(
      'kernel void k(global int *y, local int *t) { y[get_global_id(0)] = t[get_local_id(0)] = get_local_size(0); }',
    );
    expect(gainText((await workbench.tune({ job })).tune!)).toBe("which is the pad's own");
  });
});

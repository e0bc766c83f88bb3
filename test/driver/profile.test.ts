import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { StepProfile } from '../../core/profile/result';
import { keepsOutput } from '../../core/profile/trial';
import { totalOf } from '../../core/profile/words';
import { clpad, fixture, jobFor as usualJobFor, testDevice, useWorkbench } from './support';

const workbench = useWorkbench();
const read = (name: string) => readFileSync(fixture(`profile/${name}`), 'utf8');
const flow = read('flow.cl');
// On a busy machine the driver's builds alone can take the usual limit.
const timeoutSeconds = 110;
const jobFor = (source: string, settings?: object) => usualJobFor(source, settings, { timeoutSeconds });

test('every pattern is counted as an H100 counted it, and only the wasteful ones get advice', async () => {
  const { buffers, launches } = JSON.parse(read('patterns.clpad.json'));
  const { file } = jobFor(read('patterns.cl'), {
    buffers,
    steps: Object.values<any>(launches).flatMap(({ steps }) => steps),
  });
  const { code, json } = await clpad([
    'profile',
    file,
    '--device',
    testDevice,
    '--timeout',
    `${timeoutSeconds}`,
    '--json',
  ]);
  const steps: StepProfile[] = json.steps;
  const rows = steps.flatMap(({ kernel, accesses }) =>
    accesses.map(({ line, space, operation, lanes, units, ideal }) =>
      [kernel, line, space, operation, lanes, units, ideal].join(),
    ),
  );
  // The hardware's count for the scattered read was not recorded.
  expect(rows.filter((row) => !row.startsWith('gather,75,'))).toEqual(read('counters.csv').trim().split('\n').slice(1));
  expect([code, steps.filter(({ sampled }) => sampled)]).toEqual([0, []]);
  expect(
    steps.flatMap(({ advice, hints }) => [...advice, ...hints].map(({ kind, line }) => `${line} ${kind}`)),
  ).toEqual([
    '5 uncoalesced',
    '15 bank-conflict',
    '34 uncoalesced',
    '54 bank-conflict',
    '55 bank-conflict',
    '56 bank-conflict',
    '69 bank-conflict',
    '75 uncoalesced',
    '77 uncoalesced',
  ]);
  expect(steps[0].advice[0].message).toContain(
    '`out` is written 1,024 bytes apart: 32 sectors a warp, where 4 would do.',
  );
  expect(steps[5].lines.find(({ line }) => line === 54)).toMatchObject({
    executions: 16_320,
    activeShare: 255 / (12 * 32),
  });
});

test('lanes are matched through loops, branches, jumps and helpers', async () => {
  const job = jobFor(flow, {
    buffers: { in: { shape: [4096] }, table: { shape: [4] }, out: { shape: [128] } },
    steps: [{ kernel: 'flow', global: [128], local: [64] }],
  });
  const { status, profile } = await workbench.profile({ job });
  const [{ accesses, lines, loops }] = profile!.steps;
  const at = <Entry extends { line: number }>(entries: Entry[], name: string) =>
    entries.filter(({ line }) => flow.split('\n')[line - 1].endsWith(`// ${name}`));
  // For each of the four warps.
  const costs = (name: string) =>
    at(accesses, name).flatMap(({ lanes, requests, units, ideal }) =>
      [lanes, requests, units, ideal].map((each) => each / 4),
    );
  const expected = {
    copy: [64, 2, 2, 2, 64, 2, 8, 8],
    ragged: [496, 31, 76, 76],
    alternate: [64, 4, 16, 8],
    helper: [32, 2, 4, 4],
    jumped: [48, 2, 12, 6],
    joined: [32, 1, 4, 4],
    macro: [64, 2, 8, 8],
    constant: [32, 1, 3, 1],
    struct: [32, 1, 36, 12],
    lane: [32, 1, 16, 4],
    atomic: [32, 1, 32, 1],
    rest: [8, 1, 1, 1],
  };
  expect(status).toBe('ok');
  expect(Object.fromEntries(Object.keys(expected).map((name) => [name, costs(name)]))).toEqual(expected);
  expect(
    ['ragged', 'alternate', 'case', 'fallen', 'joined', 'rest'].map((name) => at(lines, name)[0].activeShare),
  ).toEqual([0.5, 0.5, 0.25, 1, 1, 0.25]);
  expect(at(loops, 'triangle')).toMatchObject([{ entries: 128, leastTurns: 0, meanTurns: 15.5, mostTurns: 31 }]);
  expect(at(loops, 'search')).toMatchObject([{ entries: 128, leastTurns: 1, mostTurns: 3 }]);

  const wide = (await workbench.profile({ job, warpWidth: 64 })).profile!.steps[0];
  expect(at(wide.accesses, 'joined')).toMatchObject([{ requests: 2, units: 16 }]);
});

test('a sample is marked, and lies within 2% of the full count', async () => {
  const job = jobFor(flow, {
    vars: { n: 2 ** 18, side: 1024 },
    buffers: {
      lengths: { shape: ['n'], init: { expr: 'i == 77777 ? 50000 : i % 29' } },
      in: { shape: [2 ** 20] },
      out: { shape: [2 ** 20] },
    },
    steps: [
      {
        repeat: 2,
        steps: [
          { kernel: 'smooth', global: [1024, 1024], local: [16, 16], args: { n: 'side' } },
          { swap: ['in', 'out'] },
        ],
      },
      { kernel: 'skewed', global: ['n'], local: [128] },
    ],
  });
  const { device, profile } = await workbench.profile({ job });
  const [sampled, full] = [profile!.steps, (await workbench.profile({ job, full: true })).profile!.steps];
  // A GPU counts all of the first step in no time.
  expect([...sampled, ...full].map((step) => step.sampled)).toEqual([device?.type !== 'GPU', true, false, false]);
  const countsOf = (steps: StepProfile[]) =>
    steps.flatMap(({ accesses, lines, bytes, flops }) => [
      bytes,
      flops,
      ...accesses.flatMap(({ lanes, units, ideal }) => [lanes, units, ideal]),
      ...lines.flatMap(({ executions, activeShare }) => [executions, activeShare]),
    ]);
  const errors = countsOf(sampled).map((count, at) => Math.abs(count / countsOf(full)[at] - 1));
  expect(Math.max(...errors)).toBeLessThan(0.02);
  expect(full[0].flops).toBe(2 * 2 * 1022 ** 2);
  expect(sampled[1].loops).toMatchObject([{ mostTurns: 50_000 }]);
});

test('a remedy is tried on a copy, and one that changes the output cannot be accepted', async () => {
  const source = `kernel void rows(global const float *in, global float *out) {
      int row = get_global_id(0), column = get_global_id(1);
      out[row * 64 + column] = in[row * 64 + column];
    }
    kernel void turn(global const float *in, global float *turned) {
      local float tile[1 << 3][1 << 5];
      int l = get_local_id(0);
      tile[l % 8][l / 8] = in[l];
      barrier(CLK_LOCAL_MEM_FENCE);
      turned[l] = tile[0][0] + sizeof(tile);
    }`;
  const job = jobFor(source, {
    buffers: { in: { shape: [128, 64], init: { range: [1, 1] } }, out: { shape: [128, 64] }, turned: { shape: [64] } },
    steps: [
      { kernel: 'rows', global: [128, 64], local: [128, 1] },
      { kernel: 'turn', global: [64], local: [64] },
    ],
  });
  const [rows, turn] = (await workbench.profile({ job })).profile!.steps;
  const swap = rows.advice[0].fixes[0];
  expect(swap.title).toBe('Swap dimensions 0 and 1');
  const swapped = await workbench.tryRemedy({ job, fix: swap });
  expect(keepsOutput(swapped)).toBe(true);
  expect([rows, (swapped as any).profile.steps[0]].map((step) => totalOf(step, 'global', 'units'))).toEqual([
    16_384, 2048,
  ]);

  const padded = await workbench.tryRemedy({ job, fix: turn.advice.flatMap(({ fixes }) => fixes)[0] });
  expect([padded.status, keepsOutput(padded)]).toEqual(['ok', false]);
  expect(readFileSync(job.file, 'utf8')).toBe(source);
});

test('idle lanes are charged to their branch, and a stray access is reported and left out', async () => {
  const source = `kernel void sum(global const float *in, global float *out, local float *part) {
      int l = get_local_id(0);
      part[l] = in[get_global_id(0) + 1];
      for (int s = 1; s < 256; s *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l % (2 * s) == 0)
          part[l] += part[l + s];
      }
      if (l == 0) out[get_group_id(0)] = part[0];
    }`;
  const buffers = { in: { shape: [1024] }, out: { shape: [4] } };
  const job = jobFor(source, { buffers, steps: [{ global: [1024], local: [256], args: { part: { count: 256 } } }] });
  const report = await workbench.profile({ job });
  expect(report).toMatchObject({ status: 'findings', line: 3, message: expect.stringContaining('in[1024]') });
  expect(report.profile!.steps[0].advice).toMatchObject([{ kind: 'divergence', line: 6 }]);
  expect(report.profile!.steps[0].accesses.map(({ lanes }) => lanes)).toContain(1023);
});

test('advice finds a choice in groups of one warp, a small column, a thin group and a lone loop, and spares the lanes of one vector', async () => {
  const source = `float slow(float v) { for (int k = 0; k < 50; k++) v = v * v + 1; return v; }
    kernel void mixed(global const float4 *points, global const float *small, global float *out) {
      int i = get_global_id(0);
      float v = points[i].x + points[i].y + points[i].z + points[i].w;
      v += small[i % 32 * 32 + i / 32];
      out[i] = i % 2 ? slow(v) : v;
    }
    kernel void thin(global float *out) {
      out[get_global_id(1) * 32 + get_global_id(0)] = 1;
    }
    kernel void lone(global const float *small, global float *out) {
      local float part[64];
      part[get_local_id(0)] = small[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      float sum = 0;
      if (get_local_id(0) == 0)
        for (int k = 0; k < 64; k++) sum += part[k];
      out[get_global_id(0)] = sum;
    }`;
  const buffers = { points: { shape: [1024] }, small: { shape: [1024] }, out: { shape: [1024] } };
  const steps = [
    { kernel: 'mixed', global: [1024], local: [32] },
    { kernel: 'thin', global: [32, 32], local: [1, 32] },
    { kernel: 'lone', global: [1024], local: [64] },
  ];
  const { profile } = await workbench.profile({ job: jobFor(source, { buffers, steps }) });
  const advice = profile!.steps.flatMap((step) => step.advice.toSorted((a, b) => a.line - b.line));
  expect(advice.map(({ line, kind }) => `${line} ${kind}`)).toEqual([
    '5 uncoalesced',
    '6 divergence',
    '9 uncoalesced',
    '17 divergence',
  ]);
  expect(advice[2].fixes).toMatchObject([{ title: "Swap the group's dimensions, to 32 × 1" }]);
});

test('Bench counts work that the data decides, and leaves what the pad declares', async () => {
  const source = `kernel void halve(global const float *x, global float *y) {
      float v = x[get_global_id(0)] + x[0];
      while (v > 1) v *= 0.5f;
      y[get_global_id(0)] = v;
    }`;
  const step = { global: [256], local: [64] };
  const buffers = { x: { shape: [1000], init: { fill: 4 } }, y: { shape: [1000] } };
  const { bench } = await workbench.bench({ job: jobFor(source, { buffers, steps: [step, { ...step, bytes: 7 }] }) });
  expect(bench!.steps.map(({ bytes, flops }) => [bytes, flops?.amount])).toEqual([
    [{ amount: 2048, estimated: false, counted: true }, 1024],
    [{ amount: 7, estimated: false }, 1024],
  ]);
});

test('bad input and code that cannot be followed are named', async () => {
  const { file } = jobFor('kernel void k(global int *x) {\n  __asm__ volatile("");\n  x[0] = 1;\n}');
  expect(await clpad(['profile', file, '--warp', '48'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('32 or 64'),
  });
  expect(await workbench.profile({ job: { file, device: testDevice, explicit: true } })).toMatchObject({
    status: 'incomplete',
    line: 2,
  });
});

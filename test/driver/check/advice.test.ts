import { describe, expect, test } from 'vitest';
import { rusticlOnly } from '../../drivers';
import { clpad, isNvidia, jobFor, useWorkbench } from '../support';

const workbench = useWorkbench();

describe.skipIf(isNvidia)('private memory that overflows the stack', () => {
  const source = `kernel void k(global float *out, int n) {
    float keep[1 << 16];
    for (int j = 0; j < n; j++) keep[j] = out[0] + j;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0) + 1] = keep[get_global_id(0) % n];
  }`;
  const job = (local: number) =>
    jobFor(source, {
      buffers: { out: { shape: [65], init: { fill: 1 } } },
      steps: [{ global: [64], local: [local], args: { n: 2 ** 16 } }],
    });
  const message = expect.stringMatching(/256 KiB of private memory × 64 work-items.*16 MiB.*smaller group, of 16 or/);

  test('is named by a run and by Bench, and the group size that it gives works', async () => {
    expect(await workbench.run(job(64))).toMatchObject({ status: 'crashed', line: 2, message });
    expect(await workbench.bench({ job: job(64) })).toMatchObject({ status: 'crashed', message });
    expect((await workbench.run(job(16))).status).toBe('ok');
  });

  test('is a note in a check', async () => {
    const { run } = await workbench.check({ job: { ...job(64), overrides: { set: { n: '4' } } } });
    expect(run?.notes).toMatchObject([{ kind: 'emulated' }, { kind: 'private-memory', line: 2, message }]);
  });
});

describe.skipIf(isNvidia)('doubles cut to float', () => {
  const steps = [{ kernel: 'k', global: [1] }];

  test('fail a run even when warnings are off, but not that of another kernel', async () => {
    const source = `typedef double real; real third(void) { return 1.0 / 3; }
      kernel void k(global float *y) { y[0] = third(); }
      kernel void other(global float *y) { y[0] = 0x1p-1f + 0xf + 1e1f; }`;
    const job = jobFor(source, { options: '-cl-std=CL1.1 -w', steps });
    expect((await workbench.run(job)).run?.findings).toMatchObject([{ kind: 'doubles-cut', line: 1 }]);
    expect(await workbench.run({ ...job, overrides: { kernel: 'other' } })).toMatchObject({
      status: 'ok',
      run: { notes: [] },
    });
  });

  test('are a note for a literal, on a driver that gives no log', async () => {
    const { file } = jobFor(
      'constant float c = 1; kernel void k(global float *y) { y[0] = c + (16777217.0 - 16777216.0); }',
      { steps },
    );
    const { json } = await clpad(['run', file, '--device', 'llvmpipe', '--json'], { env: rusticlOnly });
    expect(json).toMatchObject({
      status: 'ok',
      notes: [{ kind: 'build-error', message: expect.stringContaining('16777217.0') }, { kind: 'clock' }],
    });
  });
});

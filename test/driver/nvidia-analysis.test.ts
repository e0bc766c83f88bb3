import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { clpad, fixture, isNvidia, jobFor, testDevice, useWorkbench } from './support';

let events = [];
const workbench = useWorkbench({ onEvent: (event) => events.push(event) });
beforeEach(() => void (events = []));

const mixed = readFileSync(fixture('nvidia/recorded/mixed.cl'), 'utf8');
const tiny = 'kernel void k(global float *a) { a[get_global_id(0)] *= 2; }';
const partsOf = ({ report, parts }) => [...(report ? ['report'] : []), ...Object.keys(parts)].join();
const targets = isNvidia ? ['sm_90', undefined] : ['sm_90'];

describe('an analysis', () => {
  test.each(targets)('for %s streams its parts, and traces spills to their line', async (arch) => {
    const job = jobFor(mixed, { nvidia: { maxRegisters: 32 } });
    if (!arch) await workbench.build(job);
    const ending = await workbench.analyse({ job, arch, wants: ['linked', 'advice'], stream: 7 });
    expect(ending.status).toBe('ok');
    expect(ending.build).toBeUndefined();
    expect(events.pop()).toEqual({ kind: 'analysisEnded', stream: 7 });
    expect(events.map(partsOf)).toEqual([arch ? 'report,linked' : 'linked', 'advice', 'sass', 'advice']);
    expect(events.at(-1)).toMatchObject({ kind: 'analysed', stream: 7 });
    expect(events.at(-1).parts.advice).toContainEqual(expect.objectContaining({ kind: 'spills', line: 29 }));
  });

  test('takes its lines from the text that was built', async () => {
    const job = jobFor('// Another text is on disk.');
    const unsaved = { [job.file]: 'kernel void k(global float *a) {\n  a[0] = a[1] * 0.1;\n}' };
    const { advice } = await workbench.analyse({ job: { ...job, unsaved }, arch: 'sm_90', wants: ['advice'] });
    expect(advice).toMatchObject([{ line: 2, fixes: [{ title: 'Write 0.1f' }] }]);
    expect(events).toEqual([]);
  });

  test('waits for a run, and the next run ends it', async () => {
    const order = [];
    const noted = (name, work) => work.then(({ status }) => order.push(`${name} ${status}`));
    const slowToRun = jobFor(
      'kernel void k(global float *a) { for (int i = 0; i < 100000000; i++) a[0] = a[0] * a[1] + 1; }',
      { steps: [{ kernel: 'k', global: [1] }] },
    );
    const analyse = (source) => workbench.analyse({ job: jobFor(source), arch: 'sm_90', wants: ['sass'], stream: 1 });
    await Promise.all([noted('run', workbench.run(slowToRun)), noted('analysis', analyse(tiny))]);

    events = [];
    const long = noted('analysis', analyse(mixed));
    await vi.waitUntil(() => events.length > 0, { timeout: 20_000, interval: 5 });
    await Promise.all([long, noted('run', workbench.run(jobFor(tiny)))]);
    expect(order).toEqual(['run ok', 'analysis ok', 'analysis cancelled', 'run ok']);
    expect(events.filter(({ parts }) => parts?.sass)).toEqual([]);
  });
});

describe('a register sweep', () => {
  const caps = [undefined, 32, 40, 48, 64, 80, 128, 255];
  const sweep = (job, ...flags) => clpad(['bench', job.file, '--registers', '--json', ...flags]);

  test('streams what each cap gave, for a kernel that the pad does not launch', async () => {
    const job = jobFor(mixed, { steps: [{ kernel: 'matmul' }] }, { tag: 3 });
    const { status, sweep: swept } = await workbench.sweepRegisters({ job, arch: 'sm_90', kernel: 'pressure' });
    expect([status, swept.kernel, swept.points.map(({ cap }) => cap)]).toEqual(['ok', 'pressure', caps]);
    expect(events).toEqual(swept.points.map((point) => ({ kind: 'registerPoint', tag: 3, point, total: 8 })));
    const [start, lowest] = swept.points;
    expect(start).toMatchObject({ occupancyPercent: 37.5, resources: { spillStoreBytes: 0 }, timing: undefined });
    expect(lowest).toMatchObject({ occupancyPercent: 100, resources: { registers: 32 } });
    expect(lowest.resources.spillStoreBytes).toBeGreaterThan(0);
  });

  test('keeps the points that it reached before a Stop', async () => {
    const sweeping = workbench.sweepRegisters({ job: jobFor(mixed), arch: 'sm_90', kernel: 'pressure' });
    await vi.waitUntil(() => events.length > 0, { timeout: 20_000, interval: 5 });
    await workbench.stop();
    const { status, sweep: swept } = await sweeping;
    expect([status, swept.points.length]).toEqual(['cancelled', events.length]);
  });

  test('says why it has nothing to sweep', async () => {
    const refusal = async (source, kernel?) => {
      const { status, message } = await workbench.sweepRegisters({ job: jobFor(source), arch: 'sm_90', kernel });
      return `${status}: ${message}`;
    };
    expect(await refusal('kernel void k() { printf("%d", 1); }')).toMatch(/^unavailable: libclc has no printf/);
    expect(await refusal(tiny, 'j')).toMatch(/^invalid-input: .*"j"/);
    expect(await refusal('kernel void k( {')).toMatch(/^build-failed/);
  });

  test('on the command line, an offline target has no times', async () => {
    const { code, json } = await sweep(jobFor(tiny), '--target', 'sm_90');
    expect([code, json.registers.kernel, json.registers.fastestCap]).toEqual([0, 'k', undefined]);
    expect(json.registers.points[1]).toEqual({
      cap: 32,
      status: 'ok',
      resources: expect.anything(),
      occupancyPercent: 100,
    });
  });

  test.skipIf(isNvidia)('another device is refused', async () => {
    const { code, json } = await sweep(jobFor(tiny), '--device', testDevice);
    expect([code, json.message]).toEqual([2, expect.stringMatching(/is not an NVIDIA GPU.*--target/)]);
  });

  test.runIf(isNvidia)("a GPU times each cap with Bench's sampler, and spills lose", async () => {
    const job = jobFor(mixed, {
      nvidia: { maxRegisters: 32 },
      buffers: { data: { shape: [262_144, 64], init: { fill: 0 } } },
      steps: [{ kernel: 'pressure', global: [262_144], local: [256], args: { steps: 3 } }],
    });
    const { code, json } = await sweep(job, '--device', testDevice);
    expect(code).toBe(0);
    for (const { samples, medianNs } of json.registers.points)
      expect([samples > 5, medianNs > 0]).toEqual([true, true]);
    expect(json.registers.fastestCap).toBeGreaterThan(32);
  });
});

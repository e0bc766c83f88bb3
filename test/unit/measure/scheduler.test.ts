import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Failure } from '../../../core/outcome';
import type { Executor, Variant } from '../../../core/tune/executor';
import { gainText } from '../../../core/tune/report';
import { Scheduler, type SchedulerOptions } from '../../../core/tune/scheduler';
import { SearchPlan } from '../../../core/tune/search-plan';
import { spaceOf } from './support';

/** Time passes only when every task waits for it. */
class FakeClock {
  nowMs = 0;
  private readonly sleepers: { atMs: number; wake: () => void }[] = [];

  sleep(ms: number) {
    return new Promise<void>((wake) => this.sleepers.push({ atMs: this.nowMs + ms, wake }));
  }

  async run<T>(work: Promise<T>): Promise<T> {
    let isDone = false;
    void work.finally(() => (isDone = true));
    for (;;) {
      await new Promise(setImmediate);
      if (isDone) return work;
      const next = this.sleepers.sort((a, b) => a.atMs - b.atMs).shift();
      if (!next) throw new Error('The scheduler waits for nothing.');
      this.nowMs = next.atMs;
      next.wake();
    }
  }
}

/** How one value of X behaves. Values with the same `output` agree, and those with the same `code` are one program. */
interface Behaviour {
  ms?: number;
  buildMs?: number;
  output?: string;
  code?: string;
  crashes?: boolean;
  /** The line at which Check finds a fault. */
  faultAt?: number;
  isUncheckable?: boolean;
}

interface Scenario extends Partial<SchedulerOptions> {
  untuned?: Behaviour;
  budget?: { seconds?: number; count?: number };
  stopAtMs?: number;
  workersThatFit?: number;
  unprovable?: Failure;
}

async function tune(behaviours: Behaviour[], scenario: Scenario = {}) {
  const { untuned = {}, budget, stopAtMs = Infinity, workersThatFit = 99, earlier = [], unprovable } = scenario;
  const clock = new FakeClock();
  const tasks: { kind: string; x: unknown; worker: number; fromMs: number; toMs: number }[] = [];
  const built = new Set<Variant>();
  let reference: string | undefined;
  const of = ({ result }: Variant) => behaviours[result.config.X as number] ?? untuned;

  async function perform(kind: string, variant: Variant, ms: number, answer: () => object): Promise<any> {
    const task = { kind, x: variant.result.config.X, worker: variant.worker, fromMs: clock.nowMs, toMs: NaN };
    tasks.push(task);
    await clock.sleep(ms);
    task.toMs = clock.nowMs;
    if (clock.nowMs >= stopAtMs) return { status: 'cancelled', message: 'Stopped.' };
    if (kind !== 'build' && of(variant).crashes) return { status: 'crashed', message: 'It crashed.' };
    return { status: 'ok', ...answer() };
  }
  const executor: Executor = {
    build: async (variant) =>
      built.has(variant)
        ? { status: 'ok', workersThatFit }
        : perform('build', variant, of(variant).buildMs ?? 100, () => built.add(variant) && { workersThatFit }),
    check: (variant) =>
      perform('check', variant, 1, () =>
        (reference ?? of(variant).output ?? '') === (of(variant).output ?? '')
          ? {}
          : { status: 'wrong-result', message: '' },
      ),
    makeReference: (variant) =>
      perform('reference', variant, 1, () => {
        reference = of(variant).output ?? '';
        return { unprovable };
      }),
    time(variant, count) {
      const { ms = 1 } = of(variant);
      return perform('time', variant, count * ms, () => ({ runsNs: Array(count).fill(ms * 1e6) }));
    },
    inspect: (variant) =>
      perform('inspect', variant, 500, () => {
        const { faultAt, isUncheckable } = of(variant);
        if (isUncheckable) return { status: 'timeout', message: 'It took too long.' };
        return {
          findings: faultAt ? [{ kind: 'out-of-bounds', file: 'k.cl', line: faultAt, message: 'Past t.' }] : [],
        };
      }),
    identify: async (variant) => ({ status: 'ok', identity: of(variant).code ?? String(variant.result.config.X) }),
    drop: (variant) => void built.delete(variant),
  };

  const space = spaceOf({ X: [...behaviours.keys()] });
  const scheduler = new Scheduler({
    space,
    plan: new SearchPlan(space, [0], budget, earlier),
    executor,
    nowMs: () => clock.nowMs,
    workers: 2,
    sharesProcessor: true,
    isWatched: false,
    isProposed: false,
    earlier,
    ...scenario,
  });
  const winner = await clock.run(scheduler.search().then(() => scheduler.confirm()));
  const statuses = Object.fromEntries(scheduler.results.map(({ config, status }) => [config.X, status]));
  return { ...winner, scheduler, statuses, tasks, built, elapsedMs: clock.nowMs };
}

const alike = (count: number): Behaviour[] => Array.from({ length: count }, (_, index) => ({ ms: 1 + index }));

test('whatever the pace, each configuration gets one verdict, the fastest right one wins, and timing runs alone', async () => {
  const behaviour = fc.record({
    ms: fc.integer({ min: 1, max: 40 }),
    buildMs: fc.integer({ min: 1, max: 3000 }),
    output: fc.constantFrom('', '', 'wrong'),
    crashes: fc.constantFrom(false, false, false, true),
  });
  const settings = fc.record({
    workers: fc.integer({ min: 1, max: 5 }),
    workersThatFit: fc.constantFrom(1, 2, 99),
    sharesProcessor: fc.boolean(),
    isWatched: fc.boolean(),
    untuned: fc.record({ buildMs: fc.integer({ min: 1, max: 9000 }) }),
  });
  const holds = async (behaviours: Behaviour[], scenario: Scenario) => {
    const { scheduler, statuses, best, tasks } = await tune(behaviours, scenario);
    const wanted = behaviours.map(({ crashes, output }) => (crashes ? 'crashed' : output ? 'wrong-result' : 'ok'));
    expect([statuses, scheduler.results.length]).toEqual([{ ...wanted }, wanted.length]);
    const fastestMs = Math.min(...behaviours.filter((_, x) => wanted[x] === 'ok').map(({ ms }) => ms!));
    expect(best?.medianNs ?? Infinity).toBe(fastestMs * 1e6);
    const disturbing = tasks.filter(({ kind }) => scenario.sharesProcessor || kind !== 'build');
    const isDisturbed = (timing: (typeof tasks)[number]) =>
      disturbing.some((other) => other !== timing && other.fromMs < timing.toMs && timing.fromMs < other.toMs);
    expect(tasks.filter(({ kind }) => kind === 'time').filter(isDisturbed)).toEqual([]);
  };
  const behaviours = fc.array(behaviour, { minLength: 1, maxLength: 30, size: 'max' });
  await fc.assert(fc.asyncProperty(behaviours, settings, holds), { seed: 1, numRuns: 60 });
});

test('builds overlap, and no more than a few stay held', async () => {
  const [one, four] = [await tune(alike(40), { workers: 1 }), await tune(alike(40), { workers: 4 })];
  expect(one.elapsedMs - four.elapsedMs).toBeGreaterThan(2800);
  expect(four.built.size).toBe(13);
});

test('where the untuned pad crashes, the first configuration is the reference, though another is built sooner', async () => {
  const behaviours = [{ buildMs: 5000, output: 'right' }, { buildMs: 1 }, { buildMs: 1 }];
  const { statuses, scheduler } = await tune(behaviours, { untuned: { crashes: true } });
  expect([statuses, scheduler.standIn]).toEqual([{ 0: 'ok', 1: 'wrong-result', 2: 'wrong-result' }, { X: 0 }]);
});

test('a time budget ends the search by the clock', async () => {
  const { tasks, best } = await tune(Array(500).fill({}), { budget: { seconds: 3 } });
  const lastBuildMs = Math.max(...tasks.filter(({ kind }) => kind === 'build').map(({ fromMs }) => fromMs));
  expect([lastBuildMs > 2000, lastBuildMs <= 3000, best?.medianNs]).toEqual([true, true, 1e6]);
});

test('Stop at any moment names no winner, and keeps only whole results', async () => {
  const { elapsedMs } = await tune(alike(8), { sharesProcessor: false });
  for (let stopAtMs = 1; stopAtMs < elapsedMs; stopAtMs += 37) {
    const { best, scheduler } = await tune(alike(8), { sharesProcessor: false, stopAtMs });
    expect([best, scheduler.ending?.status]).toEqual([undefined, 'cancelled']);
    for (const { config, status, medianNs } of scheduler.results)
      expect([status, medianNs]).toEqual(['ok', (1 + Number(config.X)) * 1e6]);
  }
});

test('a reference that proves nothing ends the tune, and nothing is called right', async () => {
  const unprovable: Failure = { status: 'invalid-input', message: 'Nothing changes.' };
  const { best, scheduler } = await tune(alike(8), { unprovable });
  expect([best, scheduler.ending, scheduler.results]).toEqual([undefined, unprovable, []]);
});

test('a leader of an earlier tune is checked again before it can win', async () => {
  const earlier = [{ config: { X: 0 }, status: 'ok' as const, medianNs: 1 }];
  const { statuses, best } = await tune([{ output: 'wrong' }, { ms: 5 }], { earlier });
  expect([statuses, best?.config]).toEqual([{ 0: 'wrong-result', 1: 'ok' }, { X: 1 }]);
});

test('a configuration is never faster than itself, whatever the times say', async () => {
  const untuned = { ms: 3, code: 'default' };
  expect(gainText(await tune([{ ms: 1, code: 'default' }, { ms: 2 }], { untuned }))).toBe("which is the pad's own");
  expect(gainText(await tune([{ ms: 1 }, { ms: 2, code: 'default' }], { untuned }))).toBe('3.00× faster than untuned');
  expect(gainText(await tune([{ ms: 2.99 }], { untuned }))).toBe('no faster than untuned');
});

const inspected = (tasks: { kind: string; x: unknown }[]) =>
  tasks.filter(({ kind }) => kind === 'inspect').map(({ x }) => x);

test('a winner with a fault gives way to the next, even past all the leaders that were held', async () => {
  const clean = await tune(alike(6));
  expect([clean.best?.config, clean.winnerCheck?.status, inspected(clean.tasks)]).toEqual([{ X: 0 }, 'ok', [0]]);
  const faulty = alike(20).map((each, x) => ({ ...each, faultAt: x < 14 ? 7 : undefined }));
  const { best, winnerCheck, scheduler } = await tune(faulty);
  expect([best?.config, winnerCheck?.status, winnerCheck?.rejected.length]).toEqual([{ X: 14 }, 'ok', 14]);
  expect(scheduler.results.find(({ config }) => config.X === 0)).toMatchObject({
    status: 'findings',
    medianNs: undefined,
    message: expect.stringContaining('k.cl:7: Past t.'),
  });
});

test('a fault that the reference has too costs a few checks, and leaves the ranking as it is', async () => {
  const everywhere = await tune(
    alike(10).map((each) => ({ ...each, faultAt: 7 })),
    { untuned: { ms: 20, faultAt: 7 } },
  );
  expect(everywhere).toMatchObject({
    best: { config: { X: 0 }, medianNs: 1e6 },
    winnerCheck: { status: 'findings', rejected: [] },
  });
  expect(new Set(Object.values(everywhere.statuses))).toEqual(new Set(['ok']));
  expect(inspected(everywhere.tasks)).toEqual([0, undefined, 1, 2]);
  const avoidable = await tune([{ ms: 1, faultAt: 7 }, { ms: 2 }], { untuned: { faultAt: 7 } });
  expect([avoidable.best?.config, avoidable.statuses[0]]).toEqual([{ X: 1 }, 'findings']);
});

test('a winner whose check was incomplete is named, with the reason', async () => {
  const { best, winnerCheck } = await tune([{ ms: 1, isUncheckable: true }, { ms: 2 }]);
  expect([best?.config, winnerCheck]).toMatchObject([{ X: 0 }, { status: 'incomplete', message: 'It took too long.' }]);
});

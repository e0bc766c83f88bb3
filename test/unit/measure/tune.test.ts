import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sum } from '../../../core/measure/statistics';
import { Refusal } from '../../../core/outcome';
import { parseBudget } from '../../../core/tune/budget';
import { SearchPlan } from '../../../core/tune/search-plan';
import { exportTune } from '../../../core/tune/export';
import { driftText, type Tune, type TuneResult } from '../../../core/tune/report';
import { GuidedSearch, RandomSearch } from '../../../core/tune/search';
import type { Point } from '../../../core/tune/space';
import { plotByName, sortResults } from '../../../core/tune/view';
import { recordedSize, replay, spaceOf } from './support';

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const vars = new Map([['n', { value: 64, path: ['launches', 'big', 'vars', 'n'] }]]);

function drain(plan: SearchPlan, timeOf: (point: Point) => number = () => 1): Point[] {
  const points: Point[] = [];
  for (let point; (point = plan.next(0)); points.push(point)) plan.tell(point, timeOf(point));
  return points;
}

describe('a space', () => {
  test('sets vars, defines and the register cap in a job', () => {
    const space = spaceOf({ n: [8], T: [2], 'nvidia.maxRegisters': [32] }, { vars });
    const config = space.configOf([0, 0, 0]);
    expect(space.apply({ file: 'k.cl' }, config).overrides).toEqual({
      set: { n: '8' },
      defines: { T: '2' },
      maxRegisters: 32,
    });
  });

  test("works out expressions, leaves a compiler's text alone, and holds what the command line fixed", () => {
    const fixed = { set: {}, defines: { U: '4' } };
    const space = spaceOf({ T: ['n / 2', 32, 'float4', '0.5f'], U: [1, 2] }, { vars, fixed });
    expect(space.values).toEqual([[32, 'float4', '0.5f'], [4]]);
  });

  test('refuses a bad name, a bad condition, and a size past the limit', () => {
    expect(() => spaceOf({ 'a b': [1] })).toThrow('"a b" cannot be tuned');
    expect(() => spaceOf({ A: [1] }, { where: ['B > 1'] }).allows([0])).toThrow(/tune.where\[0\]: B is not a var/);
    expect(() => spaceOf({ A: upTo(10_001) })).toThrow('more than 10,000 values');
    expect(() => spaceOf(Object.fromEntries(upTo(16).map((axis) => [`A${axis}`, upTo(10)])))).toThrow(
      'combinations, which is the limit',
    );
  });
});

describe('a search plan', () => {
  const space = spaceOf({ T: upTo(4), n: upTo(5) }, { vars, where: ['T * n <= 12'] });

  test('tries each allowed point of a small space once, with those of one build together', () => {
    const points = drain(new SearchPlan(space, [0]));
    expect([points.length, new Set(points.map(String)).size]).toEqual([17, 17]);
    expect(points.filter((point, index) => point[0] !== points[index - 1]?.[0])).toHaveLength(4);
  });

  test('resumes with what is left', () => {
    const first = drain(new SearchPlan(space, [0], { count: 6 }));
    const earlier = first.map((point): TuneResult => ({ config: space.configOf(point), status: 'ok', medianNs: 1 }));
    const rest = drain(new SearchPlan(space, [0], {}, earlier));
    expect([first.length, rest.length, new Set([...first, ...rest].map(String)).size]).toEqual([6, 11, 17]);
  });

  test('opens with the first point again, if a Stop lost it', () => {
    const failed: TuneResult = { config: { T: 2, n: 2 }, status: 'crashed' };
    expect(new SearchPlan(space, [0], {}, [failed]).next(0)).toEqual([0, 0]);
  });

  test('finds its way in a space of 10^9 points', () => {
    const huge = spaceOf(Object.fromEntries(upTo(9).map((axis) => [`A${axis}`, upTo(10)])), { where: ['A1 != A2'] });
    const plan = new SearchPlan(huge, [], { count: 400 });
    const timeOf = (point: Point) => 1 + sum(point.map((digit, axis) => (digit - axis) ** 2));
    const points = drain(plan, timeOf);
    expect([plan.size, plan.strategy, new Set(points.map(String)).size]).toEqual([1e9, 'guided', 400]);
    expect(points.every((point) => point[0] !== point[1])).toBe(true);
    expect(Math.min(...points.map(timeOf))).toBeLessThan(5);
  });

  test('finds points in a huge space where only one in 10^8 meets the conditions', () => {
    const sparse = spaceOf(Object.fromEntries(upTo(5).map((axis) => [`A${axis}`, upTo(100)])), {
      vars: new Map([['both', { value: 'A3 * 2', path: [] }]]),
      where: ['A1 == 100', 'A2 == A1', 'both == 2', 'A4 == 1'],
    });
    const points = drain(new SearchPlan(sparse, [], { count: 3 }));
    expect(points.map((point) => point.slice(0, 4))).toEqual(Array(3).fill([99, 99, 0, 0]));
  });

  test('ends when its time is spent, and tells the time left', () => {
    const plan = new SearchPlan(space, [0], { seconds: 2 });
    expect([plan.next(5000), plan.next(5000)]).toEqual([expect.anything(), undefined]);
    const whole = new SearchPlan(space, [0]);
    whole.progress(1, 3000);
    expect(whole.progress(5, 7000)).toMatchObject({ total: 17, secondsLeft: 12 });
  });
});

test.each([1, 16])(
  'the guided search beats random search on a space timed whole on an H100, with %i workers',
  (workers) => {
    expect(recordedSize).toEqual({ allowed: 1033, timed: 1033 });
    const meanExcess = (Search: typeof RandomSearch) =>
      sum(upTo(20).map((seed) => replay(Search, 100, seed * 7919, workers) - 1)) / 20;
    expect(meanExcess(GuidedSearch)).toBeLessThan(meanExcess(RandomSearch) / 3);
  },
);

test('a budget is a count, a time, or one of each', () => {
  expect(['', '200', '90s', '1.5m, 20'].map(parseBudget)).toEqual([
    {},
    { count: 200 },
    { seconds: 90 },
    { seconds: 90, count: 20 },
  ]);
  for (const text of ['0', '1.5', '-3', '5 days', '1,000', '1s,2s']) expect(() => parseBudget(text)).toThrow(Refusal);
  const isPositiveOrRefused = (text: string) => {
    try {
      return Object.values(parseBudget(text)).every((amount) => amount > 0);
    } catch (error) {
      return error instanceof Refusal;
    }
  };
  fc.assert(fc.property(fc.stringMatching(/^[0-9.,smh -]{0,8}$/), isPositiveOrRefused), { seed: 1 });
});

describe('results', () => {
  const results: TuneResult[] = [
    { config: { T: '=1+1' }, status: 'build-failed', message: '@oops, "this"' },
    { config: { T: -2 }, status: 'ok', medianNs: 30, samples: 3 },
    { config: { T: 10 }, status: 'ok', medianNs: 20, samples: 3 },
    { config: { T: 10 }, status: 'ok', medianNs: 10, samples: 9 },
  ];

  test('stay text in a spreadsheet', async () => {
    const tune = { source: { space: { T: [] } }, results, best: results[3] } as unknown as Tune;
    const lines = (await exportTune(tune, 'csv')).split('\r\n');
    expect([lines[1], lines[3], lines[4]]).toEqual([
      '10,ok,10,9,true,,,,,',
      '-2,ok,30,3,false,,,,,',
      `"'=1+1",build-failed,,,false,,,,,"'@oops, ""this"""`,
    ]);
  });

  test('say why when a row is faster than the winner', () => {
    expect(driftText({ results, best: results[3] })).toBeUndefined();
    expect(driftText({ results, best: results[2] })).toContain('Only the finalists were timed side by side');
  });

  test('sort with failures last, and plot the best of each value', () => {
    expect(sortResults(results, 'medianNs', true).map(({ medianNs }) => medianNs)).toEqual([30, 20, 10, undefined]);
    const { labels, series } = plotByName(results, 'T');
    expect([labels, series[2].filter(Boolean)]).toEqual([
      ['-2', '10'],
      [30, 10],
    ]);
  });
});

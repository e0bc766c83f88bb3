import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../core/measure/random';
import { placementText, placeUnder, roofOver } from '../../../core/measure/roofline';
import { hasEnough } from '../../../core/measure/sampling';
import { distributionOf, medianInterval, sum, timingOf } from '../../../core/measure/statistics';
import { parseSweepValues, usualSweep } from '../../../core/measure/sweep';
import { fewestRounds, verdictOf, verdictText } from '../../../core/measure/verdict';
import { Refusal } from '../../../core/outcome';
import { ReadWriteLock } from '../../../core/read-write-lock';

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

test('the interval for a median has the ranks of the sign test', () => {
  expect(medianInterval(upTo(5), 0.95)).toBeUndefined();
  expect(medianInterval(upTo(10), 0.95)).toEqual([2, 9]);
  expect(medianInterval(upTo(100), 0.95)).toEqual([40, 61]);
  expect(medianInterval(upTo(10_000), 0.95)).toEqual([4902, 5099]);
  expect(medianInterval(upTo(fewestRounds - 1), 0.99)).toBeUndefined();
  expect(medianInterval(upTo(fewestRounds), 0.99)).toEqual([1, fewestRounds]);
});

test('a timing is not moved by an outlier, and its plot loses no sample', () => {
  expect(timingOf([40, 10, 9000, 30, 20])).toMatchObject({
    medianNs: 30,
    quartilesNs: [20, 40],
    minNs: 10,
    samples: 5,
  });
  const samples = fc.array(fc.nat(1e9), { minLength: 1 });
  const keepsAll = (samplesNs: number[]) => {
    const { counts, beyond } = distributionOf(samplesNs);
    return counts.length === 32 && sum(counts) + beyond === samplesNs.length;
  };
  fc.assert(fc.property(samples, keepsAll), { seed: 1 });
});

test('noise asks for more samples, up to a time limit', () => {
  const [steady, noisy] = [upTo(20).map(() => 1000), upTo(20).map((index) => 1000 + 50 * index)];
  expect([hasEnough(steady, 200), hasEnough(noisy, 200), hasEnough(noisy, 3000)]).toEqual([true, false, true]);
});

describe('a verdict', () => {
  const random = seededRandom(1);
  // Drift that both share, noise of their own, and now and then a large disturbance.
  const trial = (factor: number) => {
    const drift = upTo(30).map((round) => 1e6 * (1 + round / 20));
    const noisy = (ns: number) => ns * (1 + 0.1 * random()) * (random() < 0.1 ? 3 : 1);
    return verdictOf(
      drift.map(noisy),
      drift.map((ns) => noisy(ns * factor)),
    );
  };

  test('seldom finds a difference that is not there', () => {
    expect(upTo(1000).filter(() => trial(1).kind !== 'no-clear-difference').length).toBeLessThan(15);
  });

  test('finds one that is', () => {
    expect(upTo(100).filter(() => trial(0.85).kind === 'faster').length).toBeGreaterThan(90);
    expect(
      verdictText(
        verdictOf(
          upTo(10),
          upTo(10).map((ns) => 2 * ns),
        ),
      ),
    ).toBe('2.00× slower');
  });
});

test('the roofline names the nearer peak, and the room under it', () => {
  const peaks = { bytesPerSecond: 1e12, flopsPerSecond: { single: 1e13, double: 1e12 }, measuredAt: '' };
  const amount = (value: number) => ({ amount: value, estimated: false });
  const work = { bytes: amount(1e9), flops: amount(2e9), precision: 'single' } as const;
  expect(placeUnder(peaks, work, 4e6)).toEqual({
    bound: 'memory',
    share: 0.25,
    intensity: 2,
    floorNs: 1e6,
    estimated: false,
  });
  expect(placementText(placeUnder(peaks, work, 4e6)!, work)).toBe(
    'Bound by memory bandwidth: 25% of the peak. It could be at most 4.0× faster.',
  );
  expect(placeUnder(peaks, { ...work, precision: 'double' }, 4e6)).toMatchObject({ bound: 'arithmetic', share: 0.5 });
  expect(placementText(placeUnder(peaks, work, 5e5)!, work)).toContain('A cache served the data');
  expect(roofOver(peaks, work, 4e6)).toEqual([
    [0.2, 2, 10, 100],
    [2e11, 2e12, 1e13, 1e13],
    [null, 5e11, null, null],
  ]);
});

test('sweep values are listed, doubled or stepped', () => {
  expect(parseSweepValues('3, 64..300, 0.1..0.3:0.1, 1<<10')).toEqual([3, 64, 128, 256, 0.1, 0.2, 0.3, 1024]);
  expect(usualSweep(1024)).toBe('32..1024');
  for (const text of ['', '0..8', '8..4', '1..9:0', '1..1000:1', 'n'])
    expect(() => parseSweepValues(text)).toThrow(Refusal);
  const isFiniteOrRefused = (text: string) => {
    try {
      return parseSweepValues(text).every(Number.isFinite);
    } catch (error) {
      return error instanceof Refusal;
    }
  };
  fc.assert(fc.property(fc.stringMatching(/^[0-9.,:e<* -]{0,12}$/), isFiniteOrRefused), { seed: 1, numRuns: 500 });
});

test('an exclusive task never overlaps another, and none is starved', async () => {
  const tasks = fc.array(fc.tuple(fc.constantFrom('shared', 'exclusive'), fc.nat(6), fc.nat(6)));
  const ticks = async (count: number) => {
    for (let tick = 0; tick < count; tick++) await Promise.resolve();
  };
  const property = fc.asyncProperty(tasks, async (list) => {
    const lock = new ReadWriteLock();
    const running: string[] = [];
    await Promise.all(
      list.map(async ([mode, delay, length]) => {
        await ticks(delay);
        await lock.run(mode, async () => {
          if (running.push(mode) > 1) expect(running).not.toContain('exclusive');
          await ticks(length);
          running.pop();
        });
      }),
    );
    expect(lock.isFree).toBe(true);
  });
  await fc.assert(property, { seed: 1 });
});

import { expect, test } from 'vitest';
import { timeSourceOf } from '../../../core/measure/clock';

/** A device whose clock shows `ticksAt(ns)`, read by commands that each take `commandNs`, after a build of `buildMs`. */
function check(ticksAt: (ns: number) => number, { commandNs = 30_000, buildMs = 100 } = {}) {
  let [nowNs, waitedMs] = [1e9, 0];
  const read = () => {
    const fromNs = nowNs;
    nowNs += commandNs;
    return { fromNs: BigInt(fromNs), ticks: BigInt(Math.floor(ticksAt(fromNs + commandNs / 3))), toNs: BigInt(nowNs) };
  };
  const first = read();
  nowNs += buildMs * 1e6;
  const source = timeSourceOf(first, (waitMs) => {
    nowNs += waitMs * 1e6;
    waitedMs += waitMs;
    return read();
  });
  return { ...source, waitedMs };
}

test('a sound clock is accepted with no wait, wherever it starts', () => {
  expect(check((ns) => ns + 1e15)).toEqual({ kind: 'device', waitedMs: 0 });
  expect(check((ns) => ns, { buildMs: 0 })).toEqual({ kind: 'device', waitedMs: 2 });
});

test('a coarse clock, or one read on a busy machine, is still sound', () => {
  expect(check((ns) => ns - (ns % 1e6), { buildMs: 0 }).kind).toBe('device');
  expect(check((ns) => ns, { commandNs: 2e7 }).kind).toBe('device');
});

test.each([125 / 3, 1000, 0.5, 1.2])('a clock with ticks of %f ns is converted', (nsPerTick) => {
  const source = check((ns) => ns / nsPerTick);
  expect(source.kind === 'scaled' && source.nsPerTick / nsPerTick).toBeCloseTo(1, 2);
});

test('the wall clock replaces one that stands still, runs backwards or counts only while busy', () => {
  let busyNs = 0;
  expect(check(() => 3)).toEqual({ kind: 'host', waitedMs: 12 });
  expect(check((ns) => 1e12 - ns).kind).toBe('host');
  expect(check(() => (busyNs += 5000)).kind).toBe('host');
});

// Drivers do not all count nanoseconds: rusticl's clock stands still, and Apple's is reported to count its own ticks.

/** The device's clock showed `ticks` at some moment between two readings of the host's. */
export interface ClockReading {
  ticks: bigint;
  fromNs: bigint;
  toNs: bigint;
}

/** Where times come from: the device's clock, the same converted from other units, or the host's. */
export type TimeSource = { kind: 'device' } | { kind: 'scaled'; nsPerTick: number } | { kind: 'host' };

/** The first is enough for a sound clock, since a build lies between the first two readings. */
const waitsMs = [0, 2, 10, 30, 80];
const stillIntervals = 3;
const sameRate = 1.05;

/** The least and the most nanoseconds that one tick may have taken. */
function tickBetween(a: ClockReading, b: ClockReading): [number, number] | undefined {
  const ticks = Number(b.ticks - a.ticks);
  return ticks > 0 ? [Number(b.fromNs - a.toNs) / ticks, Number(b.toNs - a.fromNs) / ticks] : undefined;
}

const allows = ([least, most]: [number, number], nsPerTick: number) =>
  least <= nsPerTick * sameRate && most >= nsPerTick / sameRate;

/** Compares the device's clock with the host's. `readAfter` waits that long, and reads both. */
export function timeSourceOf(first: ClockReading, readAfter: (waitMs: number) => ClockReading): TimeSource {
  const ticks: ReturnType<typeof tickBetween>[] = [];
  let last = first;
  for (const waitMs of waitsMs) {
    const tick = tickBetween(last, (last = readAfter(waitMs)));
    if (tick && tick[0] >= 1 / sameRate && tick[1] <= sameRate) return { kind: 'device' };
    if (ticks.push(tick) === stillIntervals && !ticks.some(Boolean)) return { kind: 'host' };
  }
  const [shorter, longer] = ticks.slice(-2);
  if (!shorter || !longer) return { kind: 'host' };
  // On a busy machine the readings are too vague to prove anything.
  if (allows(shorter, 1) && allows(longer, 1)) return { kind: 'device' };
  // A clock that pauses while the device is idle has no one rate.
  const nsPerTick = (longer[0] + longer[1]) / 2;
  return allows(shorter, nsPerTick) ? { kind: 'scaled', nsPerTick } : { kind: 'host' };
}

/** What to say beside any time that the device's clock did not give as it stands. */
export function clockNoteOf(source: TimeSource): string | undefined {
  if (source.kind === 'device') return undefined;
  return source.kind === 'scaled'
    ? `This device's clock counts in ticks of ${source.nsPerTick.toPrecision(3)} ns, so its times were converted.`
    : "This device's clock does not keep time, so times come from the wall clock and include the cost of launching.";
}

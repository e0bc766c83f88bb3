// These launch kernels for their times, so the caller sees to it that nothing else runs.
import { seededRandom } from '../measure/random';
import { timeInTurn } from '../measure/sampling';
import { median } from '../measure/statistics';
import { fewestRounds, verdictOf } from '../measure/verdict';
import type { Variant } from './executor';
import { byTime } from './report';

export interface Timer {
  /** No runs, when the variant fails or the tune has ended. */
  runsOf(variant: Variant, count: number, forMs: number): Promise<number[]>;
  hasEnded(): boolean;
  nowMs(): number;
}

/** A variant gets a further pass only while its shortest run is within this factor of the best. */
const passes = [
  { count: 3, forMs: 0.5, within: Infinity },
  { count: 2, forMs: 2, within: 1.6 },
  { count: 4, forMs: 2, within: 1.15 },
];

/** One run that is shorter than this may be all noise. */
const briefNs = 500_000;

const finals = { fewest: 2, most: 6, fewestRounds: 3, usualRounds: 7, mostRounds: 25, forMs: 120, slowMs: 2000 };

/** A gain below this is not worth quoting. */
const smallestSpeedup = 1.02;

export const isOk = ({ result }: Variant) => result.status === 'ok';

/** Clear losers get few samples. `bestNs` is the best median so far. */
export async function timeRoughly(variants: readonly Variant[], bestNs: number, timer: Timer): Promise<void> {
  const shortestNs = ({ samplesNs }: Variant) => Math.min(...samplesNs);
  for (const { count, forMs, within } of passes) {
    const markNs = Math.min(bestNs, ...variants.filter(isOk).map(shortestNs));
    for (const variant of variants.filter(isOk)) {
      const isKnown = variant.samplesNs.length >= (shortestNs(variant) < briefNs ? 3 : 1);
      if (isKnown && shortestNs(variant) > within * markNs) continue;
      variant.samplesNs.push(...(await timer.runsOf(variant, count, forMs)));
    }
  }
  if (timer.hasEnded()) return;
  for (const { result, samplesNs } of variants.filter(isOk)) {
    Object.assign(result, { medianNs: Math.round(median(samplesNs)), samples: samplesNs.length });
  }
}

/** The fastest few, as far as noise of this factor could have put them in the wrong order. */
export function leadersAmong(variants: readonly Variant[], noise: number): Variant[] {
  const ranked = variants.filter(isOk).sort((a, b) => byTime(a.result, b.result));
  const markNs = noise * (ranked[0]?.result.medianNs ?? 0);
  const isClose = ({ result, samplesNs }: Variant) => Math.min(result.medianNs ?? Infinity, ...samplesNs) <= markNs;
  return ranked.filter((variant, rank) => rank < finals.fewest || isClose(variant)).slice(0, finals.most);
}

/**
 * Measures the leaders afresh, in turns, and gives each one's time in each round. Their earlier samples are left out,
 * since luck in those is why they lead.
 */
export async function timeLeaders(leaders: readonly Variant[], noise: number, timer: Timer) {
  const random = seededRandom(leaders.length);
  const entries = leaders.map((variant) => ({ variant, roundsNs: [] as number[], samples: 0 }));
  const visit = async (entry: (typeof entries)[number]) => {
    const runsNs = await timer.runsOf(entry.variant, 3, 2);
    entry.samples += runsNs.length;
    return runsNs;
  };
  let running = entries;
  const startMs = timer.nowMs();
  for (let round = 1; round <= finals.mostRounds && !timer.hasEnded(); round++) {
    const timesNs = await timeInTurn(running, visit, random);
    running.forEach(({ roundsNs }, index) => roundsNs.push(timesNs[index] ?? NaN));
    running = running.filter(({ variant }) => isOk(variant));
    const elapsedMs = timer.nowMs() - startMs;
    // Where rounds are quick, there are enough of them for a verdict on every pair.
    if (round < (elapsedMs < finals.forMs ? fewestRounds : finals.fewestRounds)) continue;
    const markNs = noise * Math.min(...running.map(({ roundsNs }) => median(roundsNs)));
    running = running.filter(({ roundsNs }) => Math.min(...roundsNs) <= markNs);
    if (running.length < 2 || elapsedMs >= (round < finals.usualRounds ? finals.slowMs : finals.forMs)) break;
  }
  const timed = timer.hasEnded() ? [] : entries.filter(({ variant }) => isOk(variant));
  for (const { variant, roundsNs, samples } of timed)
    Object.assign(variant.result, { medianNs: Math.round(median(roundsNs)), samples, finalist: true });
  return new Map(timed.map(({ variant, roundsNs }) => [variant, roundsNs]));
}

/** Nothing unless the rounds that timed both show a gain that noise of this factor does not explain. */
export function speedupOf(untunedNs: readonly number[], bestNs: readonly number[], noise: number): number | undefined {
  const shared = untunedNs.slice(0, bestNs.length);
  const isClear =
    verdictOf(shared, bestNs).kind === 'faster' || shared.every((ns, round) => ns > noise * (bestNs[round] ?? ns));
  const speedup = median(untunedNs) / Math.max(1, median(bestNs));
  return isClear && speedup > smallestSpeedup ? speedup : undefined;
}

// These launch kernels for their times, so the caller sees to it that nothing else runs.
import { seededRandom } from '../../../../core/measure/random';
import { median } from '../../../../core/measure/statistics';
import { failureOf } from '../../../../core/outcome';
import { byTime } from '../../../../core/tune/report';
import { timeInTurn } from '../trial';
import type { Candidate } from './candidate';

/** A candidate gets a further pass only while its shortest run is within this factor of the best. */
const passes = [
  { count: 3, forMs: 0.5, within: Infinity },
  { count: 2, forMs: 2, within: 1.6 },
  { count: 4, forMs: 2, within: 1.15 },
];

/** One run that is shorter than this may be all noise. */
const briefNs = 500_000;

const finals = { fewest: 2, most: 6, fewestRounds: 3, usualRounds: 7, mostRounds: 25, forMs: 120, slowMs: 2000 };

export function markFailedUnlessStopped({ result }: Candidate, error: unknown): void {
  const { status, message } = failureOf(error);
  if (status === 'cancelled') throw error;
  Object.assign(result, { status, message, medianNs: undefined, samples: undefined, finalist: undefined });
}

/** No runs, when the candidate fails. A Stop is thrown. */
async function runsOf(candidate: Candidate, count: number, forMs: number): Promise<number[]> {
  try {
    return await candidate.totalsNs(count, forMs);
  } catch (error) {
    markFailedUnlessStopped(candidate, error);
    return [];
  }
}

const isOk = ({ result }: Candidate) => result.status === 'ok';

/** Clear losers get few samples. `bestNs` is the best median so far. */
export async function timeRoughly(candidates: readonly Candidate[], bestNs: number): Promise<void> {
  const shortestNs = ({ samplesNs }: Candidate) => Math.min(...samplesNs);
  for (const { count, forMs, within } of passes) {
    const markNs = Math.min(bestNs, ...candidates.filter(isOk).map(shortestNs));
    for (const candidate of candidates.filter(isOk)) {
      const isKnown = candidate.samplesNs.length >= (shortestNs(candidate) < briefNs ? 3 : 1);
      if (isKnown && shortestNs(candidate) > within * markNs) continue;
      candidate.samplesNs.push(...(await runsOf(candidate, count, forMs)));
    }
  }
  for (const { result, samplesNs } of candidates.filter(isOk)) {
    Object.assign(result, { medianNs: Math.round(median(samplesNs)), samples: samplesNs.length });
  }
}

/** The fastest few, as far as noise of this factor could have put them in the wrong order. */
export function leadersAmong(candidates: readonly Candidate[], noise: number): Candidate[] {
  const ranked = candidates.filter(isOk).sort((a, b) => byTime(a.result, b.result));
  const markNs = noise * (ranked[0]?.result.medianNs ?? 0);
  const isClose = ({ result, samplesNs }: Candidate) => Math.min(result.medianNs ?? Infinity, ...samplesNs) <= markNs;
  return ranked.filter((candidate, rank) => rank < finals.fewest || isClose(candidate)).slice(0, finals.most);
}

/** Measures the leaders afresh, in turns. Their earlier samples are left out: luck in those is why they lead. */
export async function timeLeaders(leaders: readonly Candidate[], noise: number): Promise<void> {
  const random = seededRandom(leaders.length);
  const entries = leaders.map((candidate) => ({ candidate, roundsNs: [] as number[], samples: 0 }));
  const visit = async (entry: (typeof entries)[number]) => {
    const runsNs = await runsOf(entry.candidate, 3, 2);
    entry.samples += runsNs.length;
    return runsNs;
  };
  let running = entries;
  const startMs = performance.now();
  for (let round = 1; round <= finals.mostRounds; round++) {
    const timesNs = await timeInTurn(running, visit, random);
    running.forEach(({ roundsNs }, index) => roundsNs.push(timesNs[index] ?? NaN));
    running = running.filter(({ candidate }) => isOk(candidate));
    if (round < finals.fewestRounds) continue;
    const markNs = noise * Math.min(...running.map(({ roundsNs }) => median(roundsNs)));
    running = running.filter(({ roundsNs }) => Math.min(...roundsNs) <= markNs);
    const enoughMs = round < finals.usualRounds ? finals.slowMs : finals.forMs;
    if (running.length < 2 || performance.now() - startMs >= enoughMs) break;
  }
  for (const { candidate, roundsNs, samples } of entries) {
    if (isOk(candidate))
      Object.assign(candidate.result, { medianNs: Math.round(median(roundsNs)), samples, finalist: true });
  }
}

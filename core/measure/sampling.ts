import { type Random, shuffled } from './random';
import { median, timingOf, uncertaintyOf } from './statistics';

export const sampling = {
  /** Clocks rise and caches fill. The first launch is always part of it, since a driver may compile then. */
  warmUpMs: 30,
  /** Drift is slower than one launch, so even a steady kernel is watched for this long. */
  leastMs: 150,
  mostMs: 2500,
  /** One call to the worker. Results are compared between calls. */
  batchMs: 20,
  fewest: 5,
  usual: 15,
  most: 20_000,
  wantedUncertainty: 0.005,
};

export function hasEnough(samplesNs: readonly number[], elapsedMs: number): boolean {
  const count = samplesNs.length;
  if (count >= sampling.most || (count >= sampling.fewest && elapsedMs >= sampling.mostMs)) return true;
  if (count < sampling.usual || elapsedMs < sampling.leastMs) return false;
  return uncertaintyOf(timingOf(samplesNs)) <= sampling.wantedUncertainty;
}

/** One round of interleaved timing: each item in a random order, for a few runs. Gives their times in the order given. */
export async function timeInTurn<T>(items: readonly T[], sample: (item: T) => Promise<number[]>, random: Random) {
  const timesNs = items.map(() => NaN);
  for (const [index, item] of shuffled([...items.entries()], random)) timesNs[index] = median(await sample(item));
  return timesNs;
}

/** What a set of timed samples comes to. */
export interface Timing {
  medianNs: number;
  minNs: number;
  maxNs: number;
  /** The middle half of the samples lies between these. */
  quartilesNs: [number, number];
  /** The true median lies between these, with 95% confidence. */
  intervalNs: [number, number];
  samples: number;
}

export const ascending = (values: readonly number[]) => values.toSorted((a, b) => a - b);

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export function quantile(sorted: readonly number[], share: number): number {
  const place = share * (sorted.length - 1);
  const [below = NaN, above = NaN] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

export const median = (values: readonly number[]) => quantile(ascending(values), 0.5);

/**
 * Where the true median lies, whatever the distribution: each sample falls below it like a fair coin.
 * Missing when the samples are too few for that confidence.
 */
export function medianInterval(sorted: readonly number[], confidence: number): [number, number] | undefined {
  const count = sorted.length;
  let rank = 0;
  // In logarithms, since 2^-count underflows.
  for (let logTerm = -count * Math.LN2, tail = Math.exp(logTerm); tail <= (1 - confidence) / 2;) {
    logTerm += Math.log((count - rank) / ++rank);
    tail += Math.exp(logTerm);
  }
  const [low, high] = [sorted[rank - 1], sorted[count - rank]];
  return low === undefined || high === undefined ? undefined : [low, high];
}

export function timingOf(samplesNs: readonly number[]): Timing {
  const sorted = ascending(samplesNs);
  const at = (share: number) => Math.round(quantile(sorted, share));
  return {
    medianNs: at(0.5),
    minNs: at(0),
    maxNs: at(1),
    quartilesNs: [at(0.25), at(0.75)],
    intervalNs: medianInterval(sorted, 0.95) ?? [at(0), at(1)],
    samples: sorted.length,
  };
}

const halfWidth = ([low, high]: [number, number], middle: number) => (middle > 0 ? (high - low) / 2 / middle : 0);

/** How far a typical sample lies from the median, as a share of it. */
export const spreadOf = ({ quartilesNs, medianNs }: Timing) => halfWidth(quartilesNs, medianNs);

/** How far off the median itself may be, as a share of it. */
export const uncertaintyOf = ({ intervalNs, medianNs }: Timing) => halfWidth(intervalNs, medianNs);

export const formatPercent = (share: number) => `${(100 * share).toFixed(Math.abs(share) < 0.0995 ? 1 : 0)}%`;

export interface Distribution {
  lowNs: number;
  highNs: number;
  counts: number[];
  /** Samples so slow that showing them would squeeze the rest into one bar. */
  beyond: number;
}

export function distributionOf(samplesNs: readonly number[], bins = 32): Distribution {
  const sorted = ascending(samplesNs);
  const [lowNs, first, third] = [quantile(sorted, 0), quantile(sorted, 0.25), quantile(sorted, 0.75)];
  const fenceNs = Math.max(third + 6 * (third - first), 1.05 * third);
  const shown = sorted.filter((ns) => ns <= fenceNs);
  const highNs = Math.max(shown.at(-1) ?? lowNs, lowNs + bins);
  const counts = Array.from({ length: bins }, () => 0);
  for (const ns of shown) counts[Math.min(bins - 1, Math.floor(((ns - lowNs) / (highNs - lowNs)) * bins))]!++;
  return { lowNs, highNs, counts, beyond: sorted.length - shown.length };
}

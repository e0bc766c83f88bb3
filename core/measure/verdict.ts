import { ascending, formatPercent, medianInterval, quantile } from './statistics';

export interface Verdict {
  /** Of the second program, beside the first. */
  kind: 'faster' | 'slower' | 'no-clear-difference';
  /** The second's time over the first's. */
  ratio: number;
  /** Where the true ratio lies. Missing when there were too few rounds to tell. */
  interval?: [number, number];
  rounds: number;
}

const confidence = 0.99;
/** Two builds of one text can differ by this much, from where their code lands in memory. */
const smallestDifference = 0.01;

/** The fewest rounds that can reach the confidence. */
export const fewestRounds = Math.ceil(1 - Math.log2(1 - confidence));

/** Each round timed both, in a random order, so that whatever disturbed the machine cancels in their ratio. */
export function verdictOf(firstNs: readonly number[], secondNs: readonly number[]): Verdict {
  const ratios = ascending(firstNs.map((ns, round) => Math.max(1, secondNs[round] ?? ns) / Math.max(1, ns)));
  const interval = medianInterval(ratios, confidence);
  const [low, high] = interval ?? [1, 1];
  const margin = 1 + smallestDifference;
  const kind = low > margin ? 'slower' : high < 1 / margin ? 'faster' : 'no-clear-difference';
  return { kind, ratio: quantile(ratios, 0.5), interval, rounds: ratios.length };
}

export const formatFactor = (factor: number) =>
  factor < 1.5 ? formatPercent(factor - 1) : `${factor.toFixed(factor < 10 ? 2 : 0)}×`;

export function verdictText({ kind, ratio }: Verdict): string {
  if (kind === 'no-clear-difference') return 'No clear difference';
  return `${formatFactor(kind === 'faster' ? 1 / ratio : ratio)} ${kind}`;
}

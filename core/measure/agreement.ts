import type { Comparison, Summary, Tolerance } from '../data/results';
import { formatCount, plural } from '../format';
import type { PlannedBuffer } from '../plan/plan';
import type { Finding, Note } from '../run/report';
import { type ClType, lanesOf, type ScalarName } from '../types/cl-type';

export const exact: Tolerance = { rtol: 0, atol: 0, ulp: 0 };

/** Room for sums taken in another order, and for multiplications fused with additions. */
const reorderingErrors: Partial<Record<ScalarName, number>> = { half: 1e-2, float: 1e-4, double: 1e-10 };

/** For an output that declares none. Sums that cancel need an absolute part, in scale with the data. */
export function usualTolerance(type: ClType, { min = 0, max = 0 }: Summary): Tolerance {
  const errors = lanesOf(type).map(({ scalar }) => reorderingErrors[scalar] ?? 0);
  const rtol = Math.max(...errors);
  // Beside integers, the largest value says nothing about the floats.
  const scale = errors.includes(0) ? 0 : Math.max(Math.abs(Number(min)), Math.abs(Number(max)));
  return { rtol, atol: Number(((rtol / 10) * scale).toPrecision(2)), ulp: 0 };
}

export function toleranceText(tolerance: Tolerance): string {
  const parts = Object.entries(tolerance).flatMap(([name, value]) => (value > 0 ? [`${name} ${value}`] : []));
  return parts.length > 0 ? `within ${parts.join(', ')}` : 'exactly';
}

/** How one output differs from that of another run. There is no comparison where the types or shapes differ. */
export interface OutputDifference {
  buffer: string;
  comparison?: Comparison;
}

const short = (value: number | string) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value);

export function differenceText({ comparison }: OutputDifference): string {
  if (!comparison) return 'has another type or shape';
  const { mismatches, compared, maxAbsoluteError, maxRelativeError, maxUlpError, tolerance } = comparison;
  if (maxAbsoluteError === 0) return 'identical';
  const worst = `up to ${short(maxAbsoluteError)} absolute, ${short(maxRelativeError)} relative, ${short(maxUlpError)} ULP`;
  if (mismatches === 0) return `agrees ${toleranceText(tolerance)}: ${worst}`;
  return `differs in ${formatCount(mismatches)} of ${plural(compared, 'value')}: ${worst}`;
}

/** A difference between identical runs fails the run only where the pad has said how much it accepts. */
export function instabilityRemarks(unstable: { planned: PlannedBuffer; comparison: Comparison }[]) {
  const findings: Finding[] = [];
  const notes: Note[] = [];
  for (const { planned, comparison } of unstable) {
    const { name: buffer, expect } = planned;
    const fact = `Between identical runs, ${buffer} ${differenceText({ buffer, comparison })}.`;
    const advice = expect
      ? `The pad wants it to match ${toleranceText(expect.tolerance)}. Look for a data race: Check finds the line.`
      : 'The order of atomics can do that, and so can a data race. An "expect" with a tolerance makes this a check.';
    (expect ? findings : notes).push({
      kind: 'unstable-result',
      buffer,
      message: `${fact} ${advice}`,
    } satisfies Finding);
  }
  return { findings, notes };
}

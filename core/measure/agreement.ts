import type { Comparison, FieldTolerance, Tolerance } from '../data/results';
import { formatCount, plural } from '../format';
import type { PlannedBuffer } from '../plan/plan';
import type { Finding, Note } from '../run/report';
import { type ClType, lanesOf, type ScalarName } from '../types/cl-type';
import type { Magnitudes } from './magnitudes';

export const exact: Tolerance = { rtol: 0, atol: 0, ulp: 0 };

/** Room for sums taken in another order, and for multiplications fused with additions. */
const reorderingErrors: Partial<Record<ScalarName, number>> = { half: 1e-2, float: 1e-4, double: 1e-10 };

/** The absolute tolerance that leaves room for sums that cancel, as a multiple of the relative one. */
function roomForCancelling(magnitudes: Magnitudes): number {
  const { typical, largest } = magnitudes.smallestScale;
  return Math.min(typical, largest / 10);
}

/** For an output that declares none. `magnitudes` has an entry for each of its floating-point types. */
export function usualTolerance(
  type: ClType,
  magnitudes: ReadonlyMap<ScalarName, Magnitudes>,
  asked: Partial<Tolerance> = {},
): FieldTolerance {
  // An index beside a float must still be exact, and says nothing about the float's scale.
  const byType: FieldTolerance['byType'] = {};
  for (const scalar of new Set(lanesOf(type).map((lane) => lane.scalar))) {
    const [rtol = 0, sizes] = [reorderingErrors[scalar], magnitudes.get(scalar)];
    const atol = sizes ? Number((rtol * roomForCancelling(sizes)).toPrecision(2)) : 0;
    byType[scalar] = { rtol: asked.rtol ?? rtol, atol: asked.atol ?? atol, ulp: 0 };
  }
  const all = Object.values(byType);
  const loosest = {
    rtol: Math.max(...all.map(({ rtol }) => rtol)),
    atol: Math.max(...all.map(({ atol }) => atol)),
    ulp: 0,
  };
  return all.every(({ rtol, atol }) => rtol === loosest.rtol && atol === loosest.atol)
    ? loosest
    : { ...loosest, byType };
}

/** The comparison failed, by no more than sums that cancel could explain. */
export const mayBeCancelling = ({ passed, maxAbsoluteError }: Comparison, mostRoom = -1) =>
  !passed && typeof maxAbsoluteError === 'number' && maxAbsoluteError <= mostRoom;

export function toleranceText({ byType, ...tolerance }: FieldTolerance): string {
  if (byType) {
    const texts = Object.entries(byType).map(([scalar, each]) => `${toleranceText(each)} in its ${scalar} fields`);
    return new Intl.ListFormat('en-GB').format(texts);
  }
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

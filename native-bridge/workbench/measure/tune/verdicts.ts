// What the tuner says about a comparison.
import type { Tolerance } from '../../../../core/data/results';
import {
  differenceText,
  mayBeCancelling,
  type OutputDifference,
  toleranceText,
} from '../../../../core/measure/agreement';
import type { Failure, Outcome } from '../../../../core/outcome';
import { placeText } from '../../../../core/session/problems';
import type { Inspection, Variant } from '../../../../core/tune/executor';
import type { CheckedAgainst } from '../../../../core/tune/report';
import type { Checked, Reference, Seeds } from '../../../common/protocol/measure';

const namesOf = (items: { buffer: string }[]) => items.map(({ buffer }) => buffer);

export function outcomeOf({ verdict, differences }: Checked): Outcome {
  const difference = differences.find(({ comparison }) => !comparison?.passed);
  if (verdict.status !== 'ok' || !difference) return verdict;
  const { buffer, comparison } = difference;
  const fact = `Beside the reference, ${buffer} ${differenceText(difference)}`;
  if (comparison)
    return { status: 'wrong-result', message: `${fact}. It must match ${toleranceText(comparison.tolerance)}.` };
  const advice = 'Give it an "expect", or "scratch": true if its contents do not matter.';
  return { status: 'invalid-input', message: `${fact}, so it cannot be checked. ${advice}` };
}

/** Every failed comparison might pass, were it known which of the reference's values are sums that cancel. */
export function needsTerms({ verdict, differences }: Checked, { outputs }: Reference): boolean {
  const failed = differences.filter(({ comparison }) => !comparison?.passed);
  const mayPass = ({ buffer, comparison }: OutputDifference) => {
    const output = outputs.find((each) => each.buffer === buffer);
    return comparison && !output?.termsPath && mayBeCancelling(comparison, output?.mostRoom);
  };
  return verdict.status === 'ok' && failed.length > 0 && failed.every(mayPass);
}

/** A failure says that it came on data that the user never gave. */
export function onSeededData(seeds: Seeds, outcome: Outcome): Outcome {
  if (outcome.status === 'ok' || outcome.status === 'cancelled') return outcome;
  const names = namesOf(seeds).join(', ');
  const advice = `If random data does not suit ${names}, give the pad realistic data with "init".`;
  return { ...outcome, message: `With seeded data in ${names}: ${outcome.message} ${advice}` };
}

/** The usual advice for a time-out is to look for an endless loop, and this configuration has already run. */
export function explainInspection(outcome: Outcome<Inspection>): Outcome<Inspection> {
  if (outcome.status === 'timeout') return { ...outcome, message: 'It ran out of time.' };
  if (outcome.status === 'ok' || !outcome.file) return outcome;
  return { ...outcome, message: `${placeText(outcome.file, outcome.line)}: ${outcome.message}` };
}

export function unprovable([own]: Reference[]): Failure {
  const names = namesOf(own?.outputs ?? []).join(', ');
  const message = names
    ? `The run leaves ${names} unchanged or all NaN, so a configuration that does nothing would pass as right. Give the inputs an "init" that leads to a result, or give an output an "expect".`
    : 'The run writes no buffer that could be compared, so no configuration can be shown to be right. Write the result to a buffer that is not "scratch".';
  return { status: 'invalid-input', message };
}

export function checkedAgainst(
  { isUntuned, result }: Variant,
  expected: Record<string, Tolerance>,
  [own, seeded]: Reference[],
): CheckedAgainst {
  const outputs = own?.outputs ?? [];
  if (outputs.length === 0 && !seeded) return { reference: 'expect', tolerances: expected };
  return {
    reference: isUntuned ? 'untuned' : result.config,
    tolerances: { ...expected, ...Object.fromEntries(outputs.map(({ buffer, tolerance }) => [buffer, tolerance])) },
    ...(Object.keys(expected).length > 0 && { expected: Object.keys(expected) }),
    ...(seeded && { seeded: namesOf(seeded.seeds) }),
  };
}

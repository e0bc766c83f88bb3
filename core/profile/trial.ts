// A remedy that has been tried.
import { formatCount, formatDuration } from '../format';
import { type JobComparison, outputsAgree } from '../history/sizes';
import { differenceText } from '../measure/agreement';
import { sum } from '../measure/statistics';
import { verdictText } from '../measure/verdict';
import type { Outcome } from '../outcome';
import type { Profile, SharedSpace } from './result';
import { totalOf, unitNames } from './words';

/** The program beside itself with the remedy. `profile` is that of the changed program. */
export type RemedyTrial = Outcome<JobComparison & { profile?: Profile }>;

/** Only then may the remedy be accepted. */
export const keepsOutput = (trial: RemedyTrial) => trial.status === 'ok' && outputsAgree(trial.differences);

export function timeText({ timings: [before, after], verdict }: JobComparison): string {
  const times = `${formatDuration(before.medianNs)} → ${formatDuration(after.medianNs)}`;
  return verdict ? `${times}, ${verdictText(verdict).toLowerCase()}` : times;
}

export function outputText({ differences }: JobComparison): string {
  if (differences.length === 0) return 'There is no output to compare.';
  const changed = differences.filter(({ comparison }) => comparison?.maxAbsoluteError !== 0);
  if (changed.length === 0) return 'The output is unchanged.';
  return changed.map((each) => `${each.buffer} ${differenceText(each)}.`).join(' ');
}

/** Such as `passes 67,584 → 4,096`, for each kind of memory, over the steps that have changed. */
export function changesText(before: Profile, after: Profile): string {
  const changes = (Object.keys(unitNames) as SharedSpace[]).flatMap((space) => {
    const totals = before.steps
      .map((step, at) => [step, after.steps[at] ?? step].map((each) => totalOf(each, space, 'units')))
      .filter(([first, second]) => first !== second);
    const [from = 0, to = 0] = [0, 1].map((side) => sum(totals.map((pair) => pair[side] ?? 0)));
    return from === to ? [] : `${unitNames[space][1]} ${formatCount(from)} → ${formatCount(to)}`;
  });
  return changes.join(', ');
}

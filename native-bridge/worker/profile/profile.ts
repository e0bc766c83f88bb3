import { timedPart, timedSteps } from '../../../core/measure/timed-steps';
import type { SourceLine } from '../../../core/nvidia/listing';
import type { Plan } from '../../../core/plan/plan';
import { adviceFor, hintsFor } from '../../../core/profile/advice';
import { Remedies } from '../../../core/profile/remedies';
import type { Profile, StepProfile, WarpWidth } from '../../../core/profile/result';
import { StepSummary } from '../../../core/profile/summary';
import { Names } from '../../../core/record/names';
import { strayFinding } from '../../../core/record/strays';
import { codeOf, kernelsOf } from '../../../core/run/kernel-code';
import { usesProgramVariables } from '../../../core/run/program-variables';
import type { Note } from '../../../core/run/report';
import { linesOf, type ProgramModel } from '../../../core/source/model';
import { launchable, type Prepared } from '../prepare';
import { count, type Counting } from './count';

const longestLine = 120;

const imagesNote: Note = {
  kind: 'images',
  message: 'A GPU lays images out in its own way, so their pixels count as bytes and have no sectors.',
};

const groupSizeNotes = (plan: Plan, steps: StepProfile[]): Note[] =>
  timedSteps(plan).flatMap(({ launches: [first] }, index) => {
    const size = steps[index]?.local.join(' × ');
    const message = `The pad gives ${first?.kernel} no group size, so it was counted in groups of ${size}. Set "local" to choose.`;
    return first?.local ? [] : { kind: 'group-size', kernel: first?.kernel, message };
  });

function lineTexts({ units }: ProgramModel): (place: SourceLine) => string {
  const files = new Map<string, string[]>();
  return ({ file, line }) => {
    const unit = units.find(({ preprocessed }) => preprocessed.files.has(file));
    if (unit && !files.has(file)) files.set(file, linesOf(unit, file));
    return (files.get(file)?.[line - 1] ?? '').trim().slice(0, longestLine);
  };
}

/** An untimed step may set a variable that a timed one reads. */
export function profiledPlan(prepared: Prepared): Plan {
  const [whole, { model }] = [launchable(prepared), prepared.built];
  return model && usesProgramVariables(model, kernelsOf(whole)) ? whole : timedPart(whole);
}

/** Throws `NotFollowed`. */
export async function profileOf(counting: Counting, warpWidth: WarpWidth, full: boolean): Promise<Profile> {
  const { job, prepared } = counting;
  const { traits } = counting.opened.session;
  const { plan, recording, launches, faults, workIn, ...counted } = await count(counting, profiledPlan(prepared), {
    warpWidth,
    full,
    traces: true,
  });
  const textAt = lineTexts(recording.model);
  const steps = counted.steps.flatMap((counts): StepProfile[] => {
    const [first] = counts.launches;
    if (!first) return [];
    const code = codeOf(recording.model, [first.kernel]);
    const remedies = new Remedies(first, code, prepared.planned.form, job.overrides ?? {}, traits.maxGroupSize);
    const summary = new StepSummary(
      counts,
      recording.question.outline,
      warpWidth,
      (index) => launches[index],
      remedies.hasBarrier,
    );
    const advice = adviceFor(summary, remedies);
    return [
      {
        kernel: first.kernel,
        launches: counts.launches.length,
        global: first.global,
        local: first.local,
        sampled: counts.isSampled,
        margin: counts.isSampled ? counts.margin : undefined,
        ...workIn(counts),
        cost: summary.cost,
        accesses: summary.accesses.map(({ profile }) => profile),
        lines: summary.lines.map((line) => ({ ...line, text: textAt(line) })),
        loops: summary.loops,
        advice,
        hints: advice.length > 0 ? [] : hintsFor(summary, remedies, counts.launches.length),
      },
    ];
  });
  const names = new Names(recording.table, plan, launches);
  return {
    warpWidth,
    isModelled: !traits.nvidiaArch,
    steps,
    findings: faults.flatMap((fault) => strayFinding(fault, names) ?? []),
    notes: [...groupSizeNotes(launchable(prepared), steps), ...(recording.table.needs.images ? [imagesNote] : [])],
  };
}

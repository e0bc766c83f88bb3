import { groupSizeOf } from '../../../core/check/sampling';
import type { Api } from '../../../core/contract/call';
import { type BundledJob, defaultTimeoutSeconds } from '../../../core/contract/job';
import { storesNothing } from '../../../core/measure/rate-limits';
import { sum } from '../../../core/measure/statistics';
import { timedPart, timedSteps } from '../../../core/measure/timed-steps';
import type { SourceLine } from '../../../core/nvidia/listing';
import type { Failure } from '../../../core/outcome';
import type { LaunchStep, Plan } from '../../../core/plan/plan';
import { adviceFor, hintsFor } from '../../../core/profile/advice';
import { ProfileQuestion } from '../../../core/profile/question';
import { Remedies } from '../../../core/profile/remedies';
import type { CountedWork, Profile, StepProfile, WarpWidth } from '../../../core/profile/result';
import type { CountOptions, StepCounts } from '../../../core/profile/step-counts';
import { StepSummary } from '../../../core/profile/summary';
import { workOf } from '../../../core/profile/work';
import { objectsOf } from '../../../core/record/layout';
import { Names } from '../../../core/record/names';
import { strayFinding } from '../../../core/record/strays';
import { NotFollowed } from '../../../core/record/table';
import { codeOf, kernelsOf } from '../../../core/run/kernel-code';
import { usesProgramVariables } from '../../../core/run/program-variables';
import { verdictOf } from '../../../core/run/remarks';
import type { Note, Report, RunResult } from '../../../core/run/report';
import { linesOf, type ProgramModel } from '../../../core/source/model';
import type { ProfileEnding, ProfileTask, profileWorkerCalls } from '../../common/protocol/profile';
import type { Ending, Task } from '../../common/protocol/task';
import { findGroupSizes } from '../counters/group-sizes';
import type { OpenDevice } from '../open-device';
import { launchable, type Prepared } from '../prepare';
import { stackOverflowOf } from '../run/launch-facts';
import type { WorkerState } from '../state';
import { Passes } from './passes';

const speeds: Record<string, number> = { GPU: 512, Emulator: 1 / 512 };
/** Of the time limit, after which a sample is no longer improved. */
const timeShare = 0.4;
const usualGroupSize = 256;
const longestLine = 120;

/** NVIDIA's driver fills dimension 0 first. */
function likelyGroupSize({ global, local }: LaunchStep, maxGroupSize: number): number[] {
  let room = Math.min(usualGroupSize, maxGroupSize);
  const fill = (extent: number) => {
    let size = Math.min(extent, room);
    while (extent % size !== 0) size--;
    room = Math.floor(room / size);
    return size;
  };
  return local ?? global.map(fill);
}

async function withGroupSizes(plan: Plan, { built }: Prepared, { session }: OpenDevice): Promise<Plan> {
  const ptx = built.report.nvidia?.ptx;
  const sizeOf = ptx
    ? await findGroupSizes(plan, { ptx, flags: built.flags }, session)
    : (step: LaunchStep) => likelyGroupSize(step, session.traits.maxGroupSize);
  return {
    ...plan,
    commands: plan.commands.map((each) => (each.kind === 'launch' ? { ...each, local: sizeOf(each) } : each)),
  };
}

/** Counts the timed steps. The buffers are left with nothing worth seeing. */
async function count(
  state: WorkerState,
  job: BundledJob,
  [prepared, opened, signal]: [Prepared, OpenDevice, AbortSignal],
  options: Omit<CountOptions, 'speed'>,
) {
  const [whole, { model }] = [launchable(prepared), prepared.built];
  // An untimed step may set a variable that a timed one reads. Bench leaves it out, so its work is counted without it.
  const timed = options.traces && model && usesProgramVariables(model, kernelsOf(whole)) ? whole : timedPart(whole);
  timedSteps(timed);
  if (stackOverflowOf(prepared.built, timed, opened.session)?.isLikely)
    throw new NotFollowed("a kernel that overflows this device's stack");
  const plan = await withGroupSizes(timed, prepared, opened);
  const recording = await opened.recorder.record(prepared, plan, () => new ProfileQuestion());
  using passes = new Passes(plan, recording, prepared.built, opened, {
    ...options,
    speed: speeds[opened.session.type] ?? 1,
  });
  await state.changeBuffers(() => passes.run(timeShare * 1000 * (job.timeoutSeconds ?? defaultTimeoutSeconds), signal));
  const workIn = (step: StepCounts) =>
    workOf(
      step,
      recording.question.outline,
      step.launches[0] ? objectsOf(recording.table, plan, step.launches[0]) : [],
    );
  return {
    plan,
    recording,
    steps: passes.steps,
    launches: passes.launches,
    faults: [...passes.faults.values()],
    workIn,
  };
}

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

async function profileOf(
  state: WorkerState,
  task: ProfileTask,
  given: [Prepared, OpenDevice, AbortSignal],
): Promise<Profile> {
  const { job, full = false } = task;
  const warpWidth: WarpWidth = task.warpWidth ?? 32;
  const [prepared, { session }] = given;
  const { plan, recording, launches, faults, workIn, ...counted } = await count(state, job, given, {
    warpWidth,
    full,
    traces: true,
  });
  const textAt = lineTexts(recording.model);
  const steps = counted.steps.flatMap((counts): StepProfile[] => {
    const [first] = counts.launches;
    if (!first) return [];
    const summary = new StepSummary(counts, recording.question.outline, warpWidth, (index) => launches[index]);
    const code = codeOf(recording.model, [first.kernel]);
    const remedies = new Remedies(first, code, prepared.planned.form, job.overrides ?? {}, session.traits.maxGroupSize);
    const advice = adviceFor(summary, remedies);
    return [
      {
        kernel: first.kernel,
        launches: counts.launches.length,
        global: first.global,
        local: groupSizeOf(first),
        sampled: counts.isSampled,
        margin: counts.isSampled ? counts.margin : undefined,
        ...workIn(counts),
        accesses: summary.accesses.map(({ profile }) => profile),
        cost: summary.cost,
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
    isModelled: !session.traits.nvidiaArch,
    steps,
    findings: faults.flatMap((fault) => strayFinding(fault, names) ?? []),
    notes: [...groupSizeNotes(launchable(prepared), steps), ...(recording.table.needs.images ? [imagesNote] : [])],
  };
}

/** Gives each step the time of its launches, whose events come in the plan's order. */
function addTimes({ steps }: Profile, plan: Plan, { events }: RunResult): void {
  const kernels = events.filter(({ kind }) => kind === 'kernel');
  const times = new Map(
    plan.commands
      .filter(({ kind }) => kind === 'launch')
      .map((launch, at) => [launch as LaunchStep, kernels[at]?.durationNs ?? 0]),
  );
  timedSteps(plan).forEach(({ launches }, index) => {
    if (steps[index]) steps[index].durationNs = sum(launches.map((launch) => times.get(launch) ?? 0));
  });
}

function unfollowed(error: unknown): Failure {
  if (!(error instanceof NotFollowed)) throw error;
  return { status: 'incomplete', message: error.message, ...error.position };
}

export const profileAnswers = (
  state: WorkerState,
  run: (prepared: Prepared, opened: OpenDevice) => Promise<Ending<Pick<Report, 'run'>>>,
): Api<typeof profileWorkerCalls> => ({
  profile: (task) =>
    state.perform(task, async (...given): Promise<ProfileEnding> => {
      const [prepared, opened] = given;
      const profile = await profileOf(state, task, given).catch(unfollowed);
      if ('status' in profile) return profile;
      // The ordinary kernel would really make the stray accesses.
      const { file, line, column } = profile.findings[0] ?? {};
      const verdict = verdictOf({ ...profile, buffers: {} });
      if (verdict.status !== 'ok') return { ...verdict, file, line, column, profile };
      if (!task.thenRuns) return { ...verdict, profile };
      const ran = await run(prepared, opened);
      if (ran.run) addTimes(profile, launchable(prepared), ran.run);
      return { ...ran, profile };
    }),
  countWork: (task: Task) =>
    state.perform<{ work: (CountedWork | undefined)[] }>(task, (...given) =>
      count(state, task.job, given, { warpWidth: 32, full: false, traces: false }).then(
        ({ steps, workIn }) =>
          ({
            status: 'ok',
            work: steps.map((step) => (step.launches.every(storesNothing) ? undefined : workIn(step))),
          }) as const,
        unfollowed,
      ),
    ),
});

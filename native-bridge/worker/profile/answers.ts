import type { Api } from '../../../core/contract/call';
import { storesNothing } from '../../../core/measure/rate-limits';
import { sum } from '../../../core/measure/statistics';
import { timedPart, timedSteps } from '../../../core/measure/timed-steps';
import type { Failure } from '../../../core/outcome';
import type { LaunchStep, Plan } from '../../../core/plan/plan';
import type { CountedWork, Profile } from '../../../core/profile/result';
import { NotFollowed } from '../../../core/record/table';
import { verdictOf } from '../../../core/run/remarks';
import type { Report, RunResult } from '../../../core/run/report';
import type { ProfileEnding, profileWorkerCalls } from '../../common/protocol/profile';
import type { Ending } from '../../common/protocol/task';
import type { OpenDevice } from '../open-device';
import { launchable, type Prepared } from '../prepare';
import type { WorkerState } from '../state';
import { count, type Counting, record } from './count';
import { profiledPlan, profileOf } from './profile';

/** Gives each step the time of its launches, whose events come in the plan's order. */
function addTimes({ steps }: Profile, plan: Plan, { events }: RunResult): void {
  const kernels = events.filter(({ kind }) => kind === 'kernel');
  const all = plan.commands.filter((command) => command.kind === 'launch');
  const times = new Map<LaunchStep, number>(all.map((launch, at) => [launch, kernels[at]?.durationNs ?? 0]));
  timedSteps(plan).forEach(({ launches }, index) => {
    if (steps[index]) steps[index].durationNs = sum(launches.map((launch) => times.get(launch) ?? 0));
  });
}

function unfollowed(error: unknown): Failure {
  if (!(error instanceof NotFollowed)) throw error;
  return { status: 'incomplete', message: error.message, ...error.position };
}

/** Of the commands that Bench times. */
async function countWork(counting: Counting): Promise<Ending<{ work: (CountedWork | undefined)[] }>> {
  const plan = timedPart(launchable(counting.prepared));
  const { steps, workIn } = await count(counting, plan, { warpWidth: 32, full: false, traces: false });
  return { status: 'ok', work: steps.map((step) => (step.launches.every(storesNothing) ? undefined : workIn(step))) };
}

export const profileAnswers = (
  state: WorkerState,
  run: (prepared: Prepared, opened: OpenDevice) => Promise<Ending<Pick<Report, 'run'>>>,
): Api<typeof profileWorkerCalls> => ({
  profile: ({ warpWidth = 32, full = false, thenRuns, ...task }) =>
    state.perform(task, async (prepared, opened, signal): Promise<ProfileEnding> => {
      const profile = await profileOf({ state, job: task.job, prepared, opened, signal }, warpWidth, full).catch(
        unfollowed,
      );
      if ('status' in profile) return profile;
      const { file, line, column } = profile.findings[0] ?? {};
      const verdict = verdictOf({ ...profile, buffers: {} });
      // The ordinary kernel would really make the stray accesses.
      if (verdict.status !== 'ok') return { ...verdict, file, line, column, profile };
      if (!thenRuns) return { ...verdict, profile };
      const ran = await run(prepared, opened);
      if (ran.run) addTimes(profile, launchable(prepared), ran.run);
      return { ...ran, profile };
    }),
  readyProfile: (task) =>
    state.perform<object>(task, (prepared, opened) =>
      record(prepared, opened, profiledPlan(prepared)).then((): Ending => ({ status: 'ok' }), unfollowed),
    ),
  countWork: (task) =>
    state.perform<{ work: (CountedWork | undefined)[] }>(task, (prepared, opened, signal) =>
      countWork({ state, job: task.job, prepared, opened, signal }).catch(unfollowed),
    ),
});

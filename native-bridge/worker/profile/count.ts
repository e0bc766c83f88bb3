import { type BundledJob, defaultTimeoutSeconds } from '../../../core/contract/job';
import { timedSteps } from '../../../core/measure/timed-steps';
import type { LaunchStep, Plan } from '../../../core/plan/plan';
import { ProfileQuestion } from '../../../core/profile/question';
import type { CountOptions, StepCounts } from '../../../core/profile/step-counts';
import { workOf } from '../../../core/profile/work';
import { objectsOf } from '../../../core/record/layout';
import { NotFollowed } from '../../../core/record/table';
import { findGroupSizes } from '../counters/group-sizes';
import type { OpenDevice } from '../open-device';
import type { Prepared } from '../prepare';
import { stackOverflowOf } from '../run/launch-facts';
import type { WorkerState } from '../state';
import { Passes } from './passes';

/** A task that has been prepared. */
export interface Counting {
  state: WorkerState;
  job: BundledJob;
  prepared: Prepared;
  opened: OpenDevice;
  signal: AbortSignal;
}

const speeds: Record<string, number> = { GPU: 128, Emulator: 1 / 512 };
/** Of the time limit, after which a sample is no longer improved. */
const timeShare = 0.4;
const usualGroupSize = 256;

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
  const commands = plan.commands.map((each) => (each.kind === 'launch' ? { ...each, local: sizeOf(each) } : each));
  return { ...plan, commands };
}

/** Builds the kernels that count, or finds them built. Throws `NotFollowed`. */
export async function record(prepared: Prepared, opened: OpenDevice, given: Plan) {
  // A plan with nothing timed is refused before anything is built.
  timedSteps(given);
  if (stackOverflowOf(prepared.built, given, opened.session)?.isLikely)
    throw new NotFollowed("a kernel that overflows this device's stack");
  const plan = await withGroupSizes(given, prepared, opened);
  const recording = await opened.recorder.record(prepared, plan, () => new ProfileQuestion());
  return { plan, recording };
}

/** Counts a plan's timed steps. The buffers are left with nothing worth seeing. Throws `NotFollowed`. */
export async function count(
  { state, job, prepared, opened, signal }: Counting,
  given: Plan,
  options: Omit<CountOptions, 'speed'>,
) {
  const { plan, recording } = await record(prepared, opened, given);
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

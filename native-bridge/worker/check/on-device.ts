import { freemem } from 'node:os';
import { withPlanRemarks } from '../../../core/check/combine';
import { observe } from '../../../core/check/device/passes';
import { CheckQuestion } from '../../../core/check/device/question';
import { remarksOf } from '../../../core/check/device/remarks';
import type { ShadowDevice } from '../../../core/check/device/shadow';
import { bytesOf, describeCoverage, groupCountOf } from '../../../core/check/sampling';
import { mayUseUnsetValues } from '../../../core/check/unset-values';
import type { Plan } from '../../../core/plan/plan';
import { Names } from '../../../core/record/names';
import { NotFollowed } from '../../../core/record/table';
import { kernelsOf } from '../../../core/run/kernel-code';
import { verdictOf } from '../../../core/run/remarks';
import type { RunResult } from '../../../core/run/report';
import type { CapturedOutput } from '../../common/process/captured';
import type { DeviceCheckEnding } from '../../common/protocol/check';
import type { DeviceBuffer } from '../../opencl/buffer';
import { dispose, Owner } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';
import type { OpenDevice } from '../open-device';
import { launchable, type Prepared } from '../prepare';
import { recordedLaunches, type Recording } from '../record/recording';
import { stackOverflowOf } from '../run/launch-facts';
import { describeResults } from '../run/results';
import type { WorkerState } from '../state';
import { raggedLaunch } from './ragged';

/** Beyond this, more passes cost little more than clearing the memory does. */
const mostShadowBytes = 2 ** 32;

function shadowDeviceOf({ traits, type }: DeviceSession, plan: Plan): ShadowDevice {
  const free = type === 'GPU' ? traits.globalBytes - bytesOf(plan.buffers) : freemem() - bytesOf(plan.buffers);
  const asked = Number(process.env.CLPAD_CHECK_BYTES) || Infinity;
  const perUnit = (groupSize: number, localBytes: number) =>
    type === 'GPU' ? Math.ceil(Math.min(32, 2048 / groupSize, (4 * traits.localBytes) / localBytes)) : 4;
  return {
    roomBytes: Math.min(asked, mostShadowBytes, traits.maxAllocationBytes / 2, Math.max(2 ** 24, free / 2)),
    groupsAtOnce: (groupSize, localBytes) => Math.max(16, traits.computeUnits * perUnit(groupSize, localBytes)),
  };
}

type CheckRecording = Recording<CheckQuestion>;

/** Throws `NotFollowed`. */
export const recordForCheck = (prepared: Prepared, { recorder }: OpenDevice, plan: Plan) =>
  recorder.record(prepared, plan, (model) => new CheckQuestion(model, kernelsOf(plan)));

/** Checks every work-item of a plan, and leaves its results in the buffers. Throws `NotFollowed`. */
export async function checkPlan(recording: CheckRecording, { session }: OpenDevice, plan: Plan) {
  const { table, question, model } = recording;
  const launches = recordedLaunches(plan, session.traits);
  using owner = new Owner();
  let memory: DeviceBuffer | undefined;
  let output: CapturedOutput | undefined;
  let shadowBytes = 0;
  const faults = await observe({
    plan,
    launches,
    table,
    usesGroups: (kernel) => question.usesGroups(kernel),
    ordersGlobal: question.ordersGlobal,
    device: shadowDeviceOf(session, plan),
    async run(settings) {
      shadowBytes = settings.reduce((most, { memoryBytes }) => Math.max(most, memoryBytes), 8);
      if (memory?.sizeBytes !== shadowBytes) dispose(memory);
      const shadow = (memory =
        memory?.sizeBytes === shadowBytes ? memory : owner.own(session.createBuffer(shadowBytes)));
      const { faults, ...printed } = await recording.run(plan, {
        memory: shadow,
        before(_, index) {
          const { memoryBytes = 0, ...own } = settings[index] ?? { settings: [] };
          if (memoryBytes > 0) dispose(session.queue.fill(shadow, new Uint32Array(1), 0, memoryBytes));
          return own;
        },
      });
      output = printed;
      return faults;
    },
  });
  const checkedGroups = launches.reduce((sum, launch) => sum + groupCountOf(launch), 0);
  const remarks = remarksOf(faults, new Names(table, plan, launches), model, question.barriers);
  return { ...remarks, printf: '', driverOutput: '', ...output, checkedGroups, shadowBytes };
}

/** Guessed sizes fill every group, and so would hide what goes wrong in one that is partly filled. */
async function raggedFindings(recording: CheckRecording, prepared: Prepared, opened: OpenDevice) {
  const ragged = await raggedLaunch(prepared, opened.session.traits);
  if (!ragged) return { findings: [], coverage: '' };
  const { findings } = await checkPlan(recording, opened, ragged.plan);
  const when = `With ${ragged.description}, which leaves a group partly filled:`;
  return {
    findings: findings.map((each) => ({ ...each, message: `${when} ${each.message}` })),
    coverage: ` Also checked with ${ragged.description}.`,
  };
}

export async function checkOnDevice(
  state: WorkerState,
  prepared: Prepared,
  opened: OpenDevice,
): Promise<DeviceCheckEnding> {
  const plan = launchable(prepared);
  const { model } = prepared.built;
  const overflow = stackOverflowOf(prepared.built, plan, opened.session);
  try {
    if (overflow?.isLikely) throw new NotFollowed("a kernel that overflows this device's stack");
    state.events.progress('build', { mayUseUnset: model && mayUseUnsetValues(model, kernelsOf(plan)) });
    const recording = await recordForCheck(prepared, opened, plan);
    return await state.changeBuffers(async (runId) => {
      // This comes first, so that the buffers end with the results of the user's own launch.
      const ragged = await raggedFindings(recording, prepared, opened);
      const { printf, driverOutput, checkedGroups, shadowBytes, ...own } = await checkPlan(recording, opened, plan);
      const findings = [
        ...own.findings,
        ...ragged.findings.filter(
          (each) => !own.findings.some((known) => known.kind === each.kind && known.line === each.line),
        ),
      ];
      const results = await describeResults(plan, opened.deviceBuffers, 'whole');
      // A recorded kernel's time says nothing about the user's.
      const run: RunResult = {
        runId,
        events: [],
        kernelNs: 0,
        buffers: results.buffers,
        ...withPlanRemarks({ findings, notes: [...own.notes, ...results.notes] }, plan),
        printf,
        driverOutput,
      };
      const coverage = describeCoverage(launchesAs(plan, opened), { checkedGroups, checkedLaunches: 0 });
      return {
        ...verdictOf(run),
        run,
        check: { ...coverage, coverage: coverage.coverage + ragged.coverage, instructions: [], shadowBytes },
      };
    });
  } catch (error) {
    if (!(error instanceof NotFollowed)) throw error;
    return { status: 'incomplete', message: error.message, ...error.position };
  }
}

const launchesAs = (plan: Plan, { session }: OpenDevice) => ({
  ...plan,
  commands: recordedLaunches(plan, session.traits),
});

import type { DebugRequest } from '../../../core/contract/debug';
import type { DebugReport } from '../../../core/debug/result';
import { askedLaunch, usualLaunch } from '../../../core/debug/run/launches';
import { rooms } from '../../../core/debug/run/memory';
import { Passes } from '../../../core/debug/run/passes';
import { formatBytes } from '../../../core/format';
import { Refusal } from '../../../core/outcome';
import type { Plan } from '../../../core/plan/plan';
import { NotFollowed } from '../../../core/record/table';
import type { Finding, RunResult } from '../../../core/run/report';
import { findFunction } from '../../../core/source/model';
import type { CapturedOutput } from '../../common/process/captured';
import type { Ending } from '../../common/protocol/task';
import type { DeviceBuffer } from '../../opencl/buffer';
import { dispose, Owner } from '../../opencl/owned';
import type { OpenDevice } from '../open-device';
import { launchable, type Prepared } from '../prepare';
import { recordedLaunches } from '../record/recording';
import { describeResults } from '../run/results';
import type { WorkerState } from '../state';
import { debugRecording } from './recording';

type Answer = Pick<DebugReport, 'debug' | 'run'>;

/** Copying local memory takes turns of loops, of which llvmpipe allows few. */
const localBytesWithCutLoops = 2 ** 13;

/** A recorded kernel's time says nothing about the user's. */
async function describeRun(
  plan: Plan,
  opened: OpenDevice,
  own: { runId: string; findings: Finding[] } & CapturedOutput,
) {
  const { buffers, notes } = await describeResults(plan, opened.deviceBuffers, 'whole');
  return { ...own, events: [], kernelNs: 0, buffers, notes: [...plan.notes, ...notes] } satisfies RunResult;
}

async function record(
  state: WorkerState,
  prepared: Prepared,
  opened: OpenDevice,
  request: DebugRequest,
): Promise<Answer> {
  const { session } = opened;
  const plan = launchable(prepared);
  const launches = recordedLaunches(plan, session.traits);
  const { kernel = '' } = launches[askedLaunch(launches, request) ?? usualLaunch(launches) ?? 0] ?? {};
  const { model: plain } = prepared.built;
  const { file: named } = prepared.project.bundle;
  const isSource = plain?.units.some(({ preprocessed }) => preprocessed.files.has(named));
  const file = isSource ? named : ((plain && findFunction(plain, kernel)?.definition.position.file) ?? '');
  const recording = await debugRecording(prepared, opened, plan, request, file);
  const { model, table, question } = recording;
  const usual = rooms[request.isLong ? 'long' : 'short'];
  const room = session.maxLoopTurns < Infinity ? { ...usual, localBytes: localBytesWithCutLoops } : usual;

  return state.changeBuffers(async (runId) => {
    using owner = new Owner();
    let memory: DeviceBuffer | undefined;
    let output: CapturedOutput = { printf: '', driverOutput: '' };
    const passes = new Passes(
      {
        plan,
        launches,
        model,
        table,
        question,
        room,
        file,
        async run({ sizeBytes, clearedBytes }, settings) {
          if (sizeBytes > session.traits.maxAllocationBytes)
            throw new Refusal(
              `This watch needs ${formatBytes(sizeBytes)} for the whole launch, which is more than the device allows. Use a smaller launch.`,
            );
          const own = (memory =
            memory && memory.sizeBytes >= sizeBytes ? memory : owner.own(session.createBuffer(sizeBytes)));
          dispose(session.queue.fill(own, new Uint32Array(4), 0, clearedBytes));
          const { faults, ...printed } = await recording.run(plan, {
            memory: own,
            before: (_, index) => settings(index),
          });
          output = printed;
          return { faults, read: (at, bytes) => session.queue.readBytes(own, at, bytes) };
        },
      },
      request,
    );
    const { result, reading } = await passes.answer();
    const mapped = reading.pass.map && question.watches[reading.pass.map.watch];
    const map =
      mapped?.type && memory && (await opened.watchMap.take(reading, memory, mapped.asked.expression, mapped.type));
    const { findings } = result;
    const isDescribed = findings.length > 0 && runId !== request.keepsRun;
    if (!isDescribed) opened.deviceBuffers.applySwaps(plan);
    const run = isDescribed ? await describeRun(plan, opened, { runId, findings, ...output }) : undefined;
    return { debug: { ...result, runId, map }, run };
  }, request.keepsRun);
}

export async function debug(
  state: WorkerState,
  prepared: Prepared,
  opened: OpenDevice,
  request: DebugRequest,
): Promise<Ending<Answer>> {
  try {
    return { status: 'ok', ...(await record(state, prepared, opened, request)) };
  } catch (error) {
    if (!(error instanceof NotFollowed)) throw error;
    return { status: 'unavailable', message: `${error.message} So this kernel cannot be debugged.`, ...error.position };
  }
}

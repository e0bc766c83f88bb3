import { deviceTypeOf } from '../../core/device/traits';
import { attempt, Refusal } from '../../core/outcome';
import { verdictOf } from '../../core/run/remarks';
import type { Report } from '../../core/run/report';
import { bufferReads } from './data/buffer-reads';
import { liveHandles } from '../opencl/owned';
import { loadProject } from '../common/program/project';
import { checkAnswers } from './check/answers';
import { withEmulatorFindings } from './check/ordinary-run';
import type { WorkerState } from './state';
import { counterAnswers } from './counters/answers';
import { debugAnswers } from './debug/answers';
import { exportAnswers } from './export/answers';
import { measureAnswers } from './measure/answers';
import type { WorkerApi } from '../common/protocol/worker';
import { execute } from './run/execute';
import { instancesFor, stackOverflowOf } from './run/launch-facts';
import { emitProgram } from './export/program';
import type { OpenDevice } from './open-device';
import { launchable, type Prepared } from './prepare';
import { profileAnswers } from './profile/answers';
import type { Ending } from '../common/protocol/task';
import { warmUp } from './warm-up';

function readAnswers(state: WorkerState) {
  const reads = bufferReads(async ({ runId, buffer, view }, use) => {
    const deviceBuffers = state.buffersOf(runId);
    return use(await deviceBuffers.view(buffer, view), deviceBuffers.ops);
  });
  const guarded = Object.entries(reads).map(([name, read]) => [
    name,
    (input: never) => state.readBuffers<unknown>(() => read(input)),
  ]);
  return Object.fromEntries(guarded) as typeof reads;
}

async function run(
  state: WorkerState,
  prepared: Prepared,
  opened: OpenDevice,
  continues = false,
): Promise<Ending<Pick<Report, 'run'>>> {
  const { deviceBuffers } = opened;
  const plan = launchable(prepared);
  // The kernels of one pad may carry on from each other. Another pad's buffers only share their names.
  const pad = prepared.project.padFile;
  if (continues && !(state.lastRunPad === pad && deviceBuffers.holdsAllOf(plan))) {
    throw new Refusal('There is no earlier result with these buffers to continue from. Run from the start first.');
  }
  return state.changeBuffers(async (runId) => {
    const { built } = prepared;
    const { kernels } = built;
    await instancesFor(built, plan)?.beginRun(continues);
    const stackOverflow = stackOverflowOf(built, plan, opened.session);
    state.events.progress('run', { stackOverflow });
    const executed = await execute({ plan, kernels, deviceBuffers, continues, willRerun: state.options.isLongLived });
    const result = await withEmulatorFindings(executed, prepared, opened);
    // An overflow need not crash: it may land in other memory.
    if (stackOverflow?.isLikely) result.notes.push(stackOverflow.note);
    state.lastRunPad = pad;
    return { ...verdictOf(result), run: { ...result, runId } };
  });
}

async function listDevices(state: WorkerState) {
  const infos = (await state.devices()).map(({ info }) => info);
  // A lone GPU is nearly always the choice, so it opens while other drivers are still being listed.
  const [first] = infos;
  if (first && infos.length === 1 && deviceTypeOf(first) === 'GPU')
    setImmediate(() => void state.onDevice(0, async () => {}));
  return { infos };
}

/** A worker's side of the protocol. */
export const answers = (state: WorkerState): WorkerApi => ({
  ...readAnswers(state),
  ...checkAnswers(state),
  ...debugAnswers(state),
  ...measureAnswers(state),
  ...exportAnswers(state),
  ...counterAnswers(state),
  ...profileAnswers(state, (prepared, opened) => run(state, prepared, opened)),
  listDevices: () => attempt(() => listDevices(state)),
  warmUp: ({ device }) => state.onDevice(device, (opened) => warmUp(opened).then(() => ({ status: 'ok' }) as const)),
  cancel: async () => state.cancel(),
  build: (task) => state.performWithoutRunning(task, async () => ({ status: 'ok' })),
  run: (task) => state.perform(task, (prepared, opened) => run(state, prepared, opened, task.job.continueRun)),
  emitProgram: ({ format, ...task }) =>
    state.performWithoutRunning(task, async (prepared, opened) => ({
      status: 'ok',
      emitted: await emitProgram(opened, prepared, format),
    })),
  linePtx: ({ job, device }) =>
    state.onDevice(
      device,
      async ({ builder }) => ({ status: 'ok', ptx: await builder.linePtx(loadProject(job)) }) as const,
    ),
  async liveResources({ release = false }) {
    await state.settle(release);
    return { handles: liveHandles(), workerBytes: process.memoryUsage.rss() };
  },
});

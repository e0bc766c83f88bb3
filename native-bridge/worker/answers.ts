import { deviceTypeOf } from '../../core/device/traits';
import { attempt, Refusal } from '../../core/outcome';
import { verdictOf } from '../../core/run/remarks';
import type { Report } from '../../core/run/report';
import { bufferReads } from './data/buffer-reads';
import { liveHandles } from '../opencl/owned';
import { loadProject } from '../common/program/project';
import { checkAnswers } from './check/answers';
import { withEmulatorFindings } from './check/ordinary-run';
import type { Driver } from './state';
import { exportAnswers } from './export/answers';
import { measureAnswers } from './measure/answers';
import type { WorkerApi } from '../common/protocol/worker';
import { execute } from './run/execute';
import { saveProgram } from './save-program';
import { launchable } from './open-device';
import type { Task } from '../common/protocol/task';
import { warmUp } from './warm-up';

function readAnswers(driver: Driver) {
  const reads = bufferReads(async ({ runId, buffer, view }, use) => {
    const workspace = driver.workspaceOf(runId);
    return use(await workspace.view(buffer, view), workspace.ops);
  });
  const guarded = Object.entries(reads).map(([name, read]) => [
    name,
    (input: never) => driver.readBuffers<unknown>(() => read(input)),
  ]);
  return Object.fromEntries(guarded) as typeof reads;
}

function run(driver: Driver, task: Task) {
  return driver.perform<Pick<Report, 'run'>>(task, async (prepared, station) => {
    const { workspace } = station;
    const plan = launchable(prepared);
    const continues = task.job.continueRun ?? false;
    if (continues && !(driver.hasRun && workspace.holdsAllOf(plan))) {
      throw new Refusal('There is no earlier result with these buffers to continue from. Run from the start first.');
    }
    return driver.changeBuffers(async (runId) => {
      const { kernels } = prepared.built;
      const executed = await execute({ plan, kernels, workspace, continues, willRerun: driver.options.isLongLived });
      const result = await withEmulatorFindings(executed, prepared, station);
      return { ...verdictOf(result), run: { ...result, runId } };
    });
  });
}

async function listDevices(driver: Driver) {
  const infos = (await driver.devices()).map(({ info }) => info);
  // A lone GPU is nearly always the choice, so it opens while other drivers are still being listed.
  const [first] = infos;
  if (first && infos.length === 1 && deviceTypeOf(first) === 'GPU')
    setImmediate(() => void driver.onStation(0, async () => {}));
  return { infos };
}

/** A worker's side of the protocol. */
export const answers = (driver: Driver): WorkerApi => ({
  ...readAnswers(driver),
  ...checkAnswers(driver),
  ...measureAnswers(driver),
  ...exportAnswers(driver),
  listDevices: () => attempt(() => listDevices(driver)),
  warmUp: ({ device }) =>
    driver.onStation(device, (station) => warmUp(station).then(() => ({ status: 'ok' }) as const)),
  cancel: async () => driver.cancel(),
  build: (task) => driver.perform(task, async () => ({ status: 'ok' })),
  run: (task) => run(driver, task),
  saveProgram: ({ format, path, ...task }) =>
    driver.perform(task, async (prepared, station) => ({
      status: 'ok',
      saved: await saveProgram(station, prepared, format, path),
    })),
  linePtx: ({ job, device }) =>
    driver.onStation(
      device,
      async ({ builder }) => ({ status: 'ok', ptx: await builder.linePtx(loadProject(job)) }) as const,
    ),
  async liveResources({ release = false }) {
    await driver.settle(release);
    return { handles: liveHandles(), workerBytes: process.memoryUsage.rss() };
  },
});

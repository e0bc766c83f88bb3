import { bufferCalls } from '../../core/contract/buffers';
import { type Api, validated } from '../../core/contract/call';
import { type Workbench, workbenchCalls } from '../../core/contract/workbench';
import { createCheckCalls } from './check';
import { createCounterCalls } from './counters/calls';
import { createDebugCalls } from './debug';
import { createEmitCalls } from './emit';
import { createMeasureCalls } from './measure/calls';
import { sweepScratchFolders } from '../common/process/scratch';
import { createNvidiaTools } from './nvidia/nvidia-tools';
import { WorkbenchHost, type WorkbenchOptions } from './host';
import { createProfileCalls } from './profile';

export type OpenWorkbench = Workbench & { dispose(): Promise<void> };

function bufferRoutes(host: WorkbenchHost): Api<typeof bufferCalls> {
  const names = Object.keys(bufferCalls) as (keyof typeof bufferCalls)[];
  const routes = names.map((name) => [
    name,
    (input: { runId: string }) => host.askHolder<unknown>(input.runId, (api) => api[name](input as never)),
  ]);
  return Object.fromEntries(routes);
}

export function createWorkbench(options: WorkbenchOptions): OpenWorkbench {
  const host = new WorkbenchHost(options);
  const { dispose: closeTools, ...nvidia } = createNvidiaTools(host);
  if (options.keepSpare) void sweepScratchFolders();

  const workbench: Workbench = {
    ...bufferRoutes(host),
    ...nvidia,
    ...createCheckCalls(host),
    ...createDebugCalls(host),
    ...createMeasureCalls(host),
    ...createEmitCalls(host),
    ...createCounterCalls(host),
    ...createProfileCalls(host),
    devices({ refresh }) {
      if (refresh) host.devices.refresh();
      return host.devices.list();
    },
    build: (job) => host.build(job),
    run: (job) => host.run(job),
    stop: async () => host.stop(),
    async buildEverywhere(job) {
      const { devices } = await host.devices.all();
      return Promise.all(devices.map((device) => host.alone(device, job, (api, task) => api.build(task))));
    },
    async liveResources(input) {
      const { workers } = host.pool;
      const answers = await Promise.all(workers.map((worker) => worker.ask((api) => api.liveResources(input))));
      const counts = answers.filter((answer) => 'handles' in answer);
      const sum = (key: 'handles' | 'workerBytes') => counts.reduce((total, count) => total + count[key], 0);
      return { status: 'ok', workers: counts.length, handles: sum('handles'), workerBytes: sum('workerBytes') };
    },
  };
  return {
    ...validated(workbenchCalls, workbench),
    async dispose() {
      await Promise.all([host.close(), closeTools()]);
    },
  };
}

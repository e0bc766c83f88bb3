import type { Api } from '../../core/contract/call';
import type { debugCalls } from '../../core/contract/debug';
import type { bundledJobSchema } from '../../core/contract/job';
import { differenceOf } from '../../core/debug/differences';
import type { WorkbenchHost } from './host';

export const createDebugCalls = (host: WorkbenchHost): Api<ReturnType<typeof debugCalls<typeof bundledJobSchema>>> => ({
  debug: ({ job, request }) => host.inLane(job, (api, task) => api.debug({ ...task, request })),
  runAfterDebug: ({ job, runId, buffers }) =>
    host.inLane(job, async (api, task) => {
      const recorded = await api.fingerprint({ runId, buffers });
      const report = await api.run(task);
      const { run } = report;
      const plain = run && (await api.fingerprint({ runId: run.runId, buffers }));
      if (recorded.status !== 'ok' || plain?.status !== 'ok') return report;
      const differences = buffers.flatMap((name, at) => {
        const [result, one, other] = [run?.buffers[name], recorded.fingerprints[at], plain.fingerprints[at]];
        return (result && one && other && differenceOf(name, result, one, other)) || [];
      });
      return { ...report, differences };
    }),
  async dropWatchMap(input) {
    await host.askHolder(input.runId, (api) => api.dropWatchMap(input));
  },
});

import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BundledJob } from '../../../core/contract/job';
import type { Workbench } from '../../../core/contract/workbench';
import type { CounterSet } from '../../../core/counters/ncu';
import type { CountersOutcome } from '../../../core/counters/result';
import { traitsOf } from '../../../core/device/traits';
import { type Failure, Refusal } from '../../../core/outcome';
import { fileRefusal } from '../../common/files/errors';
import { findTool } from '../../common/process/find-tools';
import { inScratchFolder } from '../../common/process/tools';
import { timeoutOf, type WorkbenchHost } from '../host';
import { checkNotStopped, measuring, okOf } from '../measure/trial';
import { withTimeLimit } from '../nvidia/side-work';
import { Ncu } from './ncu';

const tooSlow = (seconds: number): Failure => ({
  status: 'timeout',
  message: `ncu did not finish within ${seconds} s, and was stopped. It repeats each launch many times, and waits for any other ncu. Use a smaller launch or raise the time limit.`,
});

/** Runs under OpenCL, then under CUDA and ncu, and compares. `keep` gets the report while its file lasts. */
async function measureCounters(
  host: WorkbenchHost,
  job: BundledJob,
  set: CounterSet,
  keep?: (reportPath: string) => Promise<void>,
): Promise<CountersOutcome> {
  // What is missing is said at once, and overtakes no other work.
  const found = await host.withDevice(job, async ({ name, info }) => {
    if (traitsOf(info).nvidiaArch) return { status: 'ok', program: findTool('ncu', []) } as const;
    throw new Refusal(`Counters need an NVIDIA GPU, and ${name} is not one. Choose one as the device.`, {
      status: 'unavailable',
    });
  });
  if (found.status !== 'ok') return found;

  return measuring(host, job, ({ worker, device, signal }) =>
    inScratchFolder(async (folder): Promise<CountersOutcome> => {
      const timeoutSeconds = timeoutOf(job);
      const task = { job, device: device.device };
      const { staged } = okOf(await worker.perform((api) => api.stageCudaRun({ ...task, folder }), { timeoutSeconds }));
      if (!staged) throw new Error('The run was not staged');

      const ncu = new Ncu(found.program, folder);
      const startMs = performance.now();
      const measure = async (limited: AbortSignal) => {
        await ncu.collect(join(host.distDir, 'worker/launcher.cjs'), staged, set, limited);
        return ncu.read(staged, limited);
      };
      const steps = await withTimeLimit(signal, timeoutSeconds, measure, tooSlow(timeoutSeconds));
      if (!Array.isArray(steps)) return steps;
      const toolNs = Math.round((performance.now() - startMs) * 1e6);

      checkNotStopped(signal);
      const { reference } = staged;
      const { confirmed = [] } = okOf(
        await worker.perform((api) => api.confirmCudaRun({ ...task, reference }), { timeoutSeconds }),
      );
      await keep?.(ncu.reportPath);
      return { status: 'ok', steps, confirmed, toolNs };
    }),
  );
}

export const createCounterCalls = (host: WorkbenchHost): Pick<Workbench, 'counters' | 'emitCounters'> => ({
  counters: ({ job, sourceOnly }) => measureCounters(host, job, sourceOnly ? 'source' : 'usual'),
  emitCounters: ({ job, output }) =>
    measureCounters(host, job, 'everything', async (reportPath) => {
      const copy = async (path: string) => {
        await copyFile(reportPath, path).catch((error: unknown) => Promise.reject(fileRefusal('write', path, error)));
        return { status: 'ok' } as const;
      };
      okOf(await host.contents.receive(output, copy));
    }),
});

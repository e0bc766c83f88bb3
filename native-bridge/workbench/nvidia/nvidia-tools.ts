import { join, resolve } from 'node:path';
import { defaultTimeoutSeconds, type BundledJob } from '../../../core/contract/job';
import type { nvidiaCalls } from '../../../core/contract/nvidia';
import type { Workbench } from '../../../core/contract/workbench';
import { notNvidia, settingsOfBuild } from '../../../core/nvidia/assembler';
import { attempt, type Outcome } from '../../../core/outcome';
import type { OfflineReport, ToolchainApi } from '../../common/protocol/toolchain';
import { timeoutOf, type WorkbenchHost } from '../host';
import { type AnalysisSteps, analyse } from './analysis';
import { fetchCudaTools } from './fetch-tools';
import { SideWork, withTimeLimit } from './side-work';
import { sweepOffline, sweepOnDevice } from './sweep';
import { ToolchainWorker } from './toolchain-worker';

const fetchTimeoutSeconds = 1800;

type NvidiaCalls = Pick<Workbench, keyof ReturnType<typeof nvidiaCalls> | 'emitAssembly'>;

export function createNvidiaTools(host: WorkbenchHost): NvidiaCalls & { dispose(): Promise<void> } {
  const fetchedFolder = join(host.dataDir, 'tools/cuda/bin');
  const toolFolders = [resolve(host.distDir, '../.tools/cuda/bin'), fetchedFolder];
  const tools = new ToolchainWorker(host.distDir, toolFolders, host.contents.locate);
  const work = new SideWork(host);

  const ask = <T>(signal: AbortSignal, seconds: number, call: (api: ToolchainApi, id: number) => Promise<T>) =>
    withTimeLimit(signal, seconds, (limited) => tools.ask(limited, call));

  const build = (job: BundledJob, arch: string | undefined, signal: AbortSignal): Promise<OfflineReport> =>
    arch
      ? ask(signal, timeoutOf(job), (api, id) => api.build({ id, job, arch }))
      : host.aside(job, (api, task) => api.build(task));

  const stepsFor = (job: BundledJob, arch: string | undefined, signal: AbortSignal): AnalysisSteps => ({
    knownBuild: arch ? undefined : host.nvidiaBuildOf(job),
    build: () => build(job, arch, signal),
    link: () => host.linePtx(job),
    disassemble: (ptx, settings) => ask(signal, timeoutOf(job), (api, id) => api.disassemble({ id, ptx, settings })),
    advise: (request) => ask(signal, timeoutOf(job), (api) => api.advise({ ...request, texts: job.bundle.texts })),
  });

  return {
    dispose: () => tools.close(),

    async offlineTargets() {
      const found = await work.now((signal) =>
        ask(signal, defaultTimeoutSeconds, (api, id) => api.listTargets({ id })),
      );
      return 'status' in found ? { targets: [], missing: [found] } : found;
    },

    fetchCudaTools: () =>
      work.now(
        (signal) =>
          withTimeLimit(signal, fetchTimeoutSeconds, (limited) =>
            attempt(() => fetchCudaTools(fetchedFolder, limited)),
          ),
        'fetch',
      ),

    analyse: ({ job, arch, wants, stream }) =>
      work.whileIdle('analyse', async (signal) => {
        const steps = stepsFor(job, arch, signal);
        if (stream === undefined) return analyse(steps, wants, signal);
        const analysis = await analyse(steps, wants, signal, (made) =>
          host.emit({ kind: 'analysed', stream, ...made }),
        );
        if (analysis.status !== 'ok') return analysis;
        host.emit({ kind: 'analysisEnded', stream });
        return { status: analysis.status };
      }),

    disassemble: ({ ptx, timeoutSeconds = defaultTimeoutSeconds, ...settings }) =>
      work.whileIdle('disassemble', (signal) =>
        ask(signal, timeoutSeconds, (api, id) => api.disassemble({ id, ptx, settings })),
      ),

    sweepRegisters: (request) =>
      request.arch
        ? work.whileIdle('sweep', (signal) => sweepOffline(host, request, (job) => build(job, request.arch, signal)))
        : sweepOnDevice(host, request),

    emitAssembly: ({ job, arch, format, lineInfo }) =>
      work.now(async (signal) => {
        const { linkedPtx, ...report } = await build({ ...job, explicit: true }, arch, signal);
        if (report.status !== 'ok' || !report.build) return report;
        const { nvidia } = report.build;
        if (!nvidia) return { ...report, ...notNvidia(report.device?.name) };
        const linked = lineInfo && linkedPtx === undefined ? await host.linePtx(job) : undefined;
        if (linked && linked.status !== 'ok') return { ...report, ...linked };
        const ptx = (lineInfo && (linkedPtx ?? linked?.ptx)) || nvidia.ptx;
        if (format === 'ptx') return { ...report, contents: ptx };
        const settings = settingsOfBuild(nvidia.arch, report.build);
        const made = await ask<Outcome<{ cubin: Uint8Array } | { sass: string }>>(signal, timeoutOf(job), (api, id) =>
          api[format === 'cubin' ? 'assemble' : 'disassemble']({ id, ptx, settings }),
        );
        return { ...report, ...(made.status !== 'ok' ? made : { contents: 'cubin' in made ? made.cubin : made.sass }) };
      }),
  };
}

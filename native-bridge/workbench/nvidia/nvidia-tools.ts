import { join, resolve } from 'node:path';
import { overtaken } from '../../../core/cancellation';
import { defaultTimeoutSeconds, type BundledJob } from '../../../core/contract/job';
import type { nvidiaCalls, OfflineReport } from '../../../core/contract/nvidia';
import type { Workbench } from '../../../core/contract/workbench';
import { settingsOfBuild } from '../../../core/nvidia/assembler';
import { attempt, type Failure, failureOf, type Outcome, Refusal } from '../../../core/outcome';
import { timeoutFailure } from '../supervisor/faults';
import { timeoutOf, type WorkbenchHost } from '../host';
import { fetchCudaTools } from './fetch-tools';
import { sweepPoint, timeCap } from './sweep';
import { ToolchainWorker } from './toolchain-worker';

const fetchTimeoutSeconds = 1800;

type NvidiaCalls = Pick<Workbench, keyof ReturnType<typeof nvidiaCalls> | 'emitAssembly'>;

export function createNvidiaTools(host: WorkbenchHost): NvidiaCalls & { dispose(): Promise<void> } {
  const fetchedFolder = join(host.dataDir, 'tools/cuda/bin');
  const toolFolders = [resolve(host.distDir, '../.tools/cuda/bin'), fetchedFolder];
  const tools = new ToolchainWorker(host.distDir, toolFolders, host.contents.locate);
  const newest = new Map<string, AbortController>();

  /** Work that ends at Stop, at the time limit, and when newer work of its `kind` begins. */
  async function supervised<T>(
    seconds: number,
    kind: string | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | Failure> {
    const controller = new AbortController();
    const end = (failure: Failure) => controller.abort(Refusal.of(failure));
    if (kind) {
      newest.get(kind)?.abort(Refusal.of(overtaken));
      newest.set(kind, controller);
    }
    const { stopSignal } = host;
    const onStop = () => end(stopSignal.reason as Failure);
    stopSignal.addEventListener('abort', onStop);
    const timer = setTimeout(end, Math.min(seconds * 1000, 2 ** 31 - 1), timeoutFailure('build', seconds));
    try {
      return await work(controller.signal);
    } catch (error) {
      return failureOf(error);
    } finally {
      clearTimeout(timer);
      stopSignal.removeEventListener('abort', onStop);
    }
  }

  const buildOffline = (job: BundledJob, arch: string, kind?: string): Promise<OfflineReport> =>
    supervised(timeoutOf(job), kind, (signal) => tools.ask(signal, (api, id) => api.build({ id, job, arch })));

  return {
    dispose: () => tools.close(),

    async offlineTargets() {
      const found = await supervised(defaultTimeoutSeconds, undefined, (signal) =>
        tools.ask(signal, (api, id) => api.listTargets({ id })),
      );
      return 'status' in found ? { targets: [], missing: [found] } : found;
    },

    fetchCudaTools: () =>
      supervised(fetchTimeoutSeconds, 'fetch', (signal) => attempt(() => fetchCudaTools(fetchedFolder, signal))),

    async cancelAnalysis() {
      for (const kind of ['build', 'disassemble']) newest.get(kind)?.abort(Refusal.of(overtaken));
    },

    buildOffline: ({ job, arch }) => buildOffline(job, arch, 'build'),

    linkPtx: ({ job }) => host.linePtx(job),

    disassemble: ({ ptx, timeoutSeconds = defaultTimeoutSeconds, ...settings }) =>
      supervised(timeoutSeconds, 'disassemble', (signal) =>
        tools.ask(signal, (api, id) => api.disassemble({ id, ptx, settings })),
      ),

    async emitAssembly({ job, arch, format, lineInfo }) {
      const built: OfflineReport = await (arch
        ? buildOffline(job, arch)
        : host.aside({ ...job, explicit: true }, (api, task) => api.build(task)));
      const { linkedPtx, ...report } = built;
      const { build, device } = report;
      if (report.status !== 'ok' || !build) return report;
      const outcome = await supervised(timeoutOf(job), undefined, async (signal) => {
        if (!build.nvidia)
          throw new Refusal(`${device?.name} is not an NVIDIA GPU. Choose one, or an offline target (--target sm_90).`);
        const linked = lineInfo && linkedPtx === undefined ? await host.linePtx(job) : undefined;
        if (linked && linked.status !== 'ok') return linked;
        const ptx = (lineInfo && (linkedPtx ?? linked?.ptx)) || build.nvidia.ptx;
        if (format === 'ptx') return { contents: ptx };
        const settings = settingsOfBuild(build.nvidia.arch, build);
        const made = await tools.ask<Outcome<{ cubin: Uint8Array } | { sass: string }>>(signal, (api, id) =>
          api[format === 'cubin' ? 'assemble' : 'disassemble']({ id, ptx, settings }),
        );
        return made.status !== 'ok' ? made : { contents: 'cubin' in made ? made.cubin : made.sass };
      });
      return { ...report, ...outcome };
    },

    async tryRegisterCap({ job, arch, kernel, cap }) {
      const capped = cap === undefined ? job : { ...job, overrides: { ...job.overrides, maxRegisters: cap } };
      return {
        cap,
        ...(arch ? sweepPoint(await buildOffline(capped, arch), kernel) : await timeCap(host, capped, kernel)),
      };
    },
  };
}
